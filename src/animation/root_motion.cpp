#include "animation/root_motion.hpp"

#include "animation/measure.hpp"

#include <glm/ext/quaternion_common.hpp>

namespace smelt::animation {
namespace {

using model::to_floats;
using model::to_rotation;
using model::to_vector;

bool changes(const Motion& motion, std::size_t joint, const auto& member) {
    constexpr float noise = 1e-5F;
    const auto is_near = [](float a, float b) { return std::abs(a - b) <= noise; };
    for (std::size_t frame = 1; frame < motion.frames; ++frame) {
        if (!std::ranges::equal(motion.at(frame, joint).*member, motion.at(0, joint).*member, is_near)) return true;
    }
    return false;
}

/// The twist of a rotation about Y. Upside down there is none, so it stays as it was.
glm::dquat heading_of(const glm::dquat& rotation, const glm::dquat& before) {
    constexpr double least_twist = 0.1;
    const glm::dquat twist(rotation.w, 0, rotation.y, 0);
    return glm::length(twist) < least_twist ? before : glm::normalize(twist);
}

glm::dquat object_rotation(const Motion& motion, std::size_t frame, int joint) {
    glm::dquat rotation(1, 0, 0, 0);
    for (; joint != none; joint = motion.joints[joint].parent)
        rotation = to_rotation(motion.at(frame, joint).rotation) * rotation;
    return rotation;
}

} // namespace

std::size_t likely_root(const Motion& motion) {
    for (std::size_t joint = 0; joint < motion.joints.size(); ++joint) {
        if (changes(motion, joint, &Transform::translation)) return joint;
    }
    for (std::size_t joint = 0; joint < motion.joints.size(); ++joint) {
        if (changes(motion, joint, &Transform::rotation)) return joint;
    }
    return 0;
}

void extract_root_motion(Motion& motion, std::size_t joint, bool turns) {
    std::vector<Transform> poses;
    poses.reserve(motion.poses.size() + motion.frames);
    std::vector<Placement> placed;
    place(motion.joints, motion.pose(0), placed);
    const glm::dvec3 start = placed[joint].origin;
    const glm::dquat facing = object_rotation(motion, 0, static_cast<int>(joint));

    glm::dquat heading(1, 0, 0, 0);
    for (std::size_t frame = 0; frame < motion.frames; ++frame) {
        place(motion.joints, motion.pose(frame), placed);
        if (turns)
            heading = heading_of(object_rotation(motion, frame, static_cast<int>(joint)) * conjugate(facing), heading);
        const glm::dvec3 travel = (placed[joint].origin - heading * start) * glm::dvec3(1, 0, 1);
        const Transform carrier{to_floats(travel), to_floats(heading)};
        const glm::dquat back = conjugate(heading);
        for (std::size_t i = 0; i < motion.joints.size(); ++i) {
            Transform& local = poses.emplace_back(motion.at(frame, i));
            if (motion.joints[i].parent != none) continue;
            local.translation = to_floats(back * (to_vector(local.translation) - to_vector(carrier.translation)));
            local.rotation = to_floats(back * to_rotation(local.rotation));
        }
        poses.push_back(carrier);
    }
    motion.poses = std::move(poses);
    motion.joints.push_back({"root motion"});
    motion.has_root_motion = true;
}

double reach_of(const Motion& motion, const Precision& precision) {
    double reach = 0;
    std::vector<Placement> placed;
    for (std::size_t frame = 0; frame < motion.frames; ++frame) {
        place(motion.joints, motion.pose(frame), placed);
        for (std::size_t joint = 0; joint + (motion.has_root_motion ? 1 : 0) < placed.size(); ++joint) {
            const Placement& at = placed[joint];
            reach = std::max(reach, length(at.origin) + precision.bounds[joint].shell * at.stretch());
        }
    }
    return reach;
}

} // namespace smelt::animation
