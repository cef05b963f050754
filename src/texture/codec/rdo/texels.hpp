#pragma once

#include "texture/codec/encode.hpp"
#include "texture/codec/rdo/block.hpp"

namespace smelt::texture::rdo {

/// How much a squared error counts in each channel, in 16ths.
using ChannelWeights = std::array<std::int16_t, 4>;

ChannelWeights channel_weights(Weights weights);

inline int weighted_sum(const std::array<int, 4>& values, const ChannelWeights& weights) {
    return values[0] * weights[0] + values[1] * weights[1] + values[2] * weights[2] + values[3] * weights[3];
}

/// What a block should look like.
struct Texels {
    Colours colours;
    /// All ones for texels inside the image. The others repeat its edge.
    Plane inside;

    bool operator==(const Texels&) const = default;
};

/// An image as a format sees it: BC1 takes every texel as opaque.
struct Source {
    PixelView pixels;
    Format format;

    /// Blocks are numbered row by row.
    Texels texels(std::size_t block) const;
};

/// What a block is like. Variances are summed over the channels.
struct Character {
    std::array<int, 4> sums;
    float variance;
    /// The part of the variance that hides errors: a steady slope hides few.
    float roughness;
};

Character character_of(const Texels& texels);

} // namespace smelt::texture::rdo
