#include "mesh/shapes.hpp"

#include "model/mesh/vertices.hpp"
#include "model/pose.hpp"
#include "model/validate.hpp"

#include <numbers>
#include <numeric>

namespace smelt::test {
namespace {

/// Exactly the same at 0 and 1, so that seams close.
glm::dvec2 on_circle(double turns) {
    const double angle = 2 * std::numbers::pi * (turns - std::floor(turns));
    return {std::sin(angle), std::cos(angle)};
}

} // namespace

Subset surface(int columns, int rows, const std::function<glm::dvec3(double, double)>& point_at) {
    Subset subset;
    subset.uv_sets.resize(1);
    for (int row = 0; row <= rows; ++row) {
        for (int column = 0; column <= columns; ++column) {
            const double u = double(column) / columns, v = double(row) / rows;
            const std::uint32_t here = subset.positions.size(), below = here + columns + 1;
            subset.positions.push_back(to_floats(point_at(u, v)));
            subset.uv_sets[0].push_back({float(u), float(v)});
            if (row == rows || column == columns) continue;
            subset.indices.insert(subset.indices.end(), {here, below, here + 1, here + 1, below, below + 1});
        }
    }
    return subset;
}

Subset square(int cells) {
    return surface(cells, cells, [](double u, double v) { return glm::dvec3(u, 1 - v, 0); });
}

Subset terrain(int cells) {
    return surface(cells, cells,
                   [](double u, double v) { return glm::dvec3(u, 1 - v, std::sin(7 * u) * std::cos(5 * v) / 9); });
}

Subset sphere(int segments) {
    return surface(segments, segments / 2, [](double u, double v) {
        const glm::dvec2 around = on_circle(u), down = on_circle(v / 2);
        const double radius = v == 1 ? 0 : down.x;
        return glm::dvec3(around.x * radius, down.y, around.y * radius);
    });
}

Subset cube() {
    Subset subset{.indices = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                              2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5}};
    for (int i = 0; i < 8; ++i)
        subset.positions.push_back({i & 1 ? 1.F : -1.F, i & 2 ? 1.F : -1.F, i & 4 ? 1.F : -1.F});
    return subset;
}

Subset unwelded(Subset subset) {
    gather_vertices(subset, subset.indices);
    std::iota(subset.indices.begin(), subset.indices.end(), 0);
    return subset;
}

Scene scene_of(std::vector<Subset> subsets) {
    Scene scene;
    for (int i = 0; i < std::ssize(subsets); ++i) {
        scene.nodes.push_back({.name = "node" + std::to_string(i), .mesh = i});
        scene.meshes.push_back({"mesh" + std::to_string(i), {std::move(subsets[i])}});
    }
    return scene;
}

Scene arm() {
    Subset tube = surface(
        12, 40, [](double u, double v) { return glm::dvec3(on_circle(u).x / 5, 2 - 2 * v, on_circle(u).y / 5); });
    tube.influences = 2;
    for (const Vec3& position : tube.positions) {
        const float upper = std::clamp((position[1] - 0.9F) * 5, 0.F, 1.F);
        tube.joints.insert(tube.joints.end(), {0, 1});
        tube.weights.insert(tube.weights.end(), {1 - upper, upper});
    }
    return {.nodes = {{.name = "shoulder", .is_joint = true},
                      {.name = "elbow", .parent = 0, .local = {{0, 1, 0}}, .is_joint = true},
                      {.name = "sleeve", .mesh = 0, .skin = 0}},
            .meshes = {{"tube", {tube}}},
            .skins = {{{0, 1}, {to_floats(glm::dmat4(1)), to_floats(to_matrix(Transform{{0, -1, 0}}))}}}};
}

Scene prepared(Scene scene, const Given& given) {
    validate(scene);
    prepare_meshes(scene, complete_settings(mesh_options(), {given}));
    validate(scene);
    return scene;
}

Bytes built(Scene scene, const Given& given) {
    validate(scene);
    NodeJoints joints = choose_joints(scene);
    return build_mesh(std::move(scene), std::move(joints), complete_settings(mesh_options(), {given}));
}

std::vector<Triangle> triangles_of(std::span<const Vec3> positions, std::span<const std::uint32_t> indices) {
    std::vector<Triangle> triangles;
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        Triangle& corners = triangles.emplace_back(
            Triangle{positions[indices[i]], positions[indices[i + 1]], positions[indices[i + 2]]});
        std::rotate(corners.begin(), std::min_element(corners.begin(), corners.end()), corners.end());
    }
    std::sort(triangles.begin(), triangles.end());
    return triangles;
}

std::vector<Triangle> world_triangles(const Scene& scene) {
    const Pose pose = rest_pose(scene);
    const auto worlds = world_matrices(scene, pose);
    std::vector<Vec3> positions;
    Indices indices;
    for (int node = 0; node < std::ssize(scene.nodes); ++node) {
        if (scene.nodes[node].mesh == none) continue;
        const bool mirrors = scene.nodes[node].skin == none && glm::determinant(worlds[node]) < 0;
        std::size_t first = positions.size();
        for (const Subset& subset : scene.meshes[scene.nodes[node].mesh].subsets) {
            for (const std::uint32_t index : subset.indices) indices.push_back(first + index);
            if (mirrors) std::reverse(indices.end() - std::ssize(subset.indices), indices.end());
            first += subset.positions.size();
        }
        for (const Vec3& position : posed_positions(scene, node, pose, worlds)) positions.push_back(position);
    }
    return triangles_of(positions, indices);
}

std::size_t nearest(std::span<const Vec3> points, const Vec3& target) {
    return std::ranges::min_element(points, {}, [&](const Vec3& point) { return distance(point, target); }) -
           points.begin();
}

} // namespace smelt::test
