#include "model/skeleton.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/pose.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace smelt::model {
namespace {

constexpr std::size_t most_names_in_a_message = 40;

std::vector<bool> nodes_that_skins_use(const Scene& scene) {
    std::vector<bool> used(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        if (node.skin == none) continue;
        for (const int joint : scene.skins[node.skin].joints) used[joint] = true;
    }
    return used;
}

/// Whether any transform, animated or not, can take this matrix into its own.
bool folds_into_anything(const glm::dmat4& matrix) {
    const Vec3 scale = decompose(matrix).scale;
    const auto is_alike = [&](float other) { return std::abs(other - scale[0]) <= 1e-5F * std::abs(scale[0]); };
    return is_free_of_shear(matrix) && std::ranges::all_of(scale, is_alike);
}

/// Chooses whatever lies between two chosen nodes.
void fill_gaps(const Scene& scene, std::vector<bool>& chosen) {
    std::vector<bool> has_chosen_above(chosen.size());
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        const int parent = scene.nodes[i].parent;
        has_chosen_above[i] = parent != none && (chosen[parent] || has_chosen_above[parent]);
    }
    for (std::size_t i = chosen.size(); i-- > 0;) {
        if (chosen[i] && has_chosen_above[i]) chosen[scene.nodes[i].parent] = true;
    }
}

} // namespace

NodeJoints choose_joints(const Scene& scene) {
    const int count = static_cast<int>(scene.nodes.size());
    std::vector<bool> chosen = nodes_that_skins_use(scene);
    for (const Clip& clip : scene.clips) {
        for (const Track& track : clip.tracks) {
            if (track.path != Track::Path::Weights) chosen[track.node] = true;
        }
    }
    const auto worlds = world_matrices(scene, rest_pose(scene));
    for (int i = count; i-- > 0;) {
        const int parent = scene.nodes[i].parent;
        if (scene.nodes[i].is_joint) chosen[i] = true;
        if (chosen[i] && parent != none && !folds_into_anything(worlds[parent])) chosen[parent] = true;
    }
    fill_gaps(scene, chosen);

    NodeJoints joints(count, none);
    int next = 0;
    for (int i = 0; i < count; ++i) {
        if (chosen[i]) joints[i] = next++;
    }
    if (static_cast<std::size_t>(next) > most_joints)
        throw Error(fmt::format("there are more than {} joints", most_joints));
    return joints;
}

Skeleton make_skeleton(const Scene& scene, const NodeJoints& joints) {
    const auto worlds = world_matrices(scene, rest_pose(scene));
    Skeleton skeleton;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        if (joints[i] == none) continue;
        const Node& node = scene.nodes[i];
        const int parent = node.parent == none ? none : joints[node.parent];
        const bool takes_in_others = parent == none && node.parent != none && worlds[node.parent] != glm::dmat4(1);
        skeleton.joints.push_back({node.name, parent, takes_in_others ? decompose(worlds[i]) : node.local});
    }
    return skeleton;
}

std::string describe_missing_joints(std::vector<std::string> names, std::string_view whose) {
    const std::string count = count_of(names.size(), "joint");
    const char* more = names.size() > most_names_in_a_message ? " and more" : "";
    names.resize(std::min(names.size(), most_names_in_a_message));
    return fmt::format("the skeleton lacks {} of {}: '{}'{}", count, whose, join(names, "', '"), more);
}

NodeJoints bind_joints(const Scene& scene, const Skeleton& skeleton, const std::string& prefix) {
    std::unordered_map<std::string_view, int> by_name;
    for (int i = 0; i < std::ssize(skeleton.joints); ++i) by_name.emplace(skeleton.joints[i].name, i);
    by_name.insert(skeleton.aliases.begin(), skeleton.aliases.end());

    const std::vector<bool> needed = nodes_that_skins_use(scene);
    NodeJoints joints(scene.nodes.size(), none);
    std::vector<std::string> missing;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const std::string name = prefix + scene.nodes[i].name;
        if (const auto found = by_name.find(name); found != by_name.end()) joints[i] = found->second;
        if (joints[i] == none && needed[i]) missing.push_back(name);
    }
    if (!missing.empty()) throw Error(describe_missing_joints(std::move(missing), "this model"));
    if (std::ranges::count(joints, none) == std::ssize(joints)) {
        throw Error("the skeleton has none of this model's nodes", "check `joint_prefix`");
    }
    return joints;
}

} // namespace smelt::model
