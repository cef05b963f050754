#pragma once

// Ways of packing a row of pixels that several kinds of file share.

#include "base/bytes.hpp"
#include "texture/image.hpp"

#include <array>

namespace smelt::texture {

using Pixel8 = std::array<std::uint8_t, 4>;
using Palette = std::vector<Pixel8>;

constexpr Pixel8 opaque_black{0, 0, 0, 255};

/// Row `y` of an 8-bit image.
inline std::span<Pixel8> pixels_of_row(Image& image, int y) {
    return {reinterpret_cast<Pixel8*>(image.row<std::uint8_t>(y)), static_cast<std::size_t>(image.width())};
}

/// Number `index` in a row of `bits`-wide numbers. Whole bytes are little-endian; other widths are packed from each
/// byte's high bit down.
inline std::uint64_t packed_number(const std::uint8_t* row, std::size_t index, int bits) {
    const std::size_t begin = index * bits, end = begin + bits;
    std::uint64_t number = 0;
    if (bits % 8 == 0) {
        for (std::size_t at = end / 8; at > begin / 8; --at) number = number << 8 | row[at - 1];
        return number;
    }
    for (std::size_t at = begin / 8; at * 8 < end; ++at) number = number << 8 | row[at];
    return number >> (-end % 8) & ((std::uint64_t{1} << bits) - 1);
}

/// Replaces `bits`-wide indices with their colours. The palette has an entry for every possible index.
void look_up(ByteView indices, int bits, const Palette& palette, std::span<Pixel8> out);

/// Pixels that are little-endian numbers, with a run of bits for each channel.
struct BitFields {
    int bytes = 0;
    /// Red, green, blue and alpha. Without an alpha mask, pixels are opaque.
    std::array<std::uint32_t, 4> masks{};

    /// Blue lowest, in five bits a channel for two bytes and else eight. Any bits left over are alpha.
    static BitFields bgra(int bytes);

    /// Of the widest channel.
    int channel_bits() const;

    void unpack(ByteView in, std::span<Pixel8> out) const;

    bool operator==(const BitFields&) const = default;
};

} // namespace smelt::texture
