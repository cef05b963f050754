#pragma once

#include "dialects/cryengine/models/chunks/chunk_file.hpp"
#include "model/scene.hpp"

namespace smelt::cryengine {

/// Bones for each vertex.
constexpr int most_influences = 4;

/// Welds a mesh and gives it what the engine draws with: normals, one set of UVs, tangents and at most four weights.
/// Drops triangles that have no area, and subsets that have no triangles. Its materials are the scene's.
void complete_mesh(model::Mesh& mesh, const model::Scene& scene);

/// Writes a complete mesh's subsets and streams, and returns the id of its Mesh chunk. A subset's `material` is a
/// sub-material and its `joints` are bones; all have weights or none has. Those of one sub-material become one.
int write_mesh(ChunkWriter& file, model::Mesh mesh);

} // namespace smelt::cryengine
