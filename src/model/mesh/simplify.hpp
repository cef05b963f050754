#pragma once

#include "model/mesh/options.hpp"
#include "model/mesh/vertices.hpp"

namespace smelt::model {

struct Level {
    /// By subset, into its own vertices. Empty if the level before is to stand in, since nothing more could go.
    std::vector<Indices> indices;
    /// In metres.
    float error = 0;
};

/// The coarser levels that the options ask for, of a prepared mesh that its nodes enlarge by `scale`. Seams of UVs,
/// colours and materials stay closed.
std::vector<Level> generate_levels(const Mesh& mesh, double scale, const MeshOptions& options);

} // namespace smelt::model
