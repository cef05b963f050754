#pragma once

// Plays a valid scene the plain way, in doubles: for bounds, for baking, and for checking importers.

#include "model/math.hpp"

namespace smelt::model {

struct Pose {
    /// By node.
    std::vector<Transform> locals;
    std::vector<std::vector<float>> morph_weights;
};

Pose rest_pose(const Scene& scene);

/// `time` counts from the clip's start.
Pose pose_at(const Scene& scene, const Clip& clip, double time);

/// A track's value, held beyond its first and last keys.
std::vector<float> sample(const Track& track, double time);

/// By node.
std::vector<glm::dmat4> world_matrices(const Scene& scene, const Pose& pose);

/// Where the vertices of a node's mesh are in the world, morphed and skinned, subset after subset.
std::vector<Vec3> posed_positions(const Scene& scene, int node, const Pose& pose, std::span<const glm::dmat4> worlds);

} // namespace smelt::model
