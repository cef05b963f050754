#pragma once

#include "model/mesh/mesh.hpp"

#include <smelt_formats.h>

namespace smelt::model {

/// Everything in a SmeltMesh.
struct MeshProduct {
    struct Subset {
        SmeltSubset stored;
        std::vector<SmeltAttribute> attributes;
    };

    struct Lod {
        SmeltLod stored;
        std::vector<SmeltDraw> draws;
    };

    struct Node {
        SmeltNode stored;
        std::vector<Lod> lods;
    };

    /// Valid, with each mesh at its finest level. Its materials have only names.
    Scene scene;
    NodeJoints joints;
    MeshLinks links;

    SmeltMesh root{};
    std::vector<Node> nodes;
    /// By mesh.
    std::vector<std::vector<Subset>> subsets;
    /// Decompressed.
    Bytes vertices, indices, morphs, meshlets;

    std::vector<std::uint32_t> indices_of(const SmeltDraw& draw, const SmeltSubset& subset) const;
    std::vector<SmeltMeshlet> meshlets_of(const SmeltDraw& draw) const;
    /// Into the subset's vertices.
    std::vector<std::uint32_t> indices_of(const SmeltMeshlet& meshlet) const;
};

/// Throws Error if the file is damaged.
MeshProduct read_mesh(ByteView file);

} // namespace smelt::model
