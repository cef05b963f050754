#pragma once

// Comparing and rearranging the vertices of subsets.

#include "model/scene.hpp"

#include <algorithm>

namespace smelt::model {

using Indices = std::vector<std::uint32_t>;

constexpr std::uint32_t no_index = UINT32_MAX;

/// Numbers the items of several lists as if they were one.
class Numbering {
public:
    struct Item {
        std::uint32_t list;
        std::uint32_t index;
    };

    /// Throws Error if the total passes 32 bits.
    void add_list(std::size_t size);

    std::uint32_t first_of(std::size_t list) const { return starts_[list]; }
    std::uint32_t total() const { return starts_.back(); }

    Item locate(std::uint32_t number) const {
        const auto list = static_cast<std::uint32_t>(std::ranges::upper_bound(starts_, number) - starts_.begin() - 1);
        return {list, number - starts_[list]};
    }

private:
    Indices starts_{0};
};

/// What tells a list of vertices apart. It borrows the attributes that it is given.
struct VertexKeys {
    struct Column {
        const std::uint8_t* bytes;
        /// A multiple of 4.
        std::size_t item_size;
    };

    std::size_t count = 0;
    std::vector<Column> columns;

    /// An empty attribute is passed over.
    template <typename T>
    VertexKeys& add(const std::vector<T>& items) {
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(items.data());
        if (!items.empty()) columns.push_back({bytes, items.size() / count * sizeof(T)});
        return *this;
    }
};

/// Vertices whose keys have the same bytes are of one class. Classes are numbered as they first appear.
struct Classes {
    /// By vertex, list after list.
    Indices of;
    /// By class: its first vertex.
    Indices firsts;
};

/// The lists must have columns of the same sizes.
Classes classify(std::span<const VertexKeys> lists);

inline Classes classify(const VertexKeys& keys) {
    return classify(std::span(&keys, 1));
}

/// By vertex: a number that is shared by those which every morph target and joint moves alike. Empty if none moves.
Indices motion_classes(const Subset& subset);

/// Makes vertex i a copy of what was vertex `sources[i]`, in every attribute and morph. The indices are left alone.
void gather_vertices(Subset& subset, std::span<const std::uint32_t> sources);

/// Joins vertices that are alike in everything. Weights must have been through `limit_weights`.
void weld(Subset& subset);

/// Drops triangles that have no area in any pose.
void drop_degenerate_triangles(Subset& subset);

/// Gives each vertex 4 or 8 places for weights, of which at most `most` are used: the strongest first, summing to one.
void limit_weights(Subset& subset, int most);

} // namespace smelt::model
