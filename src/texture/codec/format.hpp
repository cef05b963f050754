#pragma once

#include "texture/codec/pixels.hpp"

#include <span>
#include <string_view>

namespace smelt::texture {

/// A layout of texels that a GPU samples.
enum class Format { Bc1, Bc3, Bc4, Bc5, Bc7, Rgba8 };

struct FormatInfo {
    Format format;
    /// As the setting `format` spells it.
    std::string_view name;
    /// Uncompressed formats have blocks of one texel.
    int block_width;
    int block_height;
    int block_bytes;
    /// 1 for R, 2 for RG, 3 for RGB, 4 for RGBA.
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

/// The bytes of one image, in whole blocks.
std::size_t encoded_size(Format format, int width, int height);

} // namespace smelt::texture
