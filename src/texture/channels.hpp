#pragma once

#include "texture/codec/format.hpp"

namespace smelt::texture {

/// What an image's pixels really hold, whatever its file declared.
struct ChannelUse {
    /// Some pixel isn't grey.
    bool color = false;
    /// Some pixel has blue above zero.
    bool blue = false;
    /// Some pixel isn't opaque.
    bool alpha = false;
};

ChannelUse used_channels(PixelView pixels);

/// The first of `candidates` that loses none of the channels in use, or else the last. One channel holds opaque grey,
/// two hold opaque red and green, and three hold any opaque colour.
Format choose_format(std::span<const Format> candidates, ChannelUse use);

} // namespace smelt::texture
