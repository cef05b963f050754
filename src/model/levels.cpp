#include "model/levels.hpp"

#include "base/error.hpp"
#include "model/graft.hpp"
#include "model/pose.hpp"
#include "model/skeleton.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace smelt::model {
namespace {

void refuse_lod_groups(const Scene& scene) {
    if (std::ranges::none_of(scene.nodes, [](const Node& node) { return node.detail.has_value(); })) return;
    throw Error("this file has LOD groups of its own", "remove those, or the `lod` entries");
}

/// A level's range holds for all below it, so the finest level's meshes at and above a node move to children of their
/// own before a coarser level can hang there.
void lift_ranges_from(Scene& scene, int index) {
    for (; index != none; index = scene.nodes[index].parent) {
        Node& node = scene.nodes[index];
        if (!node.detail) continue;
        Node child{.name = node.name + "_lod0",
                   .parent = index,
                   .mesh = std::exchange(node.mesh, none),
                   .skin = std::exchange(node.skin, none),
                   .detail = std::exchange(node.detail, std::nullopt)};
        for (Clip& clip : scene.clips) {
            for (Track& track : clip.tracks) {
                if (track.node == index && track.path == Track::Path::Weights)
                    track.node = static_cast<int>(scene.nodes.size());
            }
        }
        scene.nodes.push_back(std::move(child));
    }
}

} // namespace

bool supply_missing_ranges(Scene& scene) {
    constexpr float metres_per_level = 20;
    std::map<int, int> coarsest_by_group;
    for (const Node& node : scene.nodes) {
        if (!node.detail || node.detail->level == 0 || node.detail->nearest > 0) continue;
        coarsest_by_group[node.parent] = std::max(coarsest_by_group[node.parent], node.detail->level);
    }
    for (Node& node : scene.nodes) {
        const auto group = coarsest_by_group.find(node.parent);
        if (!node.detail || group == coarsest_by_group.end()) continue;
        node.detail->nearest = metres_per_level * static_cast<float>(node.detail->level);
        node.detail->farthest = node.detail->level < group->second ? node.detail->nearest + metres_per_level : 0;
    }
    return !coarsest_by_group.empty();
}

void mark_finest_level(Scene& scene, float range) {
    refuse_lod_groups(scene);
    for (Node& node : scene.nodes) {
        if (node.mesh != none) node.detail = Detail{.farthest = range};
    }
}

void add_level(Scene& scene, const Scene& level, const Detail& detail) {
    refuse_lod_groups(level);
    std::unordered_map<std::string, int> by_name;
    for (int i = 0; i < std::ssize(scene.nodes); ++i) by_name.emplace(scene.nodes[i].name, i);
    const auto worlds = world_matrices(scene, rest_pose(scene)), level_worlds = world_matrices(level, rest_pose(level));

    const NodeJoints joints = choose_joints(scene);
    Graft graft(scene, level, Graft::Sameness::Namesake);
    for (int i = 0; i < std::ssize(level.nodes); ++i) {
        if (level.nodes[i].mesh == none) continue;
        int match = i;
        while (match != none && !by_name.contains(level.nodes[match].name)) match = level.nodes[match].parent;
        int parent = match == none ? none : by_name.at(level.nodes[match].name);
        // Distances count from a level's parent, so it goes beside the finest level unless it must move with that.
        if (parent != none && scene.nodes[parent].detail && joints[parent] == none) parent = scene.nodes[parent].parent;
        lift_ranges_from(scene, parent);
        const bool is_in_place =
            parent != none && (worlds[parent] == level_worlds[i] || glm::determinant(worlds[parent]) == 0);
        const Transform local =
            is_in_place ? Transform()
                        : decompose(parent == none ? level_worlds[i] : glm::inverse(worlds[parent]) * level_worlds[i]);
        Node& added =
            scene.nodes[graft.add(i, parent, fmt::format("{}_lod{}", level.nodes[i].name, detail.level), local)];
        added.detail = detail;
        added.light = added.camera = none;
    }
    graft.bind_skins([&](int joint) {
        const auto found = by_name.find(level.nodes[joint].name);
        if (found == by_name.end())
            throw Error(fmt::format("the finest level has no joint '{}'", level.nodes[joint].name));
        return std::pair(found->second, glm::dmat4(1));
    });
}

} // namespace smelt::model
