#include "dialects/cryengine/models/animation/root_motion.hpp"

#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "model/math.hpp"

#include <glm/ext/quaternion_common.hpp>

#include <numbers>

namespace smelt::cryengine {
namespace {

using model::to_floats;
using model::Transform;

/// A transform without its scale.
struct Placement {
    glm::dquat rotation{1, 0, 0, 0};
    glm::dvec3 position{0};

    static Placement of(const Transform& pose) {
        return {glm::normalize(model::to_rotation(pose.rotation)), model::to_vector(pose.translation)};
    }

    Placement operator*(const Placement& inner) const {
        return {rotation * inner.rotation, position + rotation * inner.position};
    }

    Placement inverse() const { return {glm::conjugate(rotation), glm::conjugate(rotation) * -position}; }

    void store(Transform& pose) const {
        pose.rotation = to_floats(rotation);
        pose.translation = to_floats(position);
    }

    Location location() const {
        const auto [x, y, z, w] = to_floats(rotation);
        const model::Vec3 at = to_floats(position);
        return {x, y, z, w, at[0], at[1], at[2]};
    }
};

double angle_of(double y, double x) {
    return x == 0 && y == 0 ? 0 : portable_atan2_pi(y, x) * std::numbers::pi;
}

MotionParameters measure(std::span<const Placement> path) {
    double distance = 0, turn = 0;
    for (std::size_t i = 1; i < path.size(); ++i) {
        distance += glm::distance(path[i - 1].position, path[i].position);
        // Characters face along Y.
        const glm::dvec3 forward(0, 1, 0), before = path[i - 1].rotation * forward, after = path[i].rotation * forward;
        turn += angle_of(before.x * after.y - before.y * after.x, before.x * after.x + before.y * after.y);
    }
    const double seconds = static_cast<double>(std::max<std::size_t>(path.size() - 1, 1)) / frames_per_second;
    const glm::dvec3 end = path.back().position;
    return {.speed = static_cast<float>(distance / seconds),
            .turn_speed = static_cast<float>(turn / seconds),
            .turn = static_cast<float>(turn),
            .distance = static_cast<float>(distance),
            .slope = static_cast<float>(angle_of(end.z, std::sqrt(end.x * end.x + end.y * end.y))),
            .end = path.back().location()};
}

/// The root, unless the clip has a locator.
int find_guide(const RawClip& clip, std::span<const model::Joint> skeleton) {
    const auto found = std::ranges::find_if(skeleton, [&](const model::Joint& joint) {
        return fold_case(joint.name) == "locator_locomotion" && clip.joints.contains(name_hash(joint.name));
    });
    return found == skeleton.end() ? 0 : static_cast<int>(found - skeleton.begin());
}

} // namespace

MotionParameters rebase_root_motion(RawClip& clip, std::span<const model::Joint> skeleton) {
    const auto poses_of = [&](const model::Joint& joint) -> JointPoses& {
        return clip.joints.try_emplace(name_hash(joint.name), clip.frames, joint.bind).first->second;
    };
    const int guide = find_guide(clip, skeleton);
    std::vector<Placement> path(clip.frames);
    for (int joint = guide; joint != model::none; joint = skeleton[joint].parent) {
        const JointPoses& poses = poses_of(skeleton[joint]);
        for (std::size_t i = 0; i < clip.frames; ++i) path[i] = Placement::of(poses[i]) * path[i];
    }

    JointPoses& root = poses_of(skeleton.front());
    for (const model::Joint& joint : skeleton) {
        if (guide == 0 || joint.parent != 0) continue;
        JointPoses& poses = poses_of(joint);
        for (std::size_t i = 0; i < clip.frames; ++i)
            (path[i].inverse() * Placement::of(root[i]) * Placement::of(poses[i])).store(poses[i]);
    }
    const Placement start = path.front();
    for (std::size_t i = 0; i < clip.frames; ++i) {
        path[i] = start.inverse() * path[i];
        path[i].store(root[i]);
    }
    MotionParameters motion = measure(path);
    motion.start = start.location();
    return motion;
}

} // namespace smelt::cryengine
