#pragma once

// Textures as a screen can show them: 8-bit RGBA with straight alpha, and floats as sRGB.

#include "base/bytes.hpp"
#include "base/options.hpp"

namespace smelt::front {

/// A PNG of the first slice, at most `side` on a side. It decodes only the mip that it needs.
Bytes make_thumbnail(ByteView texture, int side);

/// The width and the height as 32-bit integers, then the rows.
Bytes raw_picture(ByteView texture, int level, int slice);

/// The settings that give the very pixels that were encoded into `product`.
Settings without_compression(Settings settings, ByteView product);

/// The settings that leave a source's top level as it is.
Settings as_it_is(std::span<const Option> options, ByteView product);

} // namespace smelt::front
