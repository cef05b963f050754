#pragma once

// The first step: each joint becomes constants plus nine numbers that vary as little as they can.

#include "animation/file/constants.hpp"

namespace smelt::animation {

struct Component {
    /// By frame: what the constants leave.
    std::vector<float> values;
    /// The farthest of those from zero.
    double extent = 0;
    /// The others stay at zero, which costs no bits and little error.
    bool is_animated = false;
};

struct JointComponents {
    glm::dquat before{1, 0, 0, 0};
    /// By runtime::Channel.
    std::array<Component, 9> channels;
};

struct Components {
    Constants constants;
    std::vector<JointComponents> joints;
};

/// A component isn't animated if it stays within its joint's threshold of a constant.
Components split_into_components(const Motion& motion, std::span<const Thresholds> negligible);

} // namespace smelt::animation
