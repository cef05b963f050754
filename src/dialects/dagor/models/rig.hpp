#pragma once

#include "model/math.hpp"
#include "model/skeleton.hpp"

#include <unordered_map>

namespace smelt::dagor {

/// How a model's nodes find their joints in a skeleton, of which the model may be the whole or an attached part.
class Rig {
public:
    /// `finest` has its root first, and so has the skeleton. With no `prefix`, it is the one under which the skeleton
    /// has the most of the model's names: of a part that is attached twice, the first.
    Rig(const model::Skeleton& skeleton, const model::Scene& finest, const std::string& prefix);

    const std::string& prefix() const { return prefix_; }

    /// `none` if the skeleton has none for it.
    int joint_of(const std::string& node) const;

    /// Where a joint is at rest.
    const glm::dmat4& world_of(int joint) const { return worlds_[joint]; }

    /// What the model's root follows, with all that is merged into it. For a part, this is where it is attached.
    int mount() const { return mount_; }

    /// Moves a level's root, and nothing else, to the node that stands for the mount.
    void move_root(model::Scene& level) const;

private:
    void find_mount(const model::Skeleton& skeleton, const model::Scene& finest);

    std::unordered_map<std::string, int> joints_;
    std::vector<glm::dmat4> worlds_;
    std::string prefix_;
    int mount_ = 0;
    glm::dmat4 mount_in_model_{1};
};

} // namespace smelt::dagor
