#pragma once

// The constants of ETC2 and EAC, from the Khronos Data Format Specification.

#include <array>
#include <cstdint>

namespace smelt::texture {

/// As many entries as one byte shuffle can choose from; shorter tables end in zeros.
using ByteTable = std::array<std::uint8_t, 16>;

inline constexpr int etc_block_bytes = 8;

/// The individual and differential modes add one of a table's two modifiers to a base colour, or subtract it.
inline constexpr int etc_table_count = 8;
inline constexpr ByteTable etc_small_modifiers{2, 5, 9, 13, 18, 24, 33, 47};
inline constexpr ByteTable etc_large_modifiers{8, 17, 29, 42, 60, 80, 106, 183};

/// What the T and H modes add and subtract.
inline constexpr int etc_distance_count = 8;
inline constexpr ByteTable etc_distances{3, 6, 11, 16, 23, 32, 41, 64};

/// Of red, green and blue in the planar mode.
inline constexpr std::array<int, 3> etc_planar_bits{6, 7, 6};

/// For each of EAC's sixteen tables, what indices 0 to 3 subtract. Indices 4 to 7 add one less.
inline constexpr std::array<ByteTable, 4> eac_modifiers{{
    {3, 3, 2, 2, 3, 3, 4, 3, 2, 2, 2, 2, 3, 1, 4, 3},
    {6, 7, 5, 4, 6, 7, 7, 5, 6, 5, 4, 5, 4, 2, 6, 5},
    {9, 10, 8, 6, 8, 9, 8, 8, 8, 8, 8, 7, 7, 3, 8, 7},
    {15, 13, 13, 13, 12, 11, 11, 11, 10, 10, 10, 10, 10, 10, 9, 9},
}};

/// An EAC block holds 8-bit alpha, or an 11-bit channel.
enum class EacKind { Alpha, Eleven };

constexpr int eac_highest(EacKind kind) {
    return kind == EacKind::Alpha ? 255 : 2047;
}

/// Blocks number their texels down the columns. This turns a number in reading order into that, and back.
constexpr int transposed(int texel) {
    return texel % 4 * 4 + texel / 4;
}

} // namespace smelt::texture
