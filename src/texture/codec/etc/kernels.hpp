#pragma once

#include "texture/codec/etc/tables.hpp"
#include "texture/codec/kernels/kernels.hpp"

#include <span>

namespace smelt::texture {

/// How hard to search the planar mode.
struct PlanarEffort {
    /// How many codes around its ideal value each of the three corners tries, in every combination.
    int codes;
};

/// How hard to search the individual and differential modes. A *shape* is a table with an unquantised base colour.
struct HalvesEffort {
    static constexpr int most_shapes = 4;
    static constexpr int most_nudges = 3;

    /// The tables to try, in rising order, counted from the first whose large modifier reaches all of a half's texels.
    std::span<const int> tables;
    /// Where the base starts: this many large modifiers brighter than the mean.
    std::span<const float> seeds;
    /// Whether to seek shapes that gain by being clamped at 0 or 255, in place of those from `seeds`.
    bool clamped = false;
    /// How many of the best shapes are quantised.
    int shapes;
    /// The fractions of a step to add to all channels of a base before rounding it.
    std::span<const float> nudges;
};

/// How hard to search the T and H modes.
struct PaintEffort {
    /// How many ways to try of first dividing the texels in two, from 1 to 3.
    int splits;
    /// Rounds of solving for the colours and choosing indices, from each start.
    int rounds;
    /// Rounds of trying the winner's neighbours.
    int polishes;
};

/// How hard to search for an EAC block.
struct EacEffort {
    std::span<const int> tables;
    /// Factors of the multiplier that just spans the texels.
    std::span<const float> stretches;
    /// Rounds of trying neighbours: for each table's best, and for the winner.
    int table_polishes;
    int polishes;
};

/// Each writes one 8-byte block, and its error, for each block of a batch. Errors of the three colour kernels compare
/// with each other.
struct EtcKernels {
    void (*planar)(const Batch&, Weights, const PlanarEffort&, Encoded&);
    void (*halves)(const Batch&, Weights, const HalvesEffort&, Encoded&);
    void (*paints)(const Batch&, Weights, const PaintEffort&, Encoded&);
    /// Reads a texel's top byte as alpha, or its low half as a 16-bit channel.
    void (*eac)(const Batch&, EacKind, const EacEffort&, Encoded&);
};

const EtcKernels& etc_kernels(InstructionSet set);

} // namespace smelt::texture
