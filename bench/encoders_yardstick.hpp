#pragma once

#include "texture/codec/pixels.hpp"

#include <span>

namespace smelt::bench {

/// BC1 by stb_dxt in its normal mode. The sides are multiples of 4.
void encode_with_stb_dxt(texture::PixelView pixels, std::span<std::uint8_t> out);

} // namespace smelt::bench
