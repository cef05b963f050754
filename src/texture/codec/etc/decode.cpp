#include "base/parallel.hpp"
#include "texture/codec/bits.hpp"
#include "texture/codec/codecs.hpp"
#include "texture/codec/etc/tables.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

namespace smelt::texture {
namespace {

constexpr std::size_t block_rows_per_task = 16;

using Rgb = std::array<int, 3>;

/// RGBA texels in reading order.
template <typename Channel>
using Tile = std::array<std::array<Channel, 4>, 16>;

/// One block, as the big-endian number whose bits the specification counts.
class Fields {
public:
    explicit Fields(ByteView bytes) {
        for (const std::uint8_t byte : bytes.first<etc_block_bytes>()) bits_ = bits_ << 8 | byte;
    }

    int operator()(int highest, int lowest) const {
        return static_cast<int>(bits_ >> lowest & ((2U << (highest - lowest)) - 1));
    }

    int operator()(int bit) const { return (*this)(bit, bit); }

    int colour_index(int texel) const { return (*this)(16 + transposed(texel)) << 1 | (*this)(transposed(texel)); }

private:
    std::uint64_t bits_ = 0;
};

Rgb expanded(Rgb colour, int bits) {
    for (int& channel : colour) channel = expand_to_byte(channel, bits);
    return colour;
}

std::array<std::uint8_t, 4> shade(const Rgb& colour, int modifier) {
    const auto channel = [&](int c) { return static_cast<std::uint8_t>(std::clamp(colour[c] + modifier, 0, 255)); };
    return {channel(0), channel(1), channel(2), 255};
}

using Palette = std::array<std::array<std::uint8_t, 4>, 4>;

Tile<std::uint8_t> paint(Fields fields, const Palette& palette) {
    Tile<std::uint8_t> tile;
    for (int i = 0; i < 16; ++i) tile[i] = palette[fields.colour_index(i)];
    return tile;
}

Tile<std::uint8_t> decode_halves(Fields fields, const Rgb& first, const Rgb& second) {
    const auto shades = [](const Rgb& base, int table) {
        const int small = etc_small_modifiers[table];
        const int large = etc_large_modifiers[table];
        return Palette{shade(base, small), shade(base, large), shade(base, -small), shade(base, -large)};
    };
    const std::array palettes{shades(first, fields(39, 37)), shades(second, fields(36, 34))};
    Tile<std::uint8_t> tile;
    for (int i = 0; i < 16; ++i) tile[i] = palettes[fields(32) ? i / 8 : i % 4 / 2][fields.colour_index(i)];
    return tile;
}

Tile<std::uint8_t> decode_t(Fields f) {
    const Rgb lone = expanded({f(60, 59) << 2 | f(57, 56), f(55, 52), f(51, 48)}, 4);
    const Rgb base = expanded({f(47, 44), f(43, 40), f(39, 36)}, 4);
    const int distance = etc_distances[f(35, 34) << 1 | f(32)];
    return paint(f, {shade(lone, 0), shade(base, distance), shade(base, 0), shade(base, -distance)});
}

Tile<std::uint8_t> decode_h(Fields f) {
    const Rgb first = expanded({f(62, 59), f(58, 56) << 1 | f(52), f(51) << 3 | f(49, 47)}, 4);
    const Rgb second = expanded({f(46, 43), f(42, 39), f(38, 35)}, 4);
    const int distance = etc_distances[f(34) << 2 | f(32) << 1 | (first >= second ? 1 : 0)];
    return paint(f,
                 {shade(first, distance), shade(first, -distance), shade(second, distance), shade(second, -distance)});
}

Tile<std::uint8_t> decode_planar(Fields f) {
    std::array<Rgb, 3> corners{{{f(62, 57), f(56) << 6 | f(54, 49), f(48) << 5 | f(44, 43) << 3 | f(41, 39)},
                                {f(38, 34) << 1 | f(32), f(31, 25), f(24, 19)},
                                {f(18, 13), f(12, 6), f(5, 0)}}};
    for (Rgb& corner : corners) {
        for (int c = 0; c < 3; ++c) corner[c] = expand_to_byte(corner[c], etc_planar_bits[c]);
    }
    const auto& [origin, right, below] = corners;
    Tile<std::uint8_t> tile;
    for (int i = 0; i < 16; ++i) {
        Rgb colour = origin;
        for (int c = 0; c < 3; ++c) {
            colour[c] += (i % 4 * (right[c] - origin[c]) + i / 4 * (below[c] - origin[c]) + 2) >> 2;
        }
        tile[i] = shade(colour, 0);
    }
    return tile;
}

Tile<std::uint8_t> decode_colours(Fields f) {
    if (!f(33)) {
        return decode_halves(f, expanded({f(63, 60), f(55, 52), f(47, 44)}, 4),
                             expanded({f(59, 56), f(51, 48), f(43, 40)}, 4));
    }
    const Rgb first{f(63, 59), f(55, 51), f(47, 43)};
    Rgb second = first;
    for (int c = 0; c < 3; ++c) second[c] += f(57 - 8 * c, 56 - 8 * c) - 4 * f(58 - 8 * c);

    // The modes that ETC2 added hide in blocks whose second colour is out of range.
    const auto overflows = [&](int c) { return second[c] < 0 || second[c] > 31; };
    if (overflows(0)) return decode_t(f);
    if (overflows(1)) return decode_h(f);
    if (overflows(2)) return decode_planar(f);
    return decode_halves(f, expanded(first, 5), expanded(second, 5));
}

/// Bytes are alpha, and 16-bit channels hold 11 bits.
template <typename Channel>
void decode_eac(Fields f, int channel, Tile<Channel>& tile) {
    const int base = f(63, 56);
    const int multiplier = f(55, 52);
    std::array<Channel, 8> levels;
    for (int index = 0; index < 8; ++index) {
        const int size = eac_modifiers[index % 4][f(51, 48)];
        const int modifier = index < 4 ? -size : size - 1;
        if constexpr (sizeof(Channel) == 1) {
            levels[index] = std::clamp(base + modifier * multiplier, 0, eac_highest(EacKind::Alpha));
        } else {
            const int level =
                std::clamp(8 * base + 4 + modifier * std::max(8 * multiplier, 1), 0, eac_highest(EacKind::Eleven));
            levels[index] = level << 5 | level >> 6;
        }
    }
    for (int i = 0; i < 16; ++i) tile[transposed(i)][channel] = levels[f(47 - 3 * i, 45 - 3 * i)];
}

Tile<std::uint8_t> decode_rgba(ByteView block) {
    Tile<std::uint8_t> tile = decode_colours(Fields(block.last(etc_block_bytes)));
    if (block.size() > etc_block_bytes) decode_eac(Fields(block), 3, tile);
    return tile;
}

Tile<std::uint16_t> decode_channels(ByteView block) {
    Tile<std::uint16_t> tile;
    tile.fill({0, 0, 0, std::numeric_limits<std::uint16_t>::max()});
    decode_eac(Fields(block), 0, tile);
    if (block.size() > etc_block_bytes) decode_eac(Fields(block.last(etc_block_bytes)), 1, tile);
    return tile;
}

template <typename DecodeBlock>
Bytes decode_tiles(ByteView blocks, const FormatInfo& format, int width, int height, DecodeBlock decode_block) {
    const std::size_t texel_bytes = bytes_per_pixel(format.depth);
    const std::size_t across = (width + 3) / 4;
    Bytes pixels(texel_bytes * width * height);
    parallel_for((height + 3) / 4, block_rows_per_task, [&](std::size_t begin, std::size_t end) {
        for (std::size_t block = begin * across; block < end * across; ++block) {
            const auto tile = decode_block(blocks.subspan(block * format.block_bytes, format.block_bytes));
            const std::size_t left = block % across * 4;
            const std::size_t top = block / across * 4;
            const std::size_t row_bytes = std::min<std::size_t>(width - left, 4) * texel_bytes;
            for (std::size_t y = 0; y < std::min<std::size_t>(height - top, 4); ++y) {
                std::memcpy(&pixels[((top + y) * width + left) * texel_bytes], &tile[4 * y], row_bytes);
            }
        }
    });
    return pixels;
}

} // namespace

Bytes decode_etc(ByteView blocks, Format format, int width, int height) {
    if (info(format).depth == Depth::U16) return decode_tiles(blocks, info(format), width, height, decode_channels);
    return decode_tiles(blocks, info(format), width, height, decode_rgba);
}

} // namespace smelt::texture
