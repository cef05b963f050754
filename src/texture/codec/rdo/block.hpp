// BC1 and BC7 blocks in one shape. Each starts with a head (mode, partition, endpoints), which gives every texel a
// line through colour space, and ends with a tail of indices, which give it a level on that line.
#pragma once

#include "texture/codec/format.hpp"

#include <array>
#include <cstdint>
#include <cstring>

namespace smelt::texture::rdo {

/// A block's bytes, the first lowest. BC1 leaves the upper half zero.
using Bits = __uint128_t;

inline Bits load_bits(const std::uint8_t* from, int block_bytes) {
    Bits bits = 0;
    block_bytes == 8 ? std::memcpy(&bits, from, 8) : std::memcpy(&bits, from, 16);
    return bits;
}

inline void store_bits(Bits bits, int block_bytes, std::uint8_t* to) {
    block_bytes == 8 ? std::memcpy(to, &bits, 8) : std::memcpy(to, &bits, 16);
}

/// A value for each texel.
struct alignas(32) Plane : std::array<std::int16_t, 16> {};

/// Red, green, blue and alpha.
using Colours = std::array<Plane, 4>;

/// How one set of indices is stored, and what it means.
struct Ladder {
    /// The level at the far end of a line.
    std::uint8_t top = 0;
    std::uint8_t first_bit = 0;
    std::uint8_t index_bits = 0;
    /// A bit for each texel whose index lacks its top bit.
    std::uint16_t anchors = 0;
    std::int16_t step = 0;
    std::int16_t bias = 0;
    std::int16_t mask = 0;

    /// How far along the line a level lies, in 32768ths, and negated so that a whole fits 16 bits.
    std::int16_t fraction(int level) const { return static_cast<std::int16_t>((level * step + bias) & mask); }
};

inline constexpr int no_channel = -1;

/// What a head means.
struct Lines {
    /// Each texel's colour at level 0, and that less its colour at the top level.
    Colours start;
    Colours drop;
    /// By the first ladder, which allows anchors only the lower half.
    Plane highest_levels;
    Bits head;
    /// The second is for the lone channel.
    std::array<Ladder, 2> ladders;
    /// The channel that has levels of its own, in BC7's modes 4 and 5.
    int lone = no_channel;
    /// The bytes that hold no index.
    int head_bytes;

    int ladder_count() const { return lone == no_channel ? 1 : 2; }
};

/// For each of the `ladders`.
using Levels = std::array<Plane, 2>;

/// `format` is BC1, whose transparent index isn't understood, or BC7, whose reserved mode isn't.
Lines read_lines(Format format, Bits block);
Levels read_levels(Format format, const Lines& lines, Bits block);

/// The levels of anchors lie in the lower half.
Bits write_block(Format format, const Lines& lines, const Levels& levels);

/// What stands for a level in the block.
inline std::int16_t index_of(Format format, const Ladder& ladder, std::int16_t level) {
    // BC1 numbers its two ends first.
    return format != Format::Bc1 || level == 0 ? level : level == ladder.top ? 1 : level + 1;
}

/// BC7's mode 5 with the first texel's line, drawn in to suit four levels, and a constant alpha. Its last four bytes
/// are zero.
Lines coarse_line(const Lines& lines);

} // namespace smelt::texture::rdo
