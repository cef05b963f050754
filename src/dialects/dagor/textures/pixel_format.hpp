#pragma once

#include "runtime/src/dagor_texture.hpp"
#include "texture/codec/encode.hpp"
#include "texture/image.hpp"

#include <array>

namespace smelt::dagor {

/// What a value of `fmt` stands for.
struct PixelFormat {
    std::string_view key;
    /// The name of its runtime::D3dFormat.
    const char* stored_as;
    texture::Format texels;
    /// Its alpha is 255, whatever the swizzle says.
    bool is_opaque = false;
    /// For 16-bit texels, which are cut from `texels`: the bits of blue, green, red and alpha, from the lowest.
    std::array<int, 4> bits{};

    const runtime::D3dFormat& d3d() const;
    bool has_blocks() const { return info(texels).block_width > 1; }
    /// The others hold linear values.
    bool keeps_gamma() const { return d3d().srgb_dxgi != 0; }
};

std::span<const PixelFormat> pixel_formats();

/// `fmt` is in lower case, and may offer two, of which the second is for alpha: "dxt1|dxt5".
const PixelFormat& choose_format(std::string_view fmt, bool uses_alpha);

/// Grey is taken from red.
void encode_level(const texture::Image& image, const PixelFormat& format, const texture::EncodeOptions& options,
                  std::span<std::uint8_t> out);

} // namespace smelt::dagor
