#pragma once

#include "texture/codec/format.hpp"
#include "texture/container/dds_formats.hpp"

namespace smelt::cryengine {

/// What becomes of an image's alpha in a format.
enum class AlphaUse {
    Dropped,
    Stored,
    /// Stored, and the colour of invisible texels doesn't matter.
    Opacity,
    /// It goes into an image of its own.
    Attached,
    /// It is all that is stored.
    Alone,
};

/// A value of `pixelformat`.
struct PixelFormat {
    std::string_view name;
    /// The codec that gives its bytes.
    texture::Format texels;
    AlphaUse alpha;
    /// Its number in a DX10 header, or zero. The sRGB variant of a block format has the next one.
    std::uint32_t dxgi = 0;
    /// How it is named without a DX10 header; no flags if it can't be.
    texture::DdsPixelFormat legacy;

    bool needs_dx10() const { return legacy.flags == 0; }
    bool has_blocks() const { return info(texels).block_width > 1; }
    bool can_be_srgb() const { return info(texels).has_srgb; }
};

/// In any letter case. Throws Error for an unknown name.
const PixelFormat& pixel_format(std::string_view name);

/// The format that a DDS header names, by one or the other. Null if it is none of ours.
const PixelFormat* find_pixel_format(std::uint32_t dxgi);
const PixelFormat* find_pixel_format(const texture::DdsPixelFormat& legacy);

/// The format of similar quality that suits an image with or without alpha.
const PixelFormat& adjust_to_alpha(const PixelFormat& requested, bool has_alpha);

} // namespace smelt::cryengine
