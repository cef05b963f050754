#pragma once

#include "texture/codec/encode.hpp"

#include <array>
#include <span>

namespace smelt::texture {

/// The p-bit: an extra lowest bit that all channels of an end share.
enum class Parity {
    None,
    PerEnd,
    /// One for both ends.
    Shared,
    /// Held at 1, the only way for a channel that isn't being fitted to be 255.
    Odd,
};

/// Where the decoder puts the levels between the ends.
enum class Spacing { Even, SixtyFourths };

/// How a format stores a line through colour space: two ends, and for each texel one of a few levels along it.
struct LineFormat {
    int levels;
    /// Of each channel of an end, without the p-bit.
    std::array<int, 4> bits;
    Parity parity = Parity::None;
    Spacing spacing = Spacing::Even;
    /// The greatest value that an end may have.
    int top = 255;
};

/// Where a fit first puts the ends: how far inside the outermost texels, in steps between levels.
struct Seed {
    float low_inset;
    float high_inset;
};

/// The outermost texels are best served a little beyond the ends. Leaving a level unused at one end gives the quantised
/// ends further chances to fall well.
inline constexpr std::array<Seed, 3> usual_seeds{{{0.15F, 0.15F}, {-1, 0}, {0, -1}}};

/// The usual seeds and more unusual ones, those that gain most first.
inline constexpr std::array<Seed, 12> varied_seeds{{{-1, 0},
                                                    {0, -1},
                                                    {0.15F, 0.15F},
                                                    {-1, -1},
                                                    {0.6F, 0.6F},
                                                    {0.7F, 0},
                                                    {0, 0.7F},
                                                    {-0.5F, -0.5F},
                                                    {-1, 0.5F},
                                                    {0.5F, -1},
                                                    {-2, 0},
                                                    {0, -2}}};

/// How hard a fit tries. Given the same `seeds`, more of anything else never gives more error.
struct Effort {
    /// The fit starts from the best of these, by an estimate that costs half as much as measuring.
    std::span<const Seed> seeds;
    /// More seeds, each measured exactly.
    std::span<const Seed> trials;
    /// Rounds of moving the ends to their storable neighbours.
    int nudges = 0;
    /// How many of BC7's most promising partitions or rotations are compared.
    int shortlist = 1;
    Weights weights = Weights::Uniform;

    constexpr bool searches() const { return !trials.empty() || nudges > 0; }
};

} // namespace smelt::texture
