#include "animation/measure.hpp"

#include <bit>
#include <cmath>

namespace smelt::animation {
namespace {

using model::to_floats;
using model::to_rotation;
using model::to_vector;

/// The cosine of half of 170 degrees. Beyond that in one frame, either way round is as good as the other.
constexpr double flip_cosine = 0.087;

/// Half the gap between floats there.
double rounding_of(const model::Vec3& position) {
    const float largest = std::max({std::abs(position[0]), std::abs(position[1]), std::abs(position[2])});
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(largest) & 0x7f800000) * 0x1p-24;
}

Transform halfway(const Transform& a, const Transform& b, double cosine) {
    return {to_floats((to_vector(a.translation) + to_vector(b.translation)) / 2.0),
            to_floats(to_rotation(a.rotation) + to_rotation(b.rotation) * (cosine < 0 ? -1.0 : 1.0)),
            to_floats((to_vector(a.scale) + to_vector(b.scale)) / 2.0)};
}

/// The pose between a frame and the next.
struct HalfFrame {
    std::vector<Transform> pose;
    std::vector<char> flips;

    void set(const Motion& motion, std::size_t frame) {
        pose.resize(motion.joints.size());
        flips.resize(motion.joints.size());
        for (std::size_t joint = 0; joint < pose.size(); ++joint) {
            const Transform &from = motion.at(frame, joint), &to = motion.at(frame + 1, joint);
            const double cosine = dot(to_rotation(from.rotation), to_rotation(to.rotation));
            const int parent = motion.joints[joint].parent;
            pose[joint] = halfway(from, to, cosine);
            flips[joint] = std::abs(cosine) < flip_cosine || (parent != none && flips[parent] != 0);
        }
    }
};

class Meter {
public:
    Meter(const Motion& motion, const Precision& precision, const SmeltClip& clip)
        : motion_(motion), precision_(precision), clip_(clip), sampled_(motion.joints.size()),
          pose_(motion.joints.size()), weights_(clip.weight_count), rounding_(motion.joints.size()) {}

    Measurement run() {
        for (std::size_t frame = 0; frame < motion_.frames; ++frame) {
            measure_frame(frame);
            if (frame + 1 < motion_.frames) measure_half_frame(frame);
        }
        return result_;
    }

private:
    void play(double frame, std::span<const Transform> expected) {
        SmeltTransform* root_motion = motion_.has_root_motion ? &sampled_.back() : nullptr;
        smelt_clip_sample_frame(&clip_, frame, sampled_.data(), weights_.data(), root_motion);
        for (std::size_t joint = 0; joint < pose_.size(); ++joint)
            pose_[joint] = motion_.restored(std::bit_cast<Transform>(sampled_[joint]), joint);
        place(motion_.joints, pose_, played_);
        place(motion_.joints, expected, expected_);
    }

    double error_of(std::size_t joint) const {
        return distance_between(expected_[joint], played_[joint], precision_.bounds[joint].shell);
    }

    void measure_frame(std::size_t frame) {
        play(static_cast<double>(frame), motion_.pose(frame));
        for (std::size_t joint = 0; joint < pose_.size(); ++joint) {
            const int parent = motion_.joints[joint].parent;
            const double own = rounding_of(motion_.at(frame, joint).translation);
            // Roundings along a chain are independent, so the largest stands for them.
            rounding_[joint] = parent == none ? own : std::max(rounding_[parent], own * expected_[parent].stretch());
            const double error = error_of(joint), tolerance = precision_.bounds[joint].tolerance;
            result_.on_frames.note(error + rounding_[joint], tolerance, joint, frame);
            result_.rounding.note(rounding_[joint], tolerance, joint, frame);
            result_.largest.note(error, 1, joint, frame);
        }
        for (std::size_t i = 0; i < weights_.size(); ++i) {
            const double error = std::abs(double{weights_[i]} - motion_.weights[frame * weights_.size() + i]);
            result_.weights.note(error, precision_.weight_tolerance, i, frame);
        }
    }

    void measure_half_frame(std::size_t frame) {
        half_.set(motion_, frame);
        play(static_cast<double>(frame) + 0.5, half_.pose);
        for (std::size_t joint = 0; joint < pose_.size(); ++joint) {
            if (half_.flips[joint] != 0) continue;
            result_.between_frames.note(error_of(joint), 2 * precision_.bounds[joint].tolerance, joint, frame);
        }
    }

    const Motion& motion_;
    const Precision& precision_;
    const SmeltClip& clip_;
    std::vector<SmeltTransform> sampled_;
    std::vector<Transform> pose_;
    std::vector<float> weights_;
    std::vector<double> rounding_;
    std::vector<Placement> played_, expected_;
    HalfFrame half_;
    Measurement result_;
};

} // namespace

void place(std::span<const model::Joint> joints, std::span<const Transform> pose, std::vector<Placement>& placed) {
    placed.resize(joints.size());
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
        const auto& [translation, rotation, scale] = pose[joint];
        const double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
        const double s = 2 / (x * x + y * y + z * z + w * w);
        Placement local{
            {glm::dvec3(1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)) * double{scale[0]},
             glm::dvec3(s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)) * double{scale[1]},
             glm::dvec3(s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)) * double{scale[2]}},
            to_vector(translation)};
        if (const int parent = joints[joint].parent; parent != none) {
            const Placement& above = placed[parent];
            local = {above.axes * local.axes, above.origin + above.axes * local.origin};
        }
        placed[joint] = local;
    }
}

double distance_between(const Placement& a, const Placement& b, double shell) {
    const glm::dvec3 moved = a.origin - b.origin;
    double farthest = dot(moved, moved);
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3 point = moved + (a.axes[axis] - b.axes[axis]) * shell;
        if (const double squared = dot(point, point); !(squared <= farthest)) farthest = squared;
    }
    return std::sqrt(farthest);
}

Measurement measure(const Motion& motion, const Precision& precision, const SmeltClip& clip) {
    return Meter(motion, precision, clip).run();
}

Stray measure_resampling(const Motion& motion, const Motion& halves, const Precision& precision) {
    Stray worst;
    HalfFrame half;
    std::vector<Placement> blended, exact;
    for (std::size_t frame = 0; frame < halves.frames; ++frame) {
        half.set(motion, frame);
        place(motion.joints, half.pose, blended);
        place(halves.joints, halves.pose(frame), exact);
        for (std::size_t joint = 0; joint < exact.size(); ++joint) {
            const auto [tolerance, shell] = precision.bounds[joint];
            if (half.flips[joint] == 0)
                worst.note(distance_between(exact[joint], blended[joint], shell), 2 * tolerance, joint, frame);
        }
    }
    return worst;
}

} // namespace smelt::animation
