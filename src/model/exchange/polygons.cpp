#include "model/exchange/polygons.hpp"

#include "base/error.hpp"
#include "model/polygon.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include <numeric>

namespace smelt::model::exchange {

Welded weld(std::span<const std::uint32_t> corners, std::size_t width) {
    const std::size_t count = corners.size() / width;
    if (count == 0) return {};
    Welded welded{.vertex_of_corner = Indices(count)};
    welded.corner_of_vertex.resize(meshopt_generateVertexRemap(welded.vertex_of_corner.data(), nullptr, count,
                                                               corners.data(), count, width * sizeof corners[0]));
    for (std::uint32_t corner = 0; corner < count; ++corner) {
        welded.corner_of_vertex[welded.vertex_of_corner[corner]] = corner;
    }
    return welded;
}

Indices triangulate_all(const Indices& corners, const Indices& sizes, std::span<const Vec3> positions) {
    Indices triangles, cut;
    triangles.reserve(
        std::accumulate(sizes.begin(), sizes.end(), std::size_t{0},
                        [](std::size_t sum, std::size_t size) { return sum + (size < 3 ? 0 : 3 * (size - 2)); }));
    std::vector<Vec3> outline;
    std::size_t first = 0;
    for (const std::uint32_t size : sizes) {
        outline.clear();
        cut.clear();
        for (std::size_t i = 0; i < size; ++i) outline.push_back(positions[corners[first + i]]);
        triangulate(outline, cut);
        for (const std::uint32_t i : cut) triangles.push_back(corners[first + i]);
        first += size;
    }
    return triangles;
}

void unroll_strip(std::size_t length, Indices& triangles) {
    for (std::uint32_t i = 0; i + 2 < length; ++i) triangles.insert(triangles.end(), {i + i % 2, i + 1 - i % 2, i + 2});
}

std::uint32_t checked_index(std::int64_t index, std::size_t count, std::string_view what) {
    if (index >= 0 && static_cast<std::size_t>(index) < count) return static_cast<std::uint32_t>(index);
    throw Error(fmt::format("a {} index is out of range: {}, with {} to choose from", what, index, count));
}

void add_mesh_node(Scene& scene, const std::string& name, Subset subset) {
    add_node(scene, {.name = name, .mesh = static_cast<int>(scene.meshes.size())});
    scene.meshes.emplace_back(Mesh{.name = name}).subsets.push_back(std::move(subset));
}

int add_node(Scene& scene, Node node) {
    if (scene.nodes.size() == most_nodes) throw Error(fmt::format("the model has more than {} nodes", most_nodes));
    scene.nodes.push_back(std::move(node));
    return static_cast<int>(scene.nodes.size()) - 1;
}

} // namespace smelt::model::exchange
