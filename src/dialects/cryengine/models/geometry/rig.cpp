#include "dialects/cryengine/models/geometry/rig.hpp"

#include "base/text.hpp"
#include "model/names.hpp"
#include "model/pose.hpp"

#include <fmt/core.h>

namespace smelt::cryengine {
namespace {

using model::none;
using model::Scene;

constexpr std::size_t most_bones = 1024;
/// What exporters' rounding makes of a scale of one, and of equal matrices.
constexpr double scale_noise = 1e-4, pose_noise = 1e-3;

bool is_near(const glm::dmat4& a, const glm::dmat4& b, double tolerance) {
    return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int i) { return glm::distance(a[i], b[i]) <= tolerance; });
}

glm::dmat4 without_scale(const glm::dmat4& matrix) {
    const model::Transform parts = model::decompose(matrix);
    return model::to_matrix(model::Transform{parts.translation, parts.rotation});
}

model::NodeJoints choose_trees(const Scene& scene, const std::vector<bool>& nodes) {
    model::NodeJoints joints = model::choose_joints(scene);
    std::vector<int> tops(joints.size());
    for (int i = 0; i < std::ssize(tops); ++i) {
        const int parent = scene.nodes[i].parent;
        tops[i] = parent == none || joints[parent] == none ? i : tops[parent];
    }
    std::vector<bool> wanted(joints.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (!nodes[i]) continue;
        wanted[tops[i]] = true;
        if (scene.nodes[i].skin == none) continue;
        for (const int joint : scene.skins[scene.nodes[i].skin].joints) wanted[tops[joint]] = true;
    }
    int next = 0;
    for (std::size_t i = 0; i < joints.size(); ++i) joints[i] = joints[i] != none && wanted[tops[i]] ? next++ : none;
    return joints;
}

void check_bone_count(std::size_t count) {
    if (count > most_bones)
        throw Error(fmt::format("the skeleton has {} bones, and the engine allows {}", count, most_bones));
}

void check_names(std::span<const Bone> bones) {
    std::map<std::uint32_t, const Bone*> by_hash, by_folded_hash;
    for (const Bone& bone : bones) {
        for (const Bone* other : {by_hash.try_emplace(name_hash(bone.name), &bone).first->second,
                                  by_folded_hash.try_emplace(name_hash(fold_case(bone.name)), &bone).first->second}) {
            if (other == &bone) continue;
            throw Error(fmt::format("the engine can't tell the bones '{}' and '{}' apart", other->name, bone.name),
                        "rename one");
        }
    }
}

} // namespace

Rig::Rig(const Scene& scene, const std::vector<bool>& nodes, Root root, const model::ImportHost& host)
    : scene_(scene), joints_(choose_trees(scene, nodes)), skeleton_(model::make_skeleton(scene, joints_)) {
    check_bone_count(skeleton_.joints.size());
    find_bind_pose(nodes, host);
    if (skeleton_.joints.empty()) return;
    make_bones(root);
    check_bone_count(bones_.size());
    check_names(bones_);
    if (!is_near(glm::dmat4(glm::dmat3(bones_.front().world)), glm::dmat4(1), pose_noise))
        host.warn(fmt::format("the root bone '{}' is rotated, which the engine doesn't expect", bones_.front().name));
}

/// The scene may have been saved in any pose, so the skins' matrices say where their joints belong.
void Rig::find_bind_pose(const std::vector<bool>& nodes, const model::ImportHost& host) {
    bind_worlds_ = model::world_matrices(scene_, model::rest_pose(scene_));
    skin_placements_.assign(scene_.skins.size(), glm::dmat4(1));
    std::vector<bool> is_bound(nodes.size());
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        if (!nodes[node] || scene_.nodes[node].skin == none) continue;
        const model::Skin& skin = scene_.skins[scene_.nodes[node].skin];
        const auto rank = [&](int joint) { return std::pair(!is_bound[joint], joint); };
        const auto anchor = std::ranges::min_element(skin.joints, {}, rank) - skin.joints.begin();
        const glm::dmat4 placement = bind_worlds_[skin.joints[anchor]] * model::to_matrix(skin.inverse_binds[anchor]);
        skin_placements_[scene_.nodes[node].skin] = placement;
        bool agrees = true;
        for (std::size_t i = 0; i < skin.joints.size(); ++i) {
            const int joint = skin.joints[i];
            const glm::dmat4 world = placement * glm::inverse(model::to_matrix(skin.inverse_binds[i]));
            if (!is_bound[joint]) bind_worlds_[joint] = world;
            is_bound[joint] = true;
            agrees &= is_near(bind_worlds_[joint], world, pose_noise);
        }
        if (agrees) continue;
        host.warn(fmt::format("'{}' was bound in another pose than the meshes before it, and gets theirs",
                              scene_.nodes[node].name));
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const model::Node& node = scene_.nodes[i];
        if (!is_bound[i] && node.parent != none)
            bind_worlds_[i] = bind_worlds_[node.parent] * model::to_matrix(node.local);
    }
}

