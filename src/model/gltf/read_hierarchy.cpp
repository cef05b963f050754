#include "base/text.hpp"
#include "model/gltf/reading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace smelt::model::gltf {
namespace {

/// The file's nodes, followed by the LOD groups that it implies.
struct Link {
    int parent = none;
    std::optional<Detail> detail;
};

std::vector<Link> link_children(const Document& document) {
    std::vector<Link> links(document.model.nodes.size());
    for (int node = 0; node < std::ssize(links); ++node) {
        for (const int child : document.model.nodes[node].children) {
            if (links[child].parent != none && links[child].parent != node) {
                document.root["nodes"].item(child).fail("has two parents, or is in a cycle");
            }
            links[child].parent = node;
        }
    }
    return links;
}

void link_noted_levels(const Field& notes, Link& link, std::size_t node_count) {
    if (notes["parent"]) link.parent = notes["parent"].index(node_count);
    if (const Field detail = notes["detail"]) {
        link.detail = Detail{static_cast<int>(detail["level"].whole()), static_cast<float>(detail["nearest"].number()),
                             static_cast<float>(detail["farthest"].number())};
    }
}

/// MSFT_lod lists the nodes that stand in for one. Here they all become children of a new group.
void link_lod_group(std::vector<Link>& links, int finest, const Field& coarser, std::size_t node_count) {
    if (coarser.size() == 0 || links[finest].detail) return;
    const auto group = static_cast<int>(links.size());
    links.push_back({.parent = links[finest].parent});
    links[finest] = {group, Detail{}};
    int level = 0;
    for (const Field& id : coarser.items()) {
        // A level that another group has taken, or that is drawn anyway, stays where it is.
        if (Link& link = links[id.index(node_count)]; link.parent == none) link = {group, Detail{.level = ++level}};
    }
}

/// Parents first.
std::vector<int> order_of(const std::vector<Link>& links, const Field& nodes) {
    enum class State { Waiting, Climbing, Ordered };
    std::vector<State> states(links.size());
    std::vector<int> order;
    for (int start = 0; start < std::ssize(links); ++start) {
        const auto first = std::ssize(order);
        for (int node = start; node != none && states[node] != State::Ordered; node = links[node].parent) {
            if (states[node] == State::Climbing) nodes.item(start).fail("is in a cycle, or hangs from one");
            states[node] = State::Climbing;
            order.push_back(node);
        }
        std::reverse(order.begin() + first, order.end());
        for (const int node : std::span(order).subspan(first)) states[node] = State::Ordered;
    }
    return order;
}

/// By node: whether its tree is in the default scene, or holds a joint of a skin that is.
std::vector<bool> choose_nodes(const Document& document, const std::vector<Link>& links,
                               const std::vector<int>& order) {
    const tinygltf::Model& model = document.model;
    const int shown = std::max(model.defaultScene, 0);
    std::vector<bool> chosen(links.size(), true);
    if (document.is_from_smelt || model.scenes.empty() || model.scenes[shown].nodes.empty()) return chosen;

    std::vector<int> roots(links.size());
    std::vector<std::vector<int>> skins_below(links.size());
    for (const int node : order) {
        roots[node] = links[node].parent == none ? node : roots[links[node].parent];
        if (node < std::ssize(model.nodes) && model.nodes[node].skin != none) {
            skins_below[roots[node]].push_back(model.nodes[node].skin);
        }
    }
    std::vector<bool> trees(links.size()), skins(model.skins.size());
    for (std::vector<int> wanted = model.scenes[shown].nodes; !wanted.empty();) {
        const int root = roots[wanted.back()];
        wanted.pop_back();
        trees[root] = true;
        for (const int skin : std::exchange(skins_below[root], {})) {
            if (!skins[skin]) std::ranges::copy(model.skins[skin].joints, std::back_inserter(wanted));
            skins[skin] = true;
        }
    }
    for (const int node : order) chosen[node] = trees[roots[node]];
    return chosen;
}

} // namespace

Hierarchy read_hierarchy(const Input& input) {
    const Document& document = input.document;
    const Field nodes = document.root["nodes"];
    const auto count = static_cast<int>(nodes.size());
    std::vector<Link> links = link_children(document);
    for (int node = 0; node < count; ++node) {
        link_noted_levels(document.notes(nodes.item(node)), links[node], count);
        link_lod_group(links, node, nodes.item(node)["extensions/MSFT_lod/ids"], count);
    }
    const std::vector<int> order = order_of(links, nodes);
    const std::vector<bool> chosen = choose_nodes(document, links, order);
    if (const auto left_out = std::count(chosen.begin(), chosen.begin() + count, false)) {
        input.host.warn(fmt::format("left out {} outside the default scene", count_of(left_out, "node")));
    }

    Hierarchy hierarchy{.placed = std::vector(links.size(), none)};
    for (const int node : order) {
        if (!chosen[node]) continue;
        const int parent = links[node].parent == none ? none : hierarchy.placed[links[node].parent];
        const bool is_filler = document.notes(nodes.item(node))["filler"].flag();
        hierarchy.placed[node] = is_filler ? parent : static_cast<int>(hierarchy.placements.size());
        if (!is_filler) hierarchy.placements.push_back({node < count ? node : none, parent, links[node].detail});
    }
    hierarchy.placed.resize(count);
    return hierarchy;
}

} // namespace smelt::model::gltf
