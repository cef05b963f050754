#pragma once

// From the polygons of a file to the triangles of a subset.

#include "model/scene.hpp"

namespace smelt::model::exchange {

using Indices = std::vector<std::uint32_t>;

/// How many indices `weld` can compare for a corner.
constexpr std::size_t widest_corner = 64;

struct Welded {
    Indices vertex_of_corner;
    /// One of the corners that became it.
    Indices corner_of_vertex;
};

/// Each corner is `width` indices into lists of attributes. Those that agree in all become one vertex.
Welded weld(std::span<const std::uint32_t> corners, std::size_t width);

/// `corners` holds polygon after polygon, as indices of `positions`, and `sizes` says how many each has.
Indices triangulate_all(const Indices& corners, const Indices& sizes, std::span<const Vec3> positions);

/// Appends the triangles of a strip as positions in it, all wound as the first.
void unroll_strip(std::size_t length, Indices& triangles);

/// Throws Error unless `index` is below `count`.
std::uint32_t checked_index(std::int64_t index, std::size_t count, std::string_view what);

/// Adds a node that shows a new mesh of the same name.
void add_mesh_node(Scene& scene, const std::string& name, Subset subset);

/// Returns its index. Throws Error past `most_nodes`.
int add_node(Scene& scene, Node node);

} // namespace smelt::model::exchange
