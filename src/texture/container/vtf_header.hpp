#pragma once

#include "texture/container/vtf_options.hpp"

#include <array>

namespace smelt::texture::vtf {

constexpr std::string_view signature{"VTF\0", 4};
constexpr int major_version = 7;
constexpr std::int32_t no_format = -1;

/// The first frame of a cube map that lacks the sphere map its version calls for, by VTFLib's convention.
constexpr std::uint16_t no_sphere_map = 0xFFFF;

/// As AXC numbers them.
constexpr std::int16_t deflate_method = 8, zstd_method = 93;

/// Every version starts like this.
struct Header {
    std::array<char, 4> signature{'V', 'T', 'F', '\0'};
    std::uint32_t major = major_version;
    std::uint32_t minor = 0;
    std::uint32_t size = 0;
    std::uint16_t width = 0;
    std::uint16_t height = 0;
    std::uint32_t flags = 0;
    std::uint16_t frames = 1;
    std::uint16_t first_frame = 0;
    std::uint32_t padding = 0;
    std::array<float, 3> reflectivity{};
    std::uint32_t more_padding = 0;
    float bump_scale = 1;
    std::int32_t format = 0;
};

/// What follows isn't aligned. Before 7.2 it ends within `depth`, and before 7.3 there are no resources.
struct [[gnu::packed]] HeaderTail {
    std::uint8_t levels = 1;
    std::int32_t thumbnail_format = no_format;
    std::uint8_t thumbnail_width = 0;
    std::uint8_t thumbnail_height = 0;
    std::uint16_t depth = 0;
    std::uint8_t padding = 0;
    std::uint16_t more_padding = 0;
    std::uint32_t resources = 0;
    std::uint64_t last_padding = 0;
};

constexpr std::size_t short_header_size = 64, header_size = 80;
static_assert(sizeof(Header) + sizeof(HeaderTail) == header_size);

/// The engine's own limit.
constexpr std::size_t max_resources = 32;

struct Entry {
    static constexpr std::uint32_t tag_mask = 0xFFFFFF, inline_flag = 0x2000000;

    std::uint32_t tag_and_flags = 0;
    /// An offset, unless the resource is inline.
    std::uint32_t value = 0;

    VtfResource::Tag tag() const { return static_cast<VtfResource::Tag>(tag_and_flags & tag_mask); }
    bool is_inline() const { return tag_and_flags & inline_flag; }
};

} // namespace smelt::texture::vtf
