#include "animation/adaptive/error_model.hpp"

#include "animation/measure.hpp"
#include "runtime/src/clip_coding.hpp"

#include <ranges>

namespace smelt::animation {
namespace {

using glm::dmat3;
using glm::dvec3;
using runtime::Lanes;
using runtime::RotationChannel;
using runtime::WideVector;

void set_lane(Lanes& lanes, std::size_t lane, double value) {
    const auto narrow = static_cast<float>(value);
    std::memcpy(reinterpret_cast<char*>(&lanes) + lane * sizeof narrow, &narrow, sizeof narrow);
}

void set_lane(WideVector& wide, std::size_t lane, const dvec3& value) {
    set_lane(wide.x, lane, value.x), set_lane(wide.y, lane, value.y), set_lane(wide.z, lane, value.z);
}

/// The weighted sum of squared displacements, as a quadratic form in a twist.
struct Inertia {
    dmat3 turning{0}, coupling{0}, shifting{0};

    /// Adds a form whose origin lies at `arm`.
    void add(const Inertia& other, const dvec3& arm) {
        const dmat3 lever(dvec3(0, -arm.z, arm.y), dvec3(arm.z, 0, -arm.x), dvec3(-arm.y, arm.x, 0));
        const dmat3 moved = other.coupling + transpose(lever) * other.shifting;
        turning += other.turning + moved * lever + transpose(other.coupling * lever);
        coupling += moved;
        shifting += other.shifting;
    }

    void add_point(const dvec3& at, double weight) {
        turning += (dmat3(dot(at, at)) - outerProduct(at, at)) * weight;
        coupling += dmat3(dvec3(0, at.z, -at.y), dvec3(-at.z, 0, at.x), dvec3(at.y, -at.x, 0)) * weight;
        shifting += dmat3(weight);
    }
};

/// By channel: the twist of one unit, in the object's space.
std::array<dvec3, 6> axes_of(const dmat3& parent, const dmat3& before, const dvec3& parameters) {
    const double squared = dot(parameters, parameters), rate = 4 / (1 + squared);
    // A mirror turns an axis of rotation the other way. Under uneven scale this is only roughly right.
    const double handedness = determinant(parent) < 0 ? -1 : 1;
    std::array<dvec3, 6> axes{parent[0], parent[1], parent[2]};
    for (int axis = 0; axis < 3; ++axis) {
        dvec3 unit(0);
        unit[axis] = 1;
        const dvec3 local = unit * (1 - squared) + 2.0 * (cross(parameters, unit) + parameters * parameters[axis]);
        const dvec3 turn = parent * (before * local);
        const double size = length(turn);
        axes[RotationChannel + axis] = size > 0 ? turn * (handedness * rate / size) : dvec3(0);
    }
    return axes;
}

/// The widest rotation goes first, so that the narrower ones don't take on what it could have.
std::vector<Freedom> list_freedoms(const JointComponents& joint, std::size_t blocks) {
    std::vector<Freedom> freedoms;
    for (int channel = 0; channel < runtime::ScaleChannel; ++channel) {
        if (joint.channels[channel].is_animated) freedoms.push_back({channel, 0, std::vector<Freedom::Frames>(blocks)});
    }
    std::ranges::stable_sort(freedoms, {}, [&](const Freedom& freedom) {
        return freedom.channel < RotationChannel ? -HUGE_VAL : -joint.channels[freedom.channel].extent;
    });
    return freedoms;
}

class Modeller {
public:
    Modeller(const Motion& motion, const Precision& precision, const Components& components)
        : motion_(motion), precision_(precision), components_(components), inertias_(motion.joints.size()) {
        const std::size_t blocks = (motion.frames + 3) / 4;
        for (std::size_t joint = 0; joint < motion.joints.size(); ++joint) {
            models_.push_back(
                {std::vector<JointModel::Frames>(blocks), list_freedoms(components.joints[joint], blocks)});
            glm::dquat before = components.joints[joint].before;
            if (!motion.reference.empty()) before = model::to_rotation(motion.reference[joint].rotation) * before;
            befores_.push_back(model::to_matrix(before));
        }
    }

