// The inner loops. Unlike the encoders' kernels they work on one block at a time, since each depends on those before
// it. They do add across lanes, but only integers, whose sum is the same in any order.
#pragma once

#include "texture/codec/rdo/texels.hpp"

#include <span>

namespace smelt::texture::rdo {

/// Lines, with what it takes to find a texel's nearest level on them quickly.
struct Palette {
    Lines lines;
    /// A texel's level is its offset from the start, times `1 << offset_shift`, dotted with `axis` and scaled by
    /// `gain`. Both are in 32768ths.
    Colours axis;
    Plane gain;
    /// Those of the last block that used it.
    Levels last_levels;
    std::int16_t lone_axis;
    std::int16_t lone_gain;

    static constexpr int offset_shift = 5;
};

/// How a decoded block differs from its texels, by channel.
struct Misses {
    std::array<int, 4> squares;
    std::array<int, 4> sums;
};

/// For each texel, the better of the levels next to its own, and roughly what that adds to the weighted error.
struct RunnersUp {
    Plane levels;
    /// In units of `error_unit`.
    Plane extra_errors;

    static constexpr int error_unit = 8;
};

struct Kernels {
    /// The weighted error of each palette, with every texel at its nearest level.
    void (*try_palettes)(const Texels&, const ChannelWeights&, std::span<const Palette* const>, int* errors);
    /// Those levels.
    Levels (*nearest_levels)(const Texels&, const Palette&);
    Misses (*measure)(const Texels&, const Lines&, const Levels&);
    RunnersUp (*runners_up)(const Texels&, const ChannelWeights&, const Lines&, const Levels&);
};

/// With three `channels`, the search takes no notice of alpha.
Kernels kernels_for(InstructionSet set, int channels);

} // namespace smelt::texture::rdo
