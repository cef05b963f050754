#pragma once

// The parts of the KTX File Format Specification 2.0 that the writer and the reader share.

#include <array>
#include <cstdint>
#include <string_view>

namespace smelt::texture::ktx2 {

enum class Supercompression : std::uint32_t { None, BasisLz, Zstd, Zlib };

struct Header {
    std::array<std::uint8_t, 12> identifier{0xab, 'K', 'T', 'X', ' ', '2', '0', 0xbb, '\r', '\n', 0x1a, '\n'};
    std::uint32_t vulkan_format = 0;
    std::uint32_t type_size = 0;
    std::uint32_t width = 0;
    /// Zero for a 1D texture.
    std::uint32_t height = 0;
    std::uint32_t depth = 0;
    std::uint32_t layers = 0;
    std::uint32_t faces = 0;
    /// Zero asks the loader to make mips from the one level.
    std::uint32_t levels = 0;
    Supercompression supercompression = Supercompression::None;
    std::uint32_t descriptor_offset = 0;
    std::uint32_t descriptor_size = 0;
    std::uint32_t keys_offset = 0;
    std::uint32_t keys_size = 0;
    std::uint64_t global_data_offset = 0;
    std::uint64_t global_data_size = 0;
};

/// One for each level follows the header, from the top down. The levels themselves lie smallest first.
struct Level {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint64_t inflated_size = 0;
};

static_assert(sizeof(Header) == 80 && sizeof(Level) == 24);

/// With its NUL, our key is a multiple of 4 long, which keeps the floats in its value aligned.
constexpr std::string_view metadata_key = "SmeltProperties";
constexpr std::string_view swizzle_key = "KTXswizzle";
constexpr std::string_view luminance_swizzle = "rrr1", luminance_alpha_swizzle = "rrrg";

/// Each key and its value are padded to a multiple of this.
constexpr std::size_t key_alignment = 4;

constexpr std::size_t round_up(std::size_t size, std::size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

} // namespace smelt::texture::ktx2
