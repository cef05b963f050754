#include "animation/file/constants.hpp"

#include "runtime/src/clip_coding.hpp"

#include <cmath>

namespace smelt::animation {
namespace {

/// The number that makes the largest of them -1.
float range_of(std::span<const Transform> transforms, model::Vec3 Transform::* member, float origin) {
    float largest = 0;
    for (const Transform& transform : transforms) {
        for (const float value : transform.*member) {
            if (std::abs(value - origin) > std::abs(largest)) largest = value - origin;
        }
    }
    return largest == 0 ? 1 : -largest;
}

glm::dvec3 fit_within(Fractions& fractions, double range, const glm::dvec3& wanted, const glm::dvec3& allowed) {
    fractions = Fractions::fit(wanted / range, allowed / std::abs(range));
    return fractions.value() * range;
}

Fractions round_to(unsigned bytes, const glm::dvec3& wanted) {
    Fractions fractions{bytes};
    const double one = std::ldexp(1.0, 8 * static_cast<int>(bytes) - 1);
    for (int axis = 0; axis < 3 && bytes > 0; ++axis)
        fractions.numerators[axis] =
            static_cast<std::int32_t>(std::clamp(std::round(wanted[axis] * one), -one, one - 1));
    return fractions;
}

} // namespace

Fractions Fractions::fit(const glm::dvec3& wanted, const glm::dvec3& allowed) {
    for (unsigned bytes = 0;; ++bytes) {
        const Fractions fractions = round_to(bytes, wanted);
        const glm::dvec3 spare = allowed - glm::abs(fractions.value() - wanted);
        if (std::min({spare.x, spare.y, spare.z}) >= 0 || bytes == runtime::most_planes) return fractions;
    }
}

glm::dvec3 Fractions::value() const {
    return glm::dvec3(numerators[0], numerators[1], numerators[2]) * std::ldexp(1.0, 1 - 8 * static_cast<int>(bytes));
}

int Fractions::bits() const {
    return 3 * 8 * static_cast<int>(bytes);
}

Constants::Constants(std::span<const Transform> typical)
    : translation_range(range_of(typical, &Transform::translation, 0)),
      scale_range(range_of(typical, &Transform::scale, 1)), joints(typical.size()) {}

glm::dvec3 Constants::set_translation(std::size_t joint, const glm::dvec3& wanted, const glm::dvec3& allowed) {
    return fit_within(joints[joint].translation, translation_range, wanted, allowed);
}

glm::dvec3 Constants::set_scale(std::size_t joint, const glm::dvec3& wanted, const glm::dvec3& allowed) {
    return fit_within(joints[joint].scale, scale_range, wanted - 1.0, allowed) + 1.0;
}

glm::dquat Constants::set_rotation(Fractions& which, const glm::dquat& wanted, double allowed_radians) {
    glm::dvec3 parameters = to_parameters(wanted.w < 0 ? -wanted : wanted);
    // A half turn about an axis is +1 or -1 there, and only -1 is a fraction.
    constexpr double almost_one = 1 - 0x1p-24;
    if (std::max({parameters.x, parameters.y, parameters.z}) > almost_one) parameters /= -dot(parameters, parameters);
    which = Fractions::fit(parameters, glm::dvec3(allowed_radians * (1 + dot(parameters, parameters)) / 4));
    return from_parameters(which.value());
}

Bytes Constants::pack() const {
    constexpr std::array vectors{&Joint::translation, &Joint::before, &Joint::after, &Joint::scale};
    Bytes packed((joints.size() + 3) / 4);
    for (std::size_t first = 0; first < joints.size(); first += 4) {
        std::array<Joint, 4> four;
        std::copy_n(&joints[first], std::min<std::size_t>(4, joints.size() - first), four.begin());
        for (std::size_t vector = 0; vector < vectors.size(); ++vector) {
            unsigned planes = 0;
            for (const Joint& joint : four) planes = std::max(planes, (joint.*vectors[vector]).bytes);
            packed[first / 4] |= planes << 2 * vector;
            for (std::size_t i = 0; i < planes * runtime::plane_size; ++i) {
                const auto& [bytes, numerators] = four[i % 4].*vectors[vector];
                const std::size_t plane = i / runtime::plane_size, axis = i % runtime::plane_size / 4;
                packed.push_back(plane < bytes ? static_cast<std::uint8_t>(numerators[axis] >> 8 * (bytes - 1 - plane))
                                               : 0);
            }
        }
    }
    return packed;
}

std::array<int, 3> constant_bits(ByteView packed, std::size_t joint) {
    const auto bits = [&](int vector) { return Fractions{runtime::plane_count(packed[joint / 4], vector)}.bits(); };
    return {bits(runtime::BaseTranslation), bits(runtime::Before) + bits(runtime::After), bits(runtime::BaseScale)};
}

} // namespace smelt::animation
