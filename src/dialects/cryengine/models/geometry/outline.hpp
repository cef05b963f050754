#pragma once

// What a geometry file holds, short of its vertices.

#include "dialects/cryengine/models/chunks/chunk_file.hpp"

#include <map>

namespace smelt::cryengine {

struct MaterialOutline {
    struct Sub {
        std::string name;
        int physics = 0;
    };

    std::string name;
    int physics = 0;
    std::vector<Sub> subs;
};

struct NodeOutline {
    std::string name;
    std::string properties;
    /// Chunk ids.
    int object = 0, parent = 0, material = 0;
    /// The three axes, then the translation in metres.
    std::array<std::array<double, 3>, 4> local{};
};

struct SubsetOutline {
    std::int64_t first_index = 0, indices = 0, first_vertex = 0, vertices = 0;
    int material = 0;
    float radius = 0;
    std::array<float, 3> centre{};
};

struct MeshOutline {
    /// An exporter's mesh has neither subsets nor streams yet.
    bool is_compiled = true;
    std::int64_t vertices = 0, indices = 0;
    int subset_count = 0;
    /// The id of a MeshSubsets chunk.
    int subsets = 0;
    bool has_physics = false;
};

/// All by chunk id.
struct GeometryOutline {
    std::map<int, MaterialOutline> materials;
    std::map<int, NodeOutline> nodes;
    std::map<int, MeshOutline> meshes;
    std::map<int, std::vector<SubsetOutline>> subsets;
};

GeometryOutline read_outline(const ChunkFile& file);

} // namespace smelt::cryengine
