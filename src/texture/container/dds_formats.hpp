#pragma once

// The two ways in which a DDS file names its format: a DXGI number, or the legacy header's pixel format.

#include "texture/container/foreign_texels.hpp"

namespace smelt::texture {

constexpr std::uint32_t four_cc(std::string_view code) {
    return code[0] | code[1] << 8 | code[2] << 16 | code[3] << 24;
}

struct DdsPixelFormat {
    static constexpr std::uint32_t has_alpha = 0x1, only_alpha = 0x2, has_code = 0x4, rgb = 0x40, luminance = 0x20000,
                                   signed_bump = 0x80000;

    std::uint32_t size = sizeof(DdsPixelFormat);
    std::uint32_t flags = 0;
    /// Four letters, or a D3DFORMAT number.
    std::uint32_t code = 0;
    std::uint32_t bit_count = 0;
    std::array<std::uint32_t, 4> masks{};

    bool operator==(const DdsPixelFormat&) const = default;
};

/// Follows the legacy header if its pixel format has this code.
struct Dx10Header {
    static constexpr std::uint32_t code = four_cc("DX10");
    static constexpr std::uint32_t texture_2d = 3, texture_3d = 4, flag_cube = 0x4, alpha_mode_mask = 0x7;

    std::uint32_t dxgi_format = 0;
    std::uint32_t dimension = texture_2d;
    std::uint32_t flags = 0;
    /// For a cube, Microsoft counts cubes and CRYENGINE faces.
    std::uint32_t array_size = 1;
    std::uint32_t alpha_mode = 0;
};

static_assert(sizeof(Dx10Header) == 20);

/// Nothing for ETC2 and ASTC. Luminance gets the number of the red or red-green format with the same bytes.
std::optional<std::uint32_t> dxgi_number(Format format, Colorspace colorspace);

std::optional<DdsPixelFormat> legacy_pixel_format(Format format);

/// These set the format, and the colour space and alpha mode where it implies them. They throw Error if Smelt has
/// nothing like it.
void set_dxgi_format(StoredLayout& stored, std::uint32_t number);
void set_legacy_format(StoredLayout& stored, const DdsPixelFormat& pixels);

} // namespace smelt::texture
