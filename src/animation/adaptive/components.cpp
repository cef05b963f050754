#include "animation/adaptive/components.hpp"

#include "base/portable_math.hpp"
#include "runtime/src/clip_coding.hpp"

#include <glm/ext/quaternion_common.hpp>

#include <numbers>

namespace smelt::animation {
namespace {

using model::to_rotation;
using model::to_vector;

/// An animated component needs its constant only to be roughly in the middle: within this share of its extent.
constexpr double off_centre = 0.25;
/// Parameters grow without limit as w nears -1, so a track that passes this takes the other sign there.
constexpr double least_w = -0.5;
/// Radians for one unit of the parameters, near zero.
constexpr double radians_per_parameter = 4;

struct Box {
    glm::dvec3 least{HUGE_VAL}, most{-HUGE_VAL};

    explicit Box(std::span<const glm::dvec3> points) {
        for (const glm::dvec3& point : points) least = glm::min(least, point), most = glm::max(most, point);
    }

    glm::dvec3 centre() const { return (least + most) / 2.0; }
    glm::dvec3 extent() const { return (most - least) / 2.0; }

    /// How far a constant may lie from the centre, on each axis.
    glm::dvec3 leeway(double negligible) const {
        glm::dvec3 allowed = extent() * off_centre;
        for (int axis = 0; axis < 3; ++axis) {
            if (extent()[axis] < negligible) allowed[axis] = negligible - extent()[axis];
        }
        return allowed;
    }
};

void fill(std::span<Component> three, std::span<const glm::dvec3> points, const glm::dvec3& origin, double negligible) {
    for (int axis = 0; axis < 3; ++axis) {
        Component& component = three[axis];
        component.values.reserve(points.size());
        for (const glm::dvec3& point : points) {
            const float value = component.values.emplace_back(static_cast<float>(point[axis] - origin[axis]));
            component.extent = std::max<double>(component.extent, std::abs(value));
        }
        component.is_animated = component.extent > negligible;
    }
}

/// Also gives neighbours the same sign.
glm::dquat mean_of(std::span<glm::dquat> rotations) {
    glm::dquat sum(0, 0, 0, 0);
    for (std::size_t frame = 0; frame < rotations.size(); ++frame) {
        if (frame > 0 && dot(rotations[frame], rotations[frame - 1]) < 0) rotations[frame] = -rotations[frame];
        sum += dot(sum, rotations[frame]) < 0 ? -rotations[frame] : rotations[frame];
    }
    return normalize(sum);
}

std::vector<glm::dvec3> parameters_between(const glm::dquat& before, std::span<const glm::dquat> rotations,
                                           const glm::dquat& after) {
    std::vector<glm::dvec3> parameters;
    parameters.reserve(rotations.size());
    double sign = 0;
    for (const glm::dquat& rotation : rotations) {
        const glm::dquat rest = conjugate(before) * rotation * conjugate(after);
        if (sign == 0 || rest.w * sign < least_w) sign = rest.w < 0 ? -1 : 1;
        parameters.push_back(to_parameters(rest * sign));
    }
    return parameters;
}

/// Of what prediction leaves, since that is what takes the bits. A few jumps mustn't decide, so large steps count less.
glm::dmat3 spread_of(std::span<const glm::dvec3> points) {
    std::vector<glm::dvec3> changes;
    double typical = 0;
    for (std::size_t frame = 1; frame + 1 < points.size(); ++frame)
        typical += length(changes.emplace_back(points[frame + 1] - 2.0 * points[frame] + points[frame - 1]));
    glm::dmat3 spread(0);
    typical /= static_cast<double>(points.size());
    for (const glm::dvec3& change : changes) {
        if (typical > 0) spread += outerProduct(change, change) * (typical / (typical + length(change)));
    }
    // Positions break the tie for a steady turn.
    constexpr double position_weight = 1e-5;
    for (const glm::dvec3& point : points) spread += outerProduct(point, point) * position_weight;
    return spread / static_cast<double>(points.size());
}

/// Jacobi's method. Turns `spread` diagonal, and returns the axes that do so, which are the nearest such to x, y and z.
glm::dmat3 diagonalize(glm::dmat3& spread) {
    constexpr int sweeps = 6;
    glm::dmat3 axes(1);
    for (int step = 0; step < sweeps * 3; ++step) {
        const int p = step % 3, q = (p + 1) % 3;
        const double off = spread[p][q], gap = (spread[q][q] - spread[p][p]) / 2;
        if (off == 0) continue;
        const double tangent = off / (gap + std::copysign(std::sqrt(gap * gap + off * off), gap));
        if (!std::isfinite(tangent)) continue;
        glm::dmat3 turn(1);
        turn[p][p] = turn[q][q] = 1 / std::sqrt(1 + tangent * tangent);
        turn[q][p] = tangent * turn[p][p];
        turn[p][q] = -turn[q][p];
        spread = transpose(turn) * spread * turn;
        axes = axes * turn;
    }
    return axes;
}

/// Roughly what three components take.
double estimate_bits(const Box& box, const glm::dmat3& spread, std::size_t frames, double negligible) {
    constexpr double header_bits = 24, bits_per_frame = 1.5, steps_per_deviation = 2;
    double bits = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (box.extent()[axis] <= negligible) continue;
        const double steps = 1 + steps_per_deviation * std::sqrt(std::abs(spread[axis][axis])) / negligible;
        bits += header_bits + static_cast<double>(frames) * (bits_per_frame + portable_log(steps) / std::numbers::ln2);
    }
    return bits;
}

double smallest_of(const glm::dvec3& v) {
    return std::min({v.x, v.y, v.z});
}

/// Turns the parameters onto their principal axes, so that a hinge moves in one, if that saves more than it costs.
glm::dquat choose_after(Fractions& after, std::span<const glm::dvec3> parameters, double negligible) {
    const glm::dmat3 spread = spread_of(parameters);
    glm::dmat3 diagonal = spread;
    const glm::dmat3 axes = diagonalize(diagonal);
    std::vector<glm::dvec3> turned(parameters.size());
    std::ranges::transform(parameters, turned.begin(), [&](const glm::dvec3& point) { return point * axes; });

    const Box box(turned);
    const double widest = std::max({box.extent().x, box.extent().y, box.extent().z, negligible});
    const double allowed = smallest_of(box.leeway(negligible)) / 2 / widest;
    const glm::dquat rotation = Constants::set_rotation(after, conjugate(to_rotation(axes)), allowed);
    if (estimate_bits(box, diagonal, turned.size(), negligible) + after.bits() <
        estimate_bits(Box(parameters), spread, turned.size(), negligible)) {
        return rotation;
    }
    after = {};
    return {1, 0, 0, 0};
}

void split_rotation(std::span<glm::dquat> rotations, double negligible_radians, Constants::Joint& constants,
                    JointComponents& joint) {
    const double negligible = std::max(negligible_radians / radians_per_parameter, 1e-12);
    const glm::dquat mean = mean_of(rotations), identity(1, 0, 0, 0);
    const glm::dquat after = choose_after(constants.after, parameters_between(mean, rotations, identity), negligible);

    const glm::dquat roughly = mean * conjugate(after);
    const Box box(parameters_between(roughly, rotations, after));
    // The middle of the range makes for shorter keys than the mean, but means nothing for a track that spins.
    const bool spins = length(box.extent()) > 1;
    joint.before = Constants::set_rotation(constants.before, spins ? roughly : roughly * from_parameters(box.centre()),
                                           smallest_of(box.leeway(negligible)) * radians_per_parameter / 2);
    fill(std::span(joint.channels).subspan(runtime::RotationChannel),
         parameters_between(joint.before, rotations, after), glm::dvec3(0), negligible);
}

std::vector<glm::dvec3> vectors_of(const Motion& motion, std::size_t joint, model::Vec3 Transform::* member) {
    std::vector<glm::dvec3> vectors(motion.frames);
    for (std::size_t frame = 0; frame < motion.frames; ++frame)
        vectors[frame] = to_vector(motion.stored(frame, joint).*member);
    return vectors;
}

std::vector<Transform> middles_of(const Motion& motion) {
    std::vector<Transform> middles(motion.joints.size());
    for (std::size_t joint = 0; joint < middles.size(); ++joint) {
        for (const auto member : {&Transform::translation, &Transform::scale})
            middles[joint].*member = model::to_floats(Box(vectors_of(motion, joint, member)).centre());
    }
    return middles;
}

} // namespace

