#pragma once

#include "model/mesh/grids.hpp"

namespace smelt::model {

/// A subset's vertices, interleaved.
struct PackedVertices {
    std::vector<SmeltAttribute> attributes;
    std::size_t vertex_size = 0;
    Bytes bytes;
    /// The attributes that are in octahedral form until a decoding step undoes it.
    std::vector<SmeltAttribute> octahedral;
};

PackedVertices pack_vertices(const Subset& subset, const Grid& positions, const UvGrids& uvs,
                             const MeshOptions& options);

/// Offsets are rounded as finely as the positions are.
std::vector<SmeltMorphDelta> pack_morph(const Morph& morph, const Grid& positions, const MeshOptions& options);

} // namespace smelt::model
