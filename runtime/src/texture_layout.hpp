#pragma once

// Where the images of a DDS or KTX2 file lie, from its headers alone.

#include "status.hpp"

#include <cstdint>

namespace smelt::runtime {

/// No header needs more.
constexpr std::size_t longest_texture_header = 4096;

struct TextureLayout {
    struct Place {
        std::uint64_t offset;
        /// Of all its slices, for a level that is supercompressed.
        std::uint64_t stored_size;
    };

    /// With every level, and no pointers yet.
    SmeltTexture texture;
    /// Of each level's first slice.
    Place places[SMELT_MOST_LEVELS];
    /// Each slice has all its levels in a row, as in DDS.
    bool is_by_slice;
    bool is_supercompressed;
};

/// How long the headers are, as far as their first `size` bytes tell. Ask again until the answer stays the same.
std::size_t texture_header_size(const std::uint8_t* start, std::size_t size);

/// `start` has all of the headers that the file has.
SmeltStatus read_texture_layout(const std::uint8_t* start, std::size_t size, std::uint64_t file_size,
                                TextureLayout& layout);

} // namespace smelt::runtime
