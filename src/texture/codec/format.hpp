#pragma once

#include "texture/codec/pixels.hpp"

#include <span>
#include <string_view>

namespace smelt::texture {

/// A layout of texels that a GPU samples.
enum class Format {
    // clang-format off
    Bc1, Bc1a, Bc2, Bc3, Bc4, Bc4s, Bc5, Bc5s, Bc6h, Bc7,
    Etc2, Etc2a, EacR, EacRg,
    Astc4x4, Astc5x4, Astc5x5, Astc6x5, Astc6x6, Astc8x5, Astc8x6, Astc8x8,
    Astc10x5, Astc10x6, Astc10x8, Astc10x10, Astc12x10, Astc12x12,
    R8, Rg8, Rgba8, Bgra8, L8, La8, R16, Rg16, Rgba16, R16f, Rg16f, Rgba16f, Rgb9e5,
    // clang-format on
};

/// Formats that GPUs support together. All of them sample the plain, uncompressed ones.
enum class Family { Plain, Bc, Etc2, Astc };

struct FormatInfo {
    Format format;
    /// As the setting `format` spells it.
    std::string_view name;
    Family family;
    /// Uncompressed formats have blocks of one texel.
    int block_width;
    int block_height;
    int block_bytes;
    /// What a shader gets: 1 for R, 2 for RG, 3 for RGB, 4 for RGBA.
    int channels;
    /// Of the pixels that `encode` takes and `decode` gives.
    Depth depth;
    /// Whether GPUs offer a variant that converts from sRGB when sampled.
    bool has_srgb;
};

std::span<const FormatInfo> all_formats();
const FormatInfo& info(Format format);

/// Null if no format has that name.
const FormatInfo* find_format(std::string_view name);

/// It samples as -1 to 1. Pixels on their way in and out still run from 0 to 1, which stands for that range.
constexpr bool is_signed(Format format) {
    return format == Format::Bc4s || format == Format::Bc5s;
}

/// It stores one value for red, green and blue.
constexpr bool is_luminance(Format format) {
    return format == Format::L8 || format == Format::La8;
}

/// Whether `EncodeOptions::rdo` has an effect on it.
constexpr bool has_rdo(Format format) {
    return format == Format::Bc1 || format == Format::Bc7;
}

/// The bytes of one image, in whole blocks.
std::size_t encoded_size(Format format, int width, int height);

} // namespace smelt::texture
