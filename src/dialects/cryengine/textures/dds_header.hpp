#pragma once

// A DDS header with the meanings that CRYENGINE gives to its reserved fields.

#include "texture/container/dds_formats.hpp"

namespace smelt::cryengine {

namespace dds_flag {

constexpr std::uint32_t cubemap = 0x1, volume = 0x2, decal = 0x4, greyscale = 0x8, never_reduced = 0x10,
                        single_file = 0x40, attached_alpha = 0x400, srgb = 0x800, renormalized = 0x10000,
                        split = 0x200000;

} // namespace dds_flag

namespace dds_tag {

constexpr std::string_view magic = "DDS ", trailer = "CExt", average_color = "AvgC", attached_alpha = "AttC",
                           end = "CEnd";

} // namespace dds_tag

/// What follows the magic.
struct DdsHeader {
    /// Caps, height, width and pixel format.
    static constexpr std::uint32_t required_fields = 0x1007, has_mip_count = 0x20000;
    static constexpr std::uint32_t caps_complex = 0x8, caps_texture = 0x1000, caps_mipmap = 0x400000;
    static constexpr std::uint32_t caps2_cube = 0x200, caps2_all_faces = 0xfc00;
    static constexpr std::uint32_t crytek_mark = texture::four_cc("FYRC");

    std::uint32_t size = sizeof(DdsHeader);
    std::uint32_t fields = required_fields;
    std::uint32_t height = 0;
    std::uint32_t width = 0;
    std::uint32_t pitch = 0;
    std::uint32_t depth = 0;
    /// Zero for a single level.
    std::uint32_t mip_count = 0;
    std::uint32_t unused = 0;
    std::uint32_t flags = 0;
    float brightness = 0;
    std::array<float, 4> min_color{};
    std::array<float, 4> max_color{1, 1, 1, 1};
    texture::DdsPixelFormat pixel_format;
    std::uint32_t caps = caps_texture;
    std::uint32_t caps2 = 0;
    /// How many of the smallest levels stay with the header of a split file.
    std::uint8_t persistent_mips = 0;
    std::uint8_t tile_mode = 0;
    std::uint8_t block_width = 0;
    std::uint8_t block_height = 0;
    std::uint32_t unused_too = 0;
    std::uint32_t mark = crytek_mark;
};

static_assert(sizeof(DdsHeader) == 124);

using texture::Dx10Header;

/// The fewest levels that stay with the header of a split file.
constexpr int least_persistent_mips = 3;

} // namespace smelt::cryengine
