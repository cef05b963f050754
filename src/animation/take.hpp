#pragma once

// From a model's clip to frames of a skeleton.

#include "animation/motion.hpp"

namespace smelt::animation {

/// A clip with all that playing it takes, and nothing else, so that other edits to its model leave it the same.
struct Take {
    /// Where a joint's transform comes from: that of `node`, times those of its ancestors below `top`.
    struct Source {
        /// `none` leaves the joint in its bind pose.
        int node = none;
        int top = none;

        static auto fields(auto& self, auto& visit) { return visit(self.node, self.top); }
    };

    /// One clip, bare nodes, and meshes that have only their morph targets.
    model::Scene scene;
    std::vector<model::Joint> joints;
    std::vector<Source> sources;

    const model::Clip& clip() const { return scene.clips.front(); }
    static auto fields(auto& self, auto& visit) { return visit(self.scene, self.joints, self.sources); }
};

/// Pairs a scene's nodes with a skeleton's joints by name: exactly, or else ignoring letter case, spaces, punctuation
/// and a namespace such as "rig:", wherever that leaves no doubt.
class Casting {
public:
    Casting(const model::Scene& scene, const model::Skeleton& skeleton, const std::string& prefix);

    /// The nodes that the clip moves and the skeleton has no place for.
    std::vector<std::string> missing_joints(const model::Clip& clip) const;

    Take take(const model::Clip& clip) const;

private:
    const model::Scene& scene_;
    std::string prefix_;
    Take bare_;
    /// By node: whether any joint depends on it.
    std::vector<bool> used_;
    /// By node: its position in a take, or `none`.
    std::vector<int> kept_;
};

/// The frames a second on whose steps all the clip's keys lie; nothing if there is no usual rate like that.
std::optional<double> rate_of_keys(const model::Clip& clip);

/// `frames` of them, the first at `start` seconds. Throws Error past `most_samples`.
Motion resample(const Take& take, double start, double rate, double frames);

} // namespace smelt::animation
