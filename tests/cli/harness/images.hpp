#pragma once

#include "base/bytes.hpp"

#include <array>

namespace smelt::test {

using Rgba = std::array<std::uint8_t, 4>;

Bytes png_of(int width, int height, const std::function<Rgba(int x, int y)>& pixel);
Bytes flat_png(Rgba color, int width = 8, int height = 8);

/// Opaque and busy; each seed gives other pixels.
Bytes noise_png(int seed, int side = 16);

/// One level of a DDS file as Mesa decodes it, row by row.
std::vector<Rgba> decode_dds(ByteView file, int level = 0);

} // namespace smelt::test
