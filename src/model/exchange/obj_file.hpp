#pragma once

// What an OBJ file says, before it is made into a scene.

#include "model/exchange/polygons.hpp"
#include "model/importer.hpp"

namespace smelt::model::exchange::obj {

/// A corner is these three indices, in this order.
enum Attribute : std::size_t { Position, Uv, Normal };
constexpr std::size_t corner_width = 3;
constexpr std::uint32_t absent = ~std::uint32_t{0};

/// The faces of one node that share a material.
struct Part {
    int node = none;
    int material = none;
    Indices corners;
    /// By face: how many corners it has, and its smoothing group or zero.
    Indices sizes;
    Indices smoothing;
};

struct File {
    std::vector<Vec3> positions;
    /// Empty, or linear and one for each position.
    std::vector<Vec4> colors;
    std::vector<Vec2> uvs;
    std::vector<Vec3> normals;
    /// Every index in them is in range.
    std::vector<Part> parts;
    /// Whether any "s" statement was seen.
    bool has_smoothing = false;
    std::vector<std::string> libraries;
    std::vector<std::string> materials;
};

/// Adds a node to the scene for each object and group.
File parse(std::string_view text, Scene& scene, const ImportHost& host);

} // namespace smelt::model::exchange::obj
