#pragma once

// Files store the slopes that an artist set, but only a rule for the others.

#include "model/fbx/curve.hpp"

#include <array>

namespace smelt::model::fbx {

/// How a key's cubic segment gets its slopes.
struct TangentRule {
    enum class Kind : std::uint8_t { Given, Automatic, Tcb };

    Kind kind = Kind::Given;
    /// Flat where a neighbour has the same value.
    bool flat_beside_equal = false;
    /// Never beyond a neighbour's value, and flat at both ends.
    bool no_overshoot = false;
    /// Parallel to the line between its neighbours, however far each is.
    bool ignores_spacing = false;
    /// Tension, continuity and bias.
    std::array<float, 3> tcb{};
};

/// Takes keys that hold the file's numbers as slopes, and a rule for each. Leaves true slopes, per tick.
void solve_slopes(std::span<Key> keys, std::span<const TangentRule> rules, double ticks_per_second);

} // namespace smelt::model::fbx
