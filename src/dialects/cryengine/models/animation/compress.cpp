#include "dialects/cryengine/models/animation/compress.hpp"

#include "animation/keyframe.hpp"
#include "dialects/cryengine/models/animation/root_motion.hpp"
#include "model/math.hpp"

#include <glm/ext/quaternion_common.hpp>

namespace smelt::cryengine {
namespace {

using model::to_floats;
using model::to_rotation;
using model::to_vector;
using model::Transform;
using State = JointSettings::State;

/// A squared distance in metres, for each unit of the compression value.
constexpr double error_per_unit = 1e-8;
constexpr double most_position_drift = 0.02;

/// The first frame is the reference, and is not played. The engine applies the rotation in the parent's space.
void subtract_first_frame(RawClip& clip) {
    if (clip.frames < 2) throw Error("an additive clip needs a reference frame, and at least one more");
    --clip.frames;
    for (auto& [id, poses] : clip.joints) {
        const Transform base = poses.front();
        poses.erase(poses.begin());
        for (Transform& pose : poses) {
            pose.translation = to_floats(to_vector(pose.translation) - to_vector(base.translation));
            pose.rotation = to_floats(to_rotation(pose.rotation) * glm::conjugate(to_rotation(base.rotation)));
            for (int i = 0; i < 3; ++i) pose.scale[i] = base.scale[i] == 0 ? 1 : pose.scale[i] / base.scale[i];
        }
    }
}

template <std::size_t Size>
bool is_near(const std::array<float, Size>& a, const std::array<float, Size>& b, double epsilon, double sign = 1) {
    return std::ranges::equal(a, b, [&](double x, double y) { return std::abs(x - sign * y) <= epsilon; });
}

KeyTrack reduce_vectors(const JointPoses& poses, model::Vec3 Transform::* channel, double tolerance) {
    std::vector<float> numbers;
    for (const Transform& pose : poses) numbers.insert(numbers.end(), (pose.*channel).begin(), (pose.*channel).end());
    animation::KeyedTrack track = animation::reduce_numbers(SMELT_KEY_TRANSLATION, numbers, tolerance);
    return {KeyFormat::Vector, std::move(track.frames), std::move(track.values)};
}

KeyTrack reduce_rotations(const JointPoses& poses, double tolerance) {
    std::vector<model::Quat> rotations(poses.size());
    std::ranges::transform(poses, rotations.begin(), &Transform::rotation);
    animation::KeyedTrack track = animation::reduce_rotations(rotations, tolerance);
    const KeyFormat format = track.format == SMELT_KEY_ROTATION48   ? KeyFormat::Packed48
                             : track.format == SMELT_KEY_ROTATION64 ? KeyFormat::Packed64
                                                                    : KeyFormat::Quaternion;
    return {format, std::move(track.frames), std::move(track.values)};
}

Controller compress_joint(const JointPoses& poses, const model::Joint& joint, const AnimationSettings& settings) {
    Controller controller{name_hash(joint.name)};
    const JointSettings own = settings.for_joint(joint.name);
    if (own.state == State::Delete) return controller;

    // An additive clip that lacks a channel adds nothing to it.
    const Transform absent = settings.additive ? Transform() : joint.bind;
    const double drift =
        std::min(settings.position_epsilon * glm::length(to_vector(joint.bind.translation)), most_position_drift);
    const auto moves = [&](const Transform& pose) {
        return glm::distance(to_vector(pose.translation), to_vector(absent.translation)) > drift;
    };
    const auto turns = [&](const Transform& pose) {
        return !is_near(pose.rotation, absent.rotation, settings.rotation_epsilon) &&
               !is_near(pose.rotation, absent.rotation, settings.rotation_epsilon, -1);
    };
    const auto scales = [&](const Transform& pose) { return !is_near(pose.scale, {1, 1, 1}, settings.scale_epsilon); };

    const bool keeps = own.state == State::Keep || joint.parent == model::none;
    const double error = error_per_unit * settings.compression * own.multiply;
    if (keeps || std::ranges::any_of(poses, turns)) controller.rotation = reduce_rotations(poses, 2 * std::sqrt(error));
    if (keeps || std::ranges::any_of(poses, moves))
        controller.position = reduce_vectors(poses, &Transform::translation, std::sqrt(error));
    // Keeping a scale of one would gain nothing, and bar the clip from databases.
    if (std::ranges::any_of(poses, scales)) controller.scale = reduce_vectors(poses, &Transform::scale, error);
    return controller;
}

} // namespace

CompressedClip compress_clip(RawClip clip, std::span<const model::Joint> skeleton, const AnimationSettings& settings) {
    const auto is_in_clip = [&](const model::Joint& joint) { return clip.joints.contains(name_hash(joint.name)); };
    if (std::ranges::none_of(skeleton, is_in_clip)) {
        throw Error("the skeleton '" + settings.skeleton_alias + "' has none of the clip's joints",
                    "their names must agree, in letter case too");
    }
    CompressedClip result;
    if (settings.additive) {
        subtract_first_frame(clip);
    } else {
        result.motion = rebase_root_motion(clip, skeleton);
    }
    result.motion.additive = settings.additive;
    result.motion.compression = static_cast<std::uint32_t>(settings.compression);
    result.motion.last_frame = static_cast<std::int32_t>(clip.frames - 1);
    for (const model::Joint& joint : skeleton) {
        if (!is_in_clip(joint)) continue;
        Controller controller = compress_joint(clip.joints.at(name_hash(joint.name)), joint, settings);
        if (!controller.rotation.empty() || !controller.position.empty() || !controller.scale.empty())
            result.controllers.push_back(std::move(controller));
    }
    return result;
}

} // namespace smelt::cryengine
