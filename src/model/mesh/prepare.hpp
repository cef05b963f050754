#pragma once

#include "model/mesh/options.hpp"
#include "model/mesh/vertices.hpp"
#include "model/skeleton.hpp"

namespace smelt::model {

/// What `prepare_meshes` does. Merging keeps the nodes that have `joints`, and keeps that list in step. Afterwards each
/// mesh and skin is used by some node, and each subset has triangles. Returns, by node, whether it is for collision.
std::vector<bool> prepare(Scene& scene, NodeJoints& joints, const MeshOptions& options);

/// By mesh: whether any of the marked nodes uses it.
std::vector<bool> meshes_of(const Scene& scene, const std::vector<bool>& nodes);

/// Orders a subset's triangles, or a coarser level's, for the GPU.
void order_triangles(Indices& indices, const Subset& subset, const Scene& scene, const MeshOptions& options);

/// Numbers the vertices as the triangles first use them, which also drops those that none does.
void order_vertices(Subset& subset);

} // namespace smelt::model
