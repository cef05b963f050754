#include "animation/support/motions.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace smelt::test {
namespace {

using Point = std::array<double, 3>;

/// A few sines.
struct Curve {
    std::array<double, 3> sizes{}, speeds{}, phases{};

    Curve(std::mt19937& random, double size) {
        std::uniform_real_distribution unit(0.0, 1.0);
        for (std::size_t i = 0; i < 3; ++i) {
            sizes[i] = size * unit(random) / static_cast<double>(1 + 3 * i);
            speeds[i] = 0.15 * unit(random) * static_cast<double>(1 + i);
            phases[i] = 6 * unit(random);
        }
    }

    double at(std::size_t frame) const {
        double sum = 0;
        for (std::size_t i = 0; i < 3; ++i)
            sum += sizes[i] * std::sin(speeds[i] * static_cast<double>(frame) + phases[i]);
        return sum;
    }
};

model::Quat about(const Point& turn) {
    const double angle = std::hypot(turn[0], turn[1], turn[2]), factor = angle > 0 ? std::sin(angle / 2) / angle : 0;
    return {static_cast<float>(turn[0] * factor), static_cast<float>(turn[1] * factor),
            static_cast<float>(turn[2] * factor), static_cast<float>(std::cos(angle / 2))};
}

void animate_joint(animation::Motion& motion, std::size_t joint, const MotionShape& shape, std::mt19937& random) {
    std::uniform_real_distribution signed_unit(-1.0, 1.0);
    enum Kind { Still, Hinge, Ball, Slider, Kinds };
    const auto kind = joint == 0 ? Slider : static_cast<Kind>(random() % Kinds);
    const Point axis{signed_unit(random), signed_unit(random), signed_unit(random)};
    const double spin = shape.spins && random() % 2 == 0 ? 0.7 : 0;
    const bool is_scaled = shape.scales && random() % 2 == 0;
    const double bone = std::min(0.2, 3.0 / static_cast<double>(shape.joints));
    std::vector<Curve> curves;
    curves.reserve(9);
    for (int i = 0; i < 9; ++i) curves.emplace_back(random, i < 3 ? bone : i < 6 ? 1 : 0.3);
    const Point offset{bone * signed_unit(random), bone * signed_unit(random), bone * signed_unit(random)};
    const double mirror = is_scaled && random() % 2 == 0 ? -1 : 1;

    for (std::size_t frame = 0; frame < shape.frames; ++frame) {
        model::Transform& local = motion.at(frame, joint);
        Point turn;
        for (int i = 0; i < 3; ++i) {
            const double free = kind == Still   ? 0
                                : kind == Hinge ? axis[i] * curves[3].at(frame)
                                                : curves[3 + i].at(frame);
            turn[i] = axis[i] * (1 + spin * static_cast<double>(frame)) + free;
            local.translation[i] = static_cast<float>(offset[i] + (kind == Slider ? curves[i].at(frame) : 0));
            if (is_scaled) local.scale[i] = static_cast<float>((i == 1 ? mirror : 1) * (1 + curves[6 + i].at(frame)));
        }
        local.rotation = about(turn);
        if (shape.flips_signs && random() % 2 == 0)
            std::ranges::transform(local.rotation, local.rotation.begin(), std::negate());
    }
    motion.joints[joint].bind = motion.at(0, joint);
}

Point move_point(const Row& row, Point p) {
    const double length = std::sqrt(row[3] * row[3] + row[4] * row[4] + row[5] * row[5] + row[6] * row[6]);
    const double x = row[3] / length, y = row[4] / length, z = row[5] / length, w = row[6] / length;
    for (int i = 0; i < 3; ++i) p[i] *= row[7 + i];
    const Point t{2 * (y * p[2] - z * p[1]), 2 * (z * p[0] - x * p[2]), 2 * (x * p[1] - y * p[0])};
    return {row[0] + p[0] + w * t[0] + y * t[2] - z * t[1], row[1] + p[1] + w * t[1] + z * t[0] - x * t[2],
            row[2] + p[2] + w * t[2] + x * t[1] - y * t[0]};
}

double cosine_between(const Row& a, const Row& b) {
    return a[3] * b[3] + a[4] * b[4] + a[5] * b[5] + a[6] * b[6];
}

} // namespace

