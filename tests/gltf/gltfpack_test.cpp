#include "gltf_file.hpp"
#include "model/math.hpp"
#include "scenes.hpp"
#include "support/files.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace smelt::model::test {
namespace {

using smelt::test::load;
using testing::HasSubstr;

Bytes packed(ByteView glb, const std::string& flags) {
    const smelt::test::TempFolder folder;
    folder.write("in.glb", glb);
    EXPECT_THAT(output_of(fmt::format("gltfpack -i '{}' -o '{}' {}", folder / "in.glb", folder / "out.glb", flags)),
                testing::Not(HasSubstr("failed")));
    return load(folder / "out.glb");
}

/// How far a point of either list can be from the nearest of the other. Long lists are sampled.
double distance_between(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
    double farthest = 0;
    for (const auto& [from, to] : {std::pair(&a, &b), std::pair(&b, &a)}) {
        for (std::size_t i = 0; i < from->size(); i += 1 + from->size() / 100) {
            const auto [x, y, z] = (*from)[i];
            float nearest = std::numeric_limits<float>::max();
            for (const auto& [u, v, w] : *to)
                nearest = std::min(nearest, (x - u) * (x - u) + (y - v) * (y - v) + (z - w) * (z - w));
            farthest = std::max<double>(farthest, std::sqrt(nearest));
        }
    }
    return farthest;
}

TEST(Gltfpack, CompressedFilesPoseAsTheirSourceDoes) {
    Scene source = full_scene();
    source.clips = {source.clips[0]};
    source.images[1].embedded = tiny_png();
    for (const std::string flags : {"", "-c", "-cc", "-cc -mi", "-cc -noq"}) {
        const Bytes file = packed(write_glb(source), flags);
        EXPECT_EQ(GltfFile(file).get("/extensionsRequired").find("meshopt") != std::string::npos, !flags.empty());
        const Scene found = read(file);
        for (const double time : {0.0, 0.5, 1.0}) {
            const std::vector<Vec3> expected = corners_at(source, 0, time), corners = corners_at(found, 0, time);
            EXPECT_EQ(corners.size(), expected.size()) << flags;
            EXPECT_LT(distance_between(corners, expected), 0.01) << flags << " at " << time;
        }
    }
}

TEST(Gltfpack, FilteredNormalsAndTransformedCoordinatesSurvive) {
    Scene source = full_scene();
    source = {.nodes = {{.mesh = 0}},
              .meshes = {{"grid", {grid(4)}}},
              .materials = {plain_material("m")},
              .images = source.images};
    source.materials[0].body.textures["normal"] = {{"paint"}, "normal"};
    source.meshes[0].subsets[0].material = 0;
    const Bytes file = packed(write_glb(source), "-cc");
    EXPECT_THAT(GltfFile(file).get("/bufferViews"), HasSubstr("OCTAHEDRAL"));
    const Scene found = read(file);
    const Subset& subset = found.meshes.at(0).subsets.at(0);
    const material::Slot& slot = found.materials.at(0).body.textures.at("normal");
    const std::vector<Vec3> corners = corners_at(found, none, 0);
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const std::uint32_t vertex = subset.indices[i];
        for (const int axis : {0, 1}) {
            EXPECT_NEAR(subset.uv_sets[0][vertex][axis] * slot.scale[axis] + slot.offset[axis], corners[i][axis], 1e-3);
        }
        const bool is_tilted = std::lround(corners[i][0] * 4) % 2 == 1;
        EXPECT_NEAR(subset.normals[vertex][1], is_tilted ? 0.6 : 0, 0.02);
        EXPECT_EQ(subset.tangents[vertex][3], -1);
    }
}

/// The scales are uniform, since gltfpack 0.18 spoils any other on a rotated instance.
TEST(Gltfpack, InstancesComeBackAsNodes) {
    Scene source{.meshes = {{"grid", {grid(3)}}}};
    for (const float x : {2.0F, 4.0F, 6.0F})
        source.nodes.push_back({.local = {{x, 0, 0}, {0, 0.6F, 0, 0.8F}, {x, x, x}}, .mesh = 0});
    const Bytes file = packed(write_glb(source), "-cc -mi");
    EXPECT_THAT(GltfFile(file).get("/nodes"), HasSubstr("EXT_mesh_gpu_instancing"));
    EXPECT_LT(distance_between(corners_at(read(file), none, 0), corners_at(source, none, 0)), 0.01);
}

TEST(Gltfpack, CorpusModelsPoseAsTheirSourcesDo) {
    const auto folder = smelt::test::corpus_path("models/gltf");
    if (!folder) GTEST_SKIP();
    for (const char* name : {"Fox.glb", "cesium_man.gltf", "Knight.glb", "MorphStressTest.gltf", "chest_gold.glb"}) {
        const Scene source = read(load(*folder + '/' + name));
        const int clip = source.clips.empty() ? none : 0;
        const std::vector<Vec3> expected = corners_at(source, clip, 0.5);
        const double size = distance_between(expected, {expected.front()});
        for (const char* flags : {"-c", "-cc -mi"}) {
            const Scene found = read(packed(write_glb(source), flags));
            EXPECT_LT(distance_between(corners_at(found, clip, 0.5), expected), size * 0.005) << name << flags;
        }
    }
}

} // namespace
} // namespace smelt::model::test
