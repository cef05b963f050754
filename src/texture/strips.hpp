#pragma once

// Codecs take and give pixels at their format's own depth. Going through them a strip at a time spares a large image
// a second copy of itself.

#include "base/bytes.hpp"
#include "texture/codec/encode.hpp"
#include "texture/image.hpp"

namespace smelt::texture {

/// `encode` for pixels of any depth.
void encode_in_strips(PixelView pixels, Format format, const EncodeOptions& options, std::span<std::uint8_t> out);

/// Calls `visit` with each strip of a decoded image, and the row that it starts at.
void decode_in_strips(ByteView blocks, Format format, Extent extent, const std::function<void(int, PixelView)>& visit);

/// `count` rows of `pixels`, from `top` down.
PixelView rows_of(PixelView pixels, int top, int count);

} // namespace smelt::texture
