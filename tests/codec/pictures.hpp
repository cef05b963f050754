#pragma once

#include "base/bytes.hpp"
#include "texture/codec/encode.hpp"

#include <array>
#include <ostream>

namespace smelt::texture {

inline void PrintTo(Format format, std::ostream* out) {
    *out << info(format).name;
}

} // namespace smelt::texture

namespace smelt::test {

using Rgba = std::array<int, 4>;

struct Picture {
    int width;
    int height;
    Bytes pixels;
};

Picture paint(int width, int height, const std::function<Rgba(int x, int y)>& colour_at);

Bytes random_bytes(std::size_t count);

Picture noise(int width, int height);

/// Grainy gradients under hard-edged discs, with alpha that ranges from 0 to 255.
Picture artwork(int width, int height);

/// Every kind of block, shuffled: solid, nearly flat, two-coloured, extreme and noisy, opaque or not.
Picture patchwork(int width, int height);

Picture made_opaque(Picture picture);

Bytes encoded(const Picture& picture, texture::Format format, const texture::EncodeOptions& options = {});

/// Through our own decoder.
Bytes round_trip(const Picture& picture, texture::Format format, texture::Quality quality = texture::Quality::Normal);

int largest_difference(ByteView a, ByteView b, int channels = 4);

inline constexpr std::array block_formats{texture::Format::Bc1, texture::Format::Bc1a, texture::Format::Bc2,
                                          texture::Format::Bc3, texture::Format::Bc4,  texture::Format::Bc4s,
                                          texture::Format::Bc5, texture::Format::Bc5s, texture::Format::Bc7};
inline constexpr std::array qualities{texture::Quality::Fast, texture::Quality::Normal, texture::Quality::Best};

} // namespace smelt::test
