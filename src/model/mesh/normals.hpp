#pragma once

// Making the normals and tangents that are absent or zero. It works across a mesh's subsets, so that a change of
// material leaves no line. Every subset must have triangles.

#include "model/scene.hpp"

namespace smelt::model {

/// Brings normals and tangents to unit length, or to zero if they have no direction.
void normalize_directions(Subset& subset);

/// Averages faces by their angles at each point, up to edges that bend by more than `crease_degrees`.
void make_normals(Mesh& mesh, double crease_degrees);

/// `uv_sets` says for each subset which set its tangents follow, or `none` to leave it alone. It must have normals.
void make_tangents(Mesh& mesh, std::span<const int> uv_sets);

} // namespace smelt::model
