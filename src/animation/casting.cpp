#include "animation/take.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <unordered_map>

namespace smelt::animation {
namespace {

using model::Scene;
using model::Track;

constexpr int ambiguous = -2;

/// Exporters differ in what they make of spaces and namespaces.
std::string loose_name(std::string_view name) {
    std::string loose = fold_case(name.substr(name.find_last_of(":|") + 1));
    std::erase_if(loose, [](char c) { return std::string_view(" _-.").find(c) != std::string_view::npos; });
    return loose;
}

/// By joint: its node, or `none`.
std::vector<int> match_names(const Scene& scene, const model::Skeleton& skeleton, const std::string& prefix) {
    std::unordered_map<std::string, int> unmatched_nodes;
    for (int node = 0; node < std::ssize(scene.nodes); ++node) unmatched_nodes[prefix + scene.nodes[node].name] = node;
    std::vector<int> nodes(skeleton.joints.size(), none);
    std::unordered_map<std::string, int> loose_joints, loose_nodes;
    const auto offer = [](auto& candidates, const std::string& name, int index) {
        const auto [entry, is_new] = candidates.try_emplace(loose_name(name), index);
        if (!is_new) entry->second = ambiguous;
    };
    for (int joint = 0; joint < std::ssize(nodes); ++joint) {
        const auto exact = unmatched_nodes.extract(skeleton.joints[joint].name);
        if (exact) nodes[joint] = exact.mapped();
        // A prefix is there to tell apart names that are otherwise the same.
        if (!exact && prefix.empty()) offer(loose_joints, skeleton.joints[joint].name, joint);
    }
    for (const auto& [name, node] : unmatched_nodes) offer(loose_nodes, name, node);
    for (const auto& [name, joint] : loose_joints) {
        const auto node = loose_nodes.find(name);
        if (joint != ambiguous && node != loose_nodes.end() && node->second != ambiguous) nodes[joint] = node->second;
    }
    return nodes;
}

bool is_above(const Scene& scene, int ancestor, int node) {
    while (node > ancestor) node = scene.nodes[node].parent;
    return node == ancestor;
}

} // namespace

Casting::Casting(const Scene& scene, const model::Skeleton& skeleton, const std::string& prefix)
    : scene_(scene), prefix_(prefix), bare_{.joints = skeleton.joints}, used_(scene.nodes.size()),
      kept_(scene.nodes.size(), none) {
    const std::vector<int> nodes = match_names(scene, skeleton, prefix);
    for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
        Take::Source& source = bare_.sources.emplace_back(nodes[joint]);
        const int parent = skeleton.joints[joint].parent;
        if (source.node == none) continue;
        if (parent != none) {
            const bool spans_others = nodes[parent] != none && is_above(scene, nodes[parent], source.node);
            source.top = spans_others ? nodes[parent] : scene.nodes[source.node].parent;
        }
        for (int node = source.node; node != source.top; node = scene.nodes[node].parent) used_[node] = true;
    }

    std::vector<bool> keeps = used_;
    for (int i = static_cast<int>(keeps.size()); i-- > 0;) {
        const model::Node& node = scene.nodes[i];
        if (node.mesh != none && !scene.meshes[node.mesh].targets.empty()) keeps[i] = true;
        if (keeps[i] && node.parent != none) keeps[node.parent] = true;
        // A part's node that a composite replaced is posed by the composite.
        if (skeleton.aliases.contains(prefix + node.name)) used_[i] = true;
    }
    const auto position_of = [&](int node) { return node == none ? none : kept_[node]; };
    for (std::size_t i = 0; i < keeps.size(); ++i) {
        if (!keeps[i]) continue;
        const model::Node& node = scene.nodes[i];
        kept_[i] = static_cast<int>(bare_.scene.nodes.size());
        model::Node& bare = bare_.scene.nodes.emplace_back(node.name, position_of(node.parent), node.local);
        if (node.mesh == none || scene.meshes[node.mesh].targets.empty()) continue;
        bare.mesh = static_cast<int>(bare_.scene.meshes.size());
        bare_.scene.meshes.push_back({.targets = scene.meshes[node.mesh].targets});
    }
    for (Take::Source& source : bare_.sources) source = {position_of(source.node), position_of(source.top)};
}

std::vector<std::string> Casting::missing_joints(const model::Clip& clip) const {
    std::map<int, std::string> by_node;
    for (const Track& track : clip.tracks) {
        if (track.path != Track::Path::Weights && !used_[track.node])
            by_node[track.node] = prefix_ + scene_.nodes[track.node].name;
    }
    std::vector<std::string> names;
    names.reserve(by_node.size());
    for (auto& entry : by_node) names.push_back(std::move(entry.second));
    return names;
}

Take Casting::take(const model::Clip& clip) const {
    Take take = bare_;
    model::Clip& copy = take.scene.clips.emplace_back(model::Clip{.duration = clip.duration, .rate = clip.rate});
    for (const Track& track : clip.tracks) {
        if (kept_[track.node] != none) copy.tracks.emplace_back(track).node = kept_[track.node];
    }
    return take;
}

} // namespace smelt::animation
