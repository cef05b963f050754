#pragma once

#include "model/skeleton.hpp"

namespace smelt::model {

/// Bakes the meshes that hang from one joint, from one authored level of detail or from nothing into one new mesh, with
/// a subset for each material. Skinned, morphed and `is_collision` nodes are left alone. A node that held nothing but
/// its mesh is removed, and `joints` follows. The old meshes stay, used or not.
void merge_static_nodes(Scene& scene, NodeJoints& joints, const std::vector<bool>& is_collision);

/// Keeps the items that are marked, and returns each one's new index, or `none`.
template <typename T>
std::vector<int> keep_marked(std::vector<T>& items, const std::vector<bool>& marked) {
    std::vector<T> kept;
    std::vector<int> places(items.size(), none);
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (!marked[i]) continue;
        places[i] = static_cast<int>(kept.size());
        kept.push_back(std::move(items[i]));
    }
    items = std::move(kept);
    return places;
}

} // namespace smelt::model