animation::Motion random_motion(const MotionShape& shape) {
    std::mt19937 random(shape.seed);
    animation::Motion motion{.frames = shape.frames};
    for (std::size_t joint = 0; joint < shape.joints; ++joint) {
        const int parent = joint == 0 ? -1 : static_cast<int>(joint - 1 - random() % std::min(joint, shape.branching));
        motion.joints.push_back({"joint" + std::to_string(joint), parent});
    }
    motion.poses.resize(shape.frames * shape.joints);
    for (std::size_t joint = 0; joint < shape.joints; ++joint) animate_joint(motion, joint, shape, random);

    if (shape.weights > 0) motion.morphs = {{"face", shape.weights}};
    motion.weights.resize(shape.frames * shape.weights);
    for (std::size_t i = 0; i < shape.weights; ++i) {
        const Curve curve(random, 1);
        for (std::size_t frame = 0; frame < shape.frames; ++frame)
            motion.weights[frame * shape.weights + i] = static_cast<float>(std::clamp(curve.at(frame), 0.0, 1.0));
    }
    return motion;
}

animation::Precision even_precision(const animation::Motion& motion, double tolerance) {
    return {std::vector(motion.joints.size(), animation::Bound{tolerance})};
}

Bytes compress_to_file(const animation::Motion& motion, animation::Codec codec, double tolerance) {
    return write_clip(compress(motion, even_precision(motion, tolerance), codec));
}

Rows rows_of(std::span<const model::Transform> pose) {
    Rows rows(pose.size());
    for (std::size_t i = 0; i < pose.size(); ++i)
        std::ranges::copy(std::bit_cast<std::array<float, 10>>(pose[i]), rows[i].begin());
    return rows;
}

Rows sample_rows(const SmeltClip& clip, double time) {
    std::vector<SmeltTransform> sampled(clip.joint_count);
    smelt_clip_sample(&clip, time, sampled.data(), nullptr);
    std::vector<model::Transform> pose(sampled.size());
    std::ranges::transform(sampled, pose.begin(), [](auto& one) { return std::bit_cast<model::Transform>(one); });
    return rows_of(pose);
}

std::vector<double> displacements(std::span<const model::Joint> joints, const Rows& expected, const Rows& actual) {
    std::vector<double> largest(joints.size());
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
        for (int axis = 0; axis < 3; ++axis) {
            Point a{};
            a[axis] = 0.03;
            Point b = a;
            for (int at = static_cast<int>(joint); at >= 0; at = joints[at].parent)
                a = move_point(expected[at], a), b = move_point(actual[at], b);
            const double distance = std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
            largest[joint] = std::isnan(distance) ? HUGE_VAL : std::max(largest[joint], distance);
        }
    }
    return largest;
}

Errors errors_of(const animation::Motion& motion, ByteView file) {
    const SmeltClip clip = animation::open_clip(file);
    Errors errors;
    for (std::size_t frame = 0; frame < motion.frames; ++frame) {
        Rows rows = rows_of(motion.pose(frame));
        const double time = static_cast<double>(frame) / motion.rate;
        for (const double error : displacements(motion.joints, rows, sample_rows(clip, time)))
            errors.on_frames = std::max(errors.on_frames, error);
        if (frame + 1 == motion.frames) break;

        const Rows next = rows_of(motion.pose(frame + 1));
        std::vector<bool> flips(rows.size());
        for (std::size_t joint = 0; joint < rows.size(); ++joint) {
            const double cosine = cosine_between(rows[joint], next[joint]);
            const int parent = motion.joints[joint].parent;
            flips[joint] = std::abs(cosine) < 0.087 || (parent >= 0 && flips[parent]);
            for (int i = 0; i < 10; ++i)
                rows[joint][i] = (rows[joint][i] + next[joint][i] * (i >= 3 && i < 7 && cosine < 0 ? -1 : 1)) / 2;
        }
        const auto halfway = displacements(motion.joints, rows, sample_rows(clip, time + 0.5 / motion.rate));
        for (std::size_t joint = 0; joint < rows.size(); ++joint) {
            if (!flips[joint]) errors.between_frames = std::max(errors.between_frames, halfway[joint]);
        }
    }
    return errors;
}

} // namespace smelt::test
