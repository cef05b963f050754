#pragma once

// Normals and tangents are both averages over the corners around a point, in groups that shared edges connect.

#include "model/mesh/vertices.hpp"

namespace smelt::model {

struct Corner {
    /// Which of the subsets, and where in its indices.
    Numbering::Item place;
    /// Its own vertex, then the other two as the triangle winds.
    std::array<std::uint32_t, 3> vertices;
    /// The classes of those other two.
    std::uint32_t next;
    std::uint32_t previous;
};

/// The corners whose vertices are of one class.
class Fan {
public:
    std::vector<Corner> corners;

    /// Puts each corner in a group of its own, then joins the groups of two that share an edge if `may_join` says so.
    void group(const std::function<bool(std::size_t, std::size_t)>& may_join);

    /// The corner that stands for this one's group.
    std::size_t group_of(std::size_t corner);

private:
    Indices leaders_;
    Indices by_previous_;
};

/// Gives a value to each corner of a fan.
template <typename T>
using FanRule = std::function<void(Fan& fan, std::span<T> values)>;

/// Replaces the zeros in one attribute of some subsets, each of which has `keys`, by what `rule` gives. A vertex whose
/// corners get different values is split.
template <typename T>
void fill_from_fans(std::span<Subset* const> subsets, std::span<const VertexKeys> keys,
                    std::vector<T> Subset::* attribute, const FanRule<T>& rule);

} // namespace smelt::model
