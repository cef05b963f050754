#pragma once

// Writes .dag files chunk by chunk, and shares no code with the importer.

#include "model/scene.hpp"

namespace smelt::test {

using model::Vec3;
/// Three axes and a translation.
using DagMatrix = std::array<Vec3, 4>;

template <typename... T>
std::string raw(const T&... values) {
    return (std::string(reinterpret_cast<const char*>(&values), sizeof values) + ...);
}

std::string chunk(std::uint32_t tag, const std::string& body);

DagMatrix moved(float x, float y, float z);

/// What exporters give a top node: Y and Z change places.
DagMatrix swapped(float x = 0, float y = 0, float z = 0);

struct DagFace {
    std::array<std::uint32_t, 3> points;
    std::uint32_t smoothing = 0;
    std::uint16_t slot = 0;
};

/// A channel whose indices are the faces' own.
struct DagChannel {
    std::uint8_t id = 1;
    std::uint8_t width = 2;
    std::vector<float> values;
};

std::string mesh_chunk(const std::vector<Vec3>& points, const std::vector<DagFace>& faces,
                       const std::vector<DagChannel>& channels = {}, bool is_big = false);

/// At the origin and one along x and y, with (b - a) x (c - a) along z.
std::string triangle_chunk();

/// `weights` has those of one bone after another's.
std::string skin_chunk(const std::vector<std::pair<std::uint16_t, DagMatrix>>& bones,
                       const std::vector<float>& weights);

struct DagNode {
    std::string name;
    std::vector<DagNode> children;
    DagMatrix matrix = moved(0, 0, 0);
    std::string script = "animated_node:b=yes";
    /// Chunks.
    std::string object;
    std::vector<std::uint16_t> materials{0};
    std::uint16_t id = 0;
    std::uint32_t flags = 7;
};

struct DagMaterial {
    std::string name = "paint";
    /// By slot.
    std::map<int, std::uint16_t> textures;
    std::uint32_t flags = 0x80000000;
    std::string script;
};

std::string dag_file(const std::vector<DagNode>& top, const std::vector<DagMaterial>& materials = {{}},
                     const std::vector<std::string>& textures = {});

} // namespace smelt::test
