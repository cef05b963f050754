// MSFT_lod says how much of the screen each level should cover. A scene has distances from the group instead.

#include "model/gltf/reading.hpp"
#include "model/pose.hpp"

#include <algorithm>
#include <set>

namespace smelt::model::gltf {
namespace {

/// Where the file gives no coverage, the finest level ends at this many radii, and each other at twice the last.
constexpr double first_distance = 8;

/// By group: its nodes, from the finest.
using Groups = std::map<int, std::vector<int>>;

Groups implied_groups(const Hierarchy& hierarchy, const Scene& scene) {
    Groups groups;
    for (int i = 0; i < std::ssize(hierarchy.placements); ++i) {
        const int parent = hierarchy.placements[i].parent;
        if (parent != none && hierarchy.placements[parent].source == none) groups[parent].push_back(i);
    }
    for (auto& group : groups) {
        std::ranges::sort(group.second, {}, [&](int node) { return scene.nodes[node].detail->level; });
    }
    return groups;
}

/// Each group takes over its finest level's translation, unless a clip would then apply that twice.
void centre_groups(const Groups& groups, Scene& scene) {
    std::set<int> moved;
    for (const Clip& clip : scene.clips) {
        for (const Track& track : clip.tracks) {
            if (track.path == Track::Path::Translation) moved.insert(scene.nodes[track.node].parent);
        }
    }
    for (const auto& [group, levels] : groups) {
        if (moved.contains(group)) continue;
        const Vec3 centre = scene.nodes[group].local.translation = scene.nodes[levels.front()].local.translation;
        for (const int level : levels) {
            Vec3& translation = scene.nodes[level].local.translation;
            translation = to_floats(to_vector(translation) - to_vector(centre));
        }
    }
}

/// By node: of a sphere around it that holds every mesh below it.
std::vector<double> radii_of(const Scene& scene) {
    std::vector<double> of_meshes(scene.meshes.size()), radii(scene.nodes.size());
    for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
        for (const Subset& subset : scene.meshes[i].subsets) {
            for (const Vec3& p : subset.positions) of_meshes[i] = std::max(of_meshes[i], glm::length(to_vector(p)));
        }
    }
    const std::vector<glm::dmat4> worlds = world_matrices(scene, rest_pose(scene));
    for (std::size_t i = scene.nodes.size(); i-- > 0;) {
        const Node& node = scene.nodes[i];
        for (int axis = 0; axis < 3 && node.mesh != none; ++axis) {
            radii[i] = std::max(radii[i], of_meshes[node.mesh] * glm::length(worlds[i][axis]));
        }
        if (node.parent == none || radii[i] == 0) continue;
        radii[node.parent] =
            std::max(radii[node.parent], radii[i] + glm::distance(worlds[i][3], worlds[node.parent][3]));
    }
    return radii;
}

} // namespace

void read_lod_ranges(const Input& input, const Hierarchy& hierarchy, Scene& scene) {
    const Groups groups = implied_groups(hierarchy, scene);
    if (groups.empty()) return;
    centre_groups(groups, scene);
    const std::vector<double> radii = radii_of(scene);
    for (const auto& [group, levels] : groups) {
        const Field finest = input.document.root["nodes"].item(hierarchy.placements[levels.front()].source);
        const double radius = radii[levels.front()];
        double nearest = 0;
        for (const int node : levels) {
            Detail& detail = *scene.nodes[node].detail;
            // In a view of 90 degrees, a sphere covers about (radius / distance)^2 of the screen.
            const double coverage = finest["extras/MSFT_screencoverage"].item(detail.level).number();
            const double usual = node == levels.back() ? 0 : std::max(first_distance * radius, 2 * nearest);
            detail.nearest = static_cast<float>(nearest);
            nearest = coverage > 0 ? std::max(nearest, radius / std::sqrt(coverage)) : usual;
            detail.farthest = static_cast<float>(nearest);
        }
        scene.nodes[levels.front()].properties.erase("MSFT_screencoverage");
    }
}

} // namespace smelt::model::gltf
