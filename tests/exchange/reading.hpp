#pragma once

#include "model/scene.hpp"

#include <gmock/gmock.h>

namespace smelt::test {

using model::Scene;
using model::Subset;
using model::Vec2;
using model::Vec3;
using model::Vec4;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Imports files from memory, and keeps the warnings.
struct Reading {
    std::string extension;
    std::map<std::string, std::string> other_files;
    std::vector<std::string> warnings;

    /// Validates it too.
    Scene scene(std::string_view file);
    /// "LINE: message", or "" if the file imports.
    std::string error(std::string_view file);
};

/// The extensions of the importers that take it for their own.
std::vector<std::string> recognized_as(std::string_view file);

std::string replaced(std::string text, std::string_view from, std::string_view to);

/// With a byte order mark, with other line endings, with tabs, and without its last newline.
std::vector<std::string> as_people_save(const std::string& text);

/// Changes a few bytes at a time, and expects a valid scene or an Error.
void expect_survives_damage(Reading reading, const std::string& file);

const model::Node& node_named(const Scene& scene, std::string_view name);
std::vector<std::string> node_names(const Scene& scene);

/// In the world, at a time in the first clip or else at rest.
Vec3 position_of(const Scene& scene, std::string_view node, std::optional<double> time = {});
/// The corners of all triangles, likewise.
std::vector<Vec3> world_corners(const Scene& scene, std::optional<double> time = {});

/// Of the triangles that face +Z, less those that face away.
double area_facing_z(const Subset& subset);
double total_area(const Subset& subset);

inline auto near(const std::vector<float>& numbers, float tolerance = 1e-4F) {
    return testing::Pointwise(testing::FloatNear(tolerance), numbers);
}

} // namespace smelt::test
