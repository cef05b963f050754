#include "dialects/dagor/models/rig.hpp"

#include "model/pose.hpp"

#include <algorithm>
#include <unordered_set>

namespace smelt::dagor {
namespace {

using model::none;

std::string best_prefix(const model::Skeleton& skeleton, const model::Scene& scene) {
    std::unordered_set<std::string_view> names;
    for (const model::Node& node : scene.nodes) names.insert(node.name);
    std::vector<std::string_view> prefixes{""};
    std::unordered_map<std::string_view, int> matches{{"", 0}};
    const auto count = [&](std::string_view name) {
        for (std::size_t length = 0; length < name.size(); ++length) {
            if (!names.contains(name.substr(length))) continue;
            const auto [entry, is_new] = matches.try_emplace(name.substr(0, length));
            ++entry->second;
            if (is_new) prefixes.push_back(entry->first);
        }
    };
    for (const model::Joint& joint : skeleton.joints) count(joint.name);
    for (const auto& alias : skeleton.aliases) count(alias.first);
    const std::string_view best = std::ranges::max(prefixes, {}, [&](auto prefix) { return matches.at(prefix); });
    // One name that ends like a joint's is chance: "door" and "cabin_door".
    return std::string(matches.at(best) > 1 ? best : "");
}

} // namespace

Rig::Rig(const model::Skeleton& skeleton, const model::Scene& finest, const std::string& prefix)
    : joints_(skeleton.aliases.begin(), skeleton.aliases.end()),
      prefix_(prefix.empty() ? best_prefix(skeleton, finest) : prefix) {
    for (const model::Joint& joint : skeleton.joints) {
        joints_[joint.name] = static_cast<int>(worlds_.size());
        worlds_.push_back(joint.parent == none ? to_matrix(joint.bind) : worlds_[joint.parent] * to_matrix(joint.bind));
    }
    find_mount(skeleton, finest);
}

int Rig::joint_of(const std::string& node) const {
    const auto found = joints_.find(prefix_ + node);
    return found == joints_.end() ? none : found->second;
}

/// A part has all of its joints below one node. So may a whole model, such as a hull with one turret, but then that
/// node is at the top of the skeleton, and there are meshes outside it.
void Rig::find_mount(const model::Skeleton& skeleton, const model::Scene& finest) {
    int top = none;
    bool has_mesh_outside = false;
    std::vector<bool> is_inside(finest.nodes.size());
    for (int i = 1; i < std::ssize(finest.nodes); ++i) {
        const model::Node& node = finest.nodes[i];
        const bool has_joint = joint_of(node.name) != none;
        if (top == none && has_joint) top = i;
        is_inside[i] = i == top || is_inside[node.parent];
        if (has_joint && !is_inside[i]) return;
        has_mesh_outside |= node.mesh != none && !is_inside[i];
    }
    if (top == none) return;
    const int joint = joint_of(finest.nodes[top].name);
    const bool is_attached = skeleton.joints[joint].parent > 0 || skeleton.joints[joint].name != finest.nodes[top].name;
    const glm::dmat4 world = world_matrices(finest, rest_pose(finest))[top];
    if ((has_mesh_outside && !is_attached) || glm::determinant(world) == 0) return;
    mount_ = joint;
    mount_in_model_ = world;
}

void Rig::move_root(model::Scene& level) const {
    if (mount_in_model_ == glm::dmat4(1)) return;
    level.nodes.front().local = model::decompose(mount_in_model_);
    const glm::dmat4 into_root = glm::inverse(to_matrix(level.nodes.front().local));
    for (model::Node& node : level.nodes) {
        if (node.parent == 0) node.local = model::decompose(into_root * to_matrix(node.local));
    }
}

} // namespace smelt::dagor
