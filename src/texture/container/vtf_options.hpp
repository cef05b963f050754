#pragma once

#include "texture/container/compression.hpp"

namespace smelt::texture {

/// What a VTF file holds beside its images, from version 7.3.
struct VtfResource {
    /// Three bytes, the first of them lowest.
    enum class Tag : std::uint32_t {
        Thumbnail = 0x01,
        Sheet = 0x10,
        Hotspots = 0x2B,
        Image = 0x30,
        Checksum = 'C' | 'R' << 8 | 'C' << 16,
        Compression = 'A' | 'X' << 8 | 'C' << 16,
    };

    Tag tag{};
    Bytes data;
    /// Its four bytes stand in the header itself.
    bool is_inline = false;
};

/// The first version with resources, with the later numbering of formats and flags, and with compression.
constexpr int vtf_with_resources = 3, vtf_renumbered = 5, vtf_strata = 6;

struct VtfOptions {
    /// The minor version: 4 is 7.4.
    int version = 4;
    /// The name of a `VtfFormat` that works in the layout's format; empty for the one that is that format.
    std::string_view format;
    /// Besides those that follow from the layout and the metadata.
    std::uint32_t flags = 0;
    /// Whether an sRGB layout sets that flag.
    bool marks_srgb = true;
    int first_frame = 0;
    float bump_scale = 1;
    bool thumbnail = true;
    /// Whether a cube map before 7.5 gets a blank seventh face. Valve's games expect one, and some tools don't.
    bool sphere_map = false;
    /// Only 7.6 is compressed.
    Compression compression = Compression::None;
    int compression_level = 0;
    /// Dropped before 7.3.
    std::vector<VtfResource> resources;
};

} // namespace smelt::texture
