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
    /// Some pixel is neither opaque nor fully transparent.
    bool partial_alpha = false;
    /// Some float is below zero.
    bool negative = false;
};

/// What `pixels` use, added to `use`.
ChannelUse used_channels(PixelView pixels, ChannelUse use = {});

/// Whether a format loses none of the channels in use. One channel holds opaque grey, two hold opaque red and green,
/// and three hold any opaque colour.
bool holds(Format format, ChannelUse use);

bool is_opaque_row(PixelView pixels, int y);

} // namespace smelt::texture
