#pragma once

#include "model/pose.hpp"
#include "writer.hpp"

#include <gmock/gmock.h>

namespace smelt::test::fbx {

using namespace smelt::model;
using Id = File::Id;
using testing::ElementsAre;
using testing::HasSubstr;

/// Reads and validates.
Scene load_scene(ByteView bytes, std::vector<std::string>* warnings = nullptr);
inline Scene load_scene(const File& file) {
    return load_scene(file.write());
}

/// "line: message", or nothing if the file loads.
std::string failure_of(ByteView bytes);

Setting triple(const std::string& name, double x, double y, double z);
Id add_model(File& file, const std::string& name, const std::vector<Setting>& properties = {},
             std::optional<Id> parent = {});

/// From (0, 0, 0) to (1, 1, 0), facing +Z, followed by `more`.
std::vector<Entry> square(const std::vector<Entry>& more = {});
Entry layer(const std::string& name, const std::string& mapping, std::vector<Entry> arrays, int number = 0);
/// Returns what deformers connect to: the geometry or, in FBX 6, the model.
Id add_mesh(File& file, Id model, const std::vector<Entry>& geometry = square());
void add_cluster(File& file, Id skin, Id bone, const Integers& points, const Reals& weights, double bone_x = 0);

namespace style {
constexpr int hold = 0x2, jump = 0x102, linear = 0x4, automatic = 0x108, tcb = 0x208, user = 0x408;
constexpr int no_overshoot = 0x6000, weighted = 0x3000000;
} // namespace style

struct TestKey {
    double seconds;
    double value;
    int flags = style::linear;
    std::array<float, 4> numbers{};
};

std::int64_t ticks(double seconds);
/// Returns its first layer.
Id add_take(File& file, const std::string& name, double start, double stop);
/// Returns the curve.
Id animate(File& file, Id in_layer, Id object, const std::string& property, const std::string& axis,
           const std::vector<TestKey>& keys);

/// A skinned, morphed, textured and animated square.
File whole_model(Layout layout);

int node_named(const Scene& scene, const std::string& name);
/// Where a point of a node's space is in the world; at rest, or at a time of the first clip.
Vec3 world_point(const Scene& scene, const std::string& node, const Vec3& point = {}, std::optional<double> time = {});
std::vector<Vec3> world_vertices(const Scene& scene, const std::string& node, std::optional<double> time = {});

testing::Matcher<Vec3> is_near(float x, float y, float z, float tolerance = 1e-5F);

} // namespace smelt::test::fbx