void Rig::make_bones(Root root) {
    const std::vector<model::Joint>& joints = skeleton_.joints;
    std::vector<glm::dmat4> worlds;
    for (std::size_t node = 0; node < joints_.size(); ++node) {
        if (joints_[node] == none) continue;
        if (!std::isnormal(glm::determinant(bind_worlds_[node])))
            throw Error(fmt::format("the joint '{}' has a scale of zero in its bind pose", scene_.nodes[node].name));
        worlds.push_back(without_scale(bind_worlds_[node]));
        stretches_.push_back(glm::inverse(worlds.back()) * bind_worlds_[node]);
    }
    const bool adds_root = std::ranges::count(joints, none, &model::Joint::parent) > 1 ||
                           (root == Root::AtOrigin && !is_near(worlds.front(), glm::dmat4(1), pose_noise));
    if (adds_root) {
        model::UniqueNames names(model::UniqueNames::Use::File, "");
        for (const model::Joint& joint : joints) names.take(joint.name);
        bones_.push_back({names.take("scene_root")});
    }

    // Breadth first, which puts siblings side by side.
    bone_of_joint_.resize(joints.size());
    std::vector<int> queue{none};
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const int parent = queue[next], parent_bone = parent != none ? bone_of_joint_[parent] : adds_root ? 0 : none;
        for (int joint = 0; joint < std::ssize(joints); ++joint) {
            if (joints[joint].parent != parent) continue;
            queue.push_back(joint);
            bone_of_joint_[joint] = static_cast<int>(bones_.size());
            bones_.push_back({joints[joint].name, parent_bone, worlds[joint]});
        }
    }
}

int Rig::bone_carrying(int node) const {
    while (node != none && joints_[node] == none) node = scene_.nodes[node].parent;
    return node == none ? none : bone_of_joint_[joints_[node]];
}

const glm::dmat4& Rig::placement_of(int node) const {
    const int skin = scene_.nodes[node].skin;
    return skin == none ? bind_worlds_[node] : skin_placements_[skin];
}

RawClip Rig::sample(const model::Clip& clip) const {
    const animation::Take take = animation::Casting(scene_, skeleton_, "").take(clip);
    const animation::Motion motion =
        animation::resample(take, 0, frames_per_second, std::round(clip.duration * frames_per_second) + 1);
    RawClip raw{.frames = motion.frames, .start = clip.start};
    for (const Bone& bone : bones_) {
        raw.names.push_back(bone.name);
        raw.joints[name_hash(bone.name)].resize(raw.frames);
    }
    for (std::size_t joint = 0; joint < motion.joints.size(); ++joint) {
        const int parent = motion.joints[joint].parent;
        const glm::dmat4 outer = parent == none ? glm::dmat4(1) : stretches_[parent];
        const glm::dmat4 inner = glm::inverse(stretches_[joint]);
        JointPoses& poses = raw.joints[name_hash(motion.joints[joint].name)];
        for (std::size_t frame = 0; frame < raw.frames; ++frame) {
            poses[frame] = model::decompose(outer * model::to_matrix(motion.at(frame, joint)) * inner);
            for (float& factor : poses[frame].scale) factor = std::abs(factor - 1) <= scale_noise ? 1 : factor;
        }
    }
    return raw;
}

} // namespace smelt::cryengine
