#pragma once

#include "base/error.hpp"
#include "model/skeleton.hpp"

#include <algorithm>
#include <span>

namespace smelt::animation {

using model::none;
using model::Transform;

/// Joints and morph weights, times frames.
constexpr std::size_t most_samples = 1 << 24;

/// The morph targets of one node's mesh, whose weights come in a row.
struct MorphedNode {
    std::string name;
    std::uint32_t count = 0;

    bool operator==(const MorphedNode&) const = default;
};

/// A clip at even steps, with every joint in every frame.
struct Motion {
    double rate = 30;
    std::size_t frames = 0;
    std::vector<model::Joint> joints;
    /// Relative to the parents, frame after frame.
    std::vector<Transform> poses;
    /// Makes it additive: what is stored is how each pose differs from this one.
    std::vector<Transform> reference;
    /// The last joint is no part of the skeleton, and carries all of it.
    bool has_root_motion = false;

    std::vector<MorphedNode> morphs;
    /// Frame after frame.
    std::vector<float> weights;

    std::size_t weight_count() const { return weights.size() / frames; }
    std::span<const Transform> pose(std::size_t frame) const {
        return std::span(poses).subspan(frame * joints.size(), joints.size());
    }
    Transform& at(std::size_t frame, std::size_t joint) { return poses[frame * joints.size() + joint]; }
    const Transform& at(std::size_t frame, std::size_t joint) const { return poses[frame * joints.size() + joint]; }

    /// What the sampler is to give.
    Transform stored(std::size_t frame, std::size_t joint) const;

    /// Undoes that.
    Transform restored(const Transform& sampled, std::size_t joint) const;
};

/// How far each of a joint's channels may stray, whatever that does to its descendants.
struct Thresholds {
    /// In the parent's units.
    double translation = 0;
    /// In radians.
    double rotation = 0;
    double scale = 0;
};

/// The joint's origin, and the points `shell` along each of its axes, stay within `tolerance` in the object's space.
struct Bound {
    double tolerance = 0.0001;
    /// In the joint's own units.
    double shell = 0.03;
};

struct Precision {
    /// By joint.
    std::vector<Bound> bounds;
    double weight_tolerance = 0.001;
};

} // namespace smelt::animation
