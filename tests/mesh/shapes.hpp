#pragma once

#include "base/error.hpp"
#include "model/math.hpp"
#include "model/mesh/read.hpp"

#include <gmock/gmock.h>

namespace smelt::test {

using namespace model;

using Given = std::map<std::string, Value, std::less<>>;
using Numbers = std::vector<double>;
using Texts = std::vector<std::string>;
using Triangle = std::array<Vec3, 3>;

/// Cells of a surface whose UVs run from 0 to 1, with no normals. It faces the way of -v x u.
Subset surface(int columns, int rows, const std::function<glm::dvec3(double u, double v)>& point_at);

/// A unit square in the plane z = 0, facing +Z, with its texture upright.
Subset square(int cells = 1);
/// A unit square with hills in it.
Subset terrain(int cells);
/// Of radius 1, closed, with a seam in its UVs.
Subset sphere(int segments);
/// From -1 to 1, with positions only.
Subset cube();

/// With three vertices for each triangle.
Subset unwelded(Subset subset);

/// A node and a mesh for each subset, named "node0" and "mesh0" and so on.
Scene scene_of(std::vector<Subset> subsets);

/// A straight tube from y = 0 to 2 whose upper half follows "elbow", blending from y = 0.9 to 1.1. Its node is the
/// last.
Scene arm();

/// Both check that the scene is valid before and after.
Scene prepared(Scene scene, const Given& given = {});
Bytes built(Scene scene, const Given& given = {});

inline MeshProduct product_of(Scene scene, const Given& given = {}) {
    return read_mesh(built(std::move(scene), given));
}

/// Sorted, and each starting at its least corner.
std::vector<Triangle> triangles_of(std::span<const Vec3> positions, std::span<const std::uint32_t> indices);

/// Of all nodes, in the rest pose.
std::vector<Triangle> world_triangles(const Scene& scene);

inline double distance(const Vec3& a, const Vec3& b) {
    return glm::length(to_vector(a) - to_vector(b));
}

inline glm::dvec3 facing(const Triangle& corners) {
    const glm::dvec3 first = to_vector(corners[0]);
    return glm::normalize(glm::cross(to_vector(corners[1]) - first, to_vector(corners[2]) - first));
}

/// The index of the point nearest to `target`.
std::size_t nearest(std::span<const Vec3> points, const Vec3& target);

inline auto refuses_with(const std::string& words) {
    return testing::ThrowsMessage<Error>(testing::HasSubstr(words));
}

} // namespace smelt::test
