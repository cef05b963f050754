#pragma once

// A scene's joints as the engine wants them: one root, no scale in the bind pose, and siblings side by side.

#include "animation/take.hpp"
#include "dialects/cryengine/models/chunks/intermediate.hpp"
#include "dialects/cryengine/models/geometry/bones.hpp"
#include "model/importer.hpp"

namespace smelt::cryengine {

class Rig {
public:
    enum class Root {
        /// The artist has set it up for the engine. Only several roots get a common one.
        AsGiven,
        /// A root that isn't at the origin gets one that is, since compressing a clip moves the root there.
        AtOrigin,
    };

    /// Takes each tree of joints that the marked nodes belong to or are skinned to. Throws Error if the engine couldn't
    /// use the result. The scene must outlive it.
    Rig(const model::Scene& scene, const std::vector<bool>& nodes, Root root, const model::ImportHost& host);

    /// Empty if there are no joints.
    const std::vector<Bone>& bones() const { return bones_; }

    /// The bone of this node, or else of the nearest one above it, or `none`.
    int bone_carrying(int node) const;

    /// What takes a node's mesh to where it is in the bind pose.
    const glm::dmat4& placement_of(int node) const;

    RawClip sample(const model::Clip& clip) const;

private:
    void find_bind_pose(const std::vector<bool>& nodes, const model::ImportHost& host);
    void make_bones(Root root);

    const model::Scene& scene_;
    model::NodeJoints joints_;
    model::Skeleton skeleton_;
    /// By node, and by skin.
    std::vector<glm::dmat4> bind_worlds_, skin_placements_;
    /// By joint. A stretch is the scale that was taken out of a bone, and so must be taken out of its clips.
    std::vector<int> bone_of_joint_;
    std::vector<glm::dmat4> stretches_;
    std::vector<Bone> bones_;
};

} // namespace smelt::cryengine