Components split_into_components(const Motion& motion, std::span<const Thresholds> negligible) {
    Components all{Constants(middles_of(motion)), std::vector<JointComponents>(motion.joints.size())};
    std::vector<glm::dquat> rotations(motion.frames);
    for (std::size_t joint = 0; joint < all.joints.size(); ++joint) {
        const std::span channels(all.joints[joint].channels);
        const auto split = [&](runtime::Channel first, model::Vec3 Transform::* member, auto set, double threshold) {
            const std::vector<glm::dvec3> points = vectors_of(motion, joint, member);
            const Box box(points);
            const glm::dvec3 base = (all.constants.*set)(joint, box.centre(), box.leeway(threshold) * 0.99);
            fill(channels.subspan(first), points, base, threshold);
        };
        split(runtime::TranslationChannel, &Transform::translation, &Constants::set_translation,
              negligible[joint].translation);
        split(runtime::ScaleChannel, &Transform::scale, &Constants::set_scale, negligible[joint].scale);

        for (std::size_t frame = 0; frame < motion.frames; ++frame)
            rotations[frame] = normalize(to_rotation(motion.stored(frame, joint).rotation));
        split_rotation(rotations, negligible[joint].rotation, all.constants.joints[joint], all.joints[joint]);
    }
    return all;
}

} // namespace smelt::animation
