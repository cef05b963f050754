#pragma once

#include "texture/codec/encode.hpp"
#include "texture/codec/rdo/block.hpp"

namespace smelt::texture::rdo {

/// How much a squared error counts in each channel.
using ChannelWeights = std::array<std::int16_t, 4>;

ChannelWeights channel_weights(Weights weights);

/// What a block should look like.
struct Texels {
    Colours colours;
    /// All ones for texels inside the image. The others repeat its edge.
    Plane inside;
};

/// Blocks are numbered row by row.
Texels load_texels(PixelView pixels, std::size_t block);

} // namespace smelt::texture::rdo
