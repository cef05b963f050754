#pragma once

// The part of each joint's transform that doesn't change: four vectors, each only as precise as it must be.

#include "animation/motion.hpp"
#include "model/math.hpp"

namespace smelt::animation {

/// Three fractions from -1 to 1.
struct Fractions {
    /// Of each.
    unsigned bytes = 0;
    std::array<std::int32_t, 3> numerators{};

    /// The shortest that is within `allowed` on each axis or, if none is, the longest.
    static Fractions fit(const glm::dvec3& wanted, const glm::dvec3& allowed);

    glm::dvec3 value() const;
    int bits() const;
};

/// Modified Rodrigues parameters: the axis, times the tangent of a quarter of the angle.
inline glm::dvec3 to_parameters(const glm::dquat& rotation) {
    return glm::dvec3(rotation.x, rotation.y, rotation.z) / (1 + rotation.w);
}

inline glm::dquat from_parameters(const glm::dvec3& parameters) {
    const double squared = dot(parameters, parameters);
    return glm::dquat(1 - squared, parameters * 2.0) / (1 + squared);
}

struct Constants {
    struct Joint {
        Fractions translation, before, after, scale;
    };

    /// What fractions are of. Their signs make the largest value -1, which is exact.
    float translation_range = 1;
    float scale_range = 1;
    std::vector<Joint> joints;

    /// Sets the ranges to suit these, a transform for each joint.
    explicit Constants(std::span<const Transform> typical);

    /// These return what the sampler will make of it.
    glm::dvec3 set_translation(std::size_t joint, const glm::dvec3& wanted, const glm::dvec3& allowed);
    glm::dvec3 set_scale(std::size_t joint, const glm::dvec3& wanted, const glm::dvec3& allowed);
    static glm::dquat set_rotation(Fractions& which, const glm::dquat& wanted, double allowed_radians);

    Bytes pack() const;
};

/// The bits that packed constants spend on a joint's translation, rotation and scale.
std::array<int, 3> constant_bits(ByteView packed, std::size_t joint);

} // namespace smelt::animation
