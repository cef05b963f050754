#pragma once

#include "model/scene.hpp"

namespace smelt::model {

struct Joint {
    std::string name;
    /// Comes before its children.
    int parent = none;
    Transform bind;

    bool operator==(const Joint&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.name, self.parent, self.bind); }
};

struct Skeleton {
    std::vector<Joint> joints;
    /// In a composite: the names of parts' nodes that were replaced by the joint that they attach to.
    std::map<std::string, int> aliases;

    bool operator==(const Skeleton&) const = default;
};

/// By node: the joint that stands for it, or `none`.
using NodeJoints = std::vector<int>;

/// Picks a scene's bones, the nodes that skins or clips use, and whatever lies between two of those. A root takes the
/// transforms of the nodes above it into its own; where that would shear it, they become joints too.
NodeJoints choose_joints(const Scene& scene);

Skeleton make_skeleton(const Scene& scene, const NodeJoints& joints);

/// Finds the same nodes in another model's skeleton, by `prefix` and name. Throws Error, naming them, if any that a
/// skin needs is missing.
NodeJoints bind_joints(const Scene& scene, const Skeleton& skeleton, const std::string& prefix);

std::string describe_missing_joints(std::vector<std::string> names, std::string_view whose);

/// The binary form, SmeltSkeleton. Reading throws Error if it is damaged.
Bytes write_skeleton(const Skeleton& skeleton);
bool is_skeleton(ByteView file);
Skeleton read_skeleton(ByteView file);

} // namespace smelt::model