    /// The lanes after the last frame stay zero, and so free of error.
    std::vector<JointModel> run() {
        for (std::size_t frame = 0; frame < motion_.frames; ++frame) {
            place(motion_.joints, motion_.pose(frame), placed_);
            std::ranges::fill(inertias_, Inertia());
            for (std::size_t joint = models_.size(); joint-- > 0;) model_joint(joint, frame);
        }
        return std::move(models_);
    }

private:
    void model_joint(std::size_t joint, std::size_t frame) {
        const std::size_t lane = frame % 4;
        const int parent = motion_.joints[joint].parent;
        const auto& channels = components_.joints[joint].channels;
        const auto value_of = [&](int channel) -> double { return channels[channel].values[frame]; };
        const auto axes =
            axes_of(parent == none ? dmat3(1) : placed_[parent].axes, befores_[joint],
                    {value_of(RotationChannel), value_of(RotationChannel + 1), value_of(RotationChannel + 2)});
        const dvec3 arm = parent == none ? dvec3(0) : placed_[joint].origin - placed_[parent].origin;

        JointModel::Frames& geometry = models_[joint].frames[frame / 4];
        Inertia& inertia = inertias_[joint];
        const auto [tolerance, shell] = precision_.bounds[joint];
        dvec3 turn(0), shift(0);
        for (int axis = 0; axis < 3; ++axis) {
            set_lane(geometry.shell[axis], lane, placed_[joint].axes[axis] * shell);
            inertia.add_point(placed_[joint].axes[axis] * shell, 1 / (tolerance * tolerance));
            if (const int channel = RotationChannel + axis; !channels[channel].is_animated)
                turn -= axes[channel] * value_of(channel);
            if (!channels[axis].is_animated) shift -= axes[axis] * value_of(axis);
        }
        inertia.add_point(dvec3(0), 1 / (tolerance * tolerance));
        set_lane(geometry.arm, lane, arm);
        set_lane(geometry.drift.turn, lane, turn);
        set_lane(geometry.drift.shift, lane, shift);

        for (auto& freedom : std::views::reverse(models_[joint].freedoms)) {
            set_lane(freedom.frames[frame / 4].value, lane, value_of(freedom.channel));
            release(freedom, frame, axes[freedom.channel], inertia);
        }
        if (parent != none) inertias_[parent].add(inertia, arm);
    }

    /// Takes out of the inertia what the freedom can make up for.
    void release(Freedom& freedom, std::size_t frame, const dvec3& axis, Inertia& inertia) const {
        const bool turns = freedom.channel >= RotationChannel;
        const dvec3 torque = turns ? inertia.turning * axis : inertia.coupling * axis;
        const dvec3 force = turns ? axis * inertia.coupling : inertia.shifting * axis;
        const double stiffness = dot(axis, turns ? torque : force);
        Freedom::Frames& frames = freedom.frames[frame / 4];
        set_lane(frames.axis, frame % 4, axis);
        if (!(stiffness > 0 && std::isfinite(stiffness))) return;
        freedom.stiffness += stiffness / static_cast<double>(motion_.frames);
        const dvec3 turn_gain = torque / stiffness, shift_gain = force / stiffness;
        set_lane(frames.gain.turn, frame % 4, turn_gain);
        set_lane(frames.gain.shift, frame % 4, shift_gain);
        inertia.turning -= outerProduct(torque, turn_gain);
        inertia.coupling -= outerProduct(torque, shift_gain);
        inertia.shifting -= outerProduct(force, shift_gain);
    }

    const Motion& motion_;
    const Precision& precision_;
    const Components& components_;
    std::vector<JointModel> models_;
    std::vector<dmat3> befores_;
    std::vector<Placement> placed_;
    std::vector<Inertia> inertias_;
};

} // namespace

std::vector<JointModel> model_errors(const Motion& motion, const Precision& precision, const Components& components) {
    return Modeller(motion, precision, components).run();
}

} // namespace smelt::animation
