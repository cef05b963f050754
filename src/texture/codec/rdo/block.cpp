#include "texture/codec/rdo/block.hpp"

#include "texture/codec/bc7_format.hpp"
#include "texture/codec/bits.hpp"

#include <bit>
#include <cassert>
#include <utility>

namespace smelt::texture::rdo {
namespace {

constexpr int whole = 32768;

/// A table lets the compiler test all sixteen at once.
constexpr std::array<std::uint16_t, 16> texel_bits{1,   2,   4,    8,    16,   32,   64,    128,
                                                   256, 512, 1024, 2048, 4096, 8192, 16384, 32768};

constexpr std::uint64_t low_bits(int count) {
    return (std::uint64_t{1} << count) - 1;
}

void set_line(Lines& lines, int channel, int from, int to) {
    lines.start[channel].fill(static_cast<std::int16_t>(from));
    lines.drop[channel].fill(static_cast<std::int16_t>(from - to));
}

Lines bc1_lines(Bits block) {
    const int first = static_cast<std::uint16_t>(block);
    const int second = static_cast<std::uint16_t>(block >> 16);
    Lines lines;
    set_line(lines, 0, expand_to_byte(first >> 11, 5), expand_to_byte(second >> 11, 5));
    set_line(lines, 1, expand_to_byte(first >> 5 & 63, 6), expand_to_byte(second >> 5 & 63, 6));
    set_line(lines, 2, expand_to_byte(first & 31, 5), expand_to_byte(second & 31, 5));
    set_line(lines, 3, 255, 255);
    const std::uint8_t top = first > second ? 3 : 2;
    lines.ladders[0] = {top, 32, 2, 0, static_cast<std::int16_t>(-whole / top), 0, -1};
    lines.highest_levels.fill(top);
    lines.head = static_cast<std::uint32_t>(block);
    lines.head_bytes = 4;
    return lines;
}

/// BC7 rounds its levels to 64ths.
Ladder bc7_ladder(int first_bit, int index_bits, unsigned anchors) {
    constexpr int unit = whole / 64;
    const int top = (1 << index_bits) - 1;
    return {static_cast<std::uint8_t>(top),
            static_cast<std::uint8_t>(first_bit),
            static_cast<std::uint8_t>(index_bits),
            static_cast<std::uint16_t>(anchors),
            static_cast<std::int16_t>(-whole / top),
            unit / 2,
            -unit};
}

/// Where each field of a BC7 mode starts.
struct Layout {
    int partition, rotation, selector, colour, alpha, p_bits, indices;
};

constexpr Layout layout_of(int number) {
    const bc7::Mode& mode = bc7::modes[number];
    const int p_bits_per_subset = mode.p_bits == bc7::PBits::PerEndpoint ? 2 : mode.p_bits == bc7::PBits::PerSubset;
    Layout at{number + 1};
    at.rotation = at.partition + mode.partition_bits;
    at.selector = at.rotation + mode.rotation_bits;
    at.colour = at.selector + mode.selector_bits;
    at.alpha = at.colour + 6 * mode.subsets * mode.colour_bits;
    at.p_bits = at.alpha + 2 * mode.subsets * mode.alpha_bits;
    at.indices = at.p_bits + p_bits_per_subset * mode.subsets;
    return at;
}

int field(Bits block, int first_bit, int width) {
    return static_cast<int>(static_cast<std::uint64_t>(block >> first_bit) & low_bits(width));
}

/// Ends are numbered through all subsets, and channels as they are stored.
template <int Number>
[[gnu::always_inline]] inline int bc7_end(Bits block, int channel, int end) {
    constexpr bc7::Mode mode = bc7::modes[Number];
    constexpr Layout at = layout_of(Number);
    const int width = channel == 3 ? mode.alpha_bits : mode.colour_bits;
    if (width == 0) return 255;
    const int code = field(block, at.colour + channel * 2 * mode.subsets * mode.colour_bits + end * width, width);
    if (mode.p_bits == bc7::PBits::None) return expand_to_byte(code, width);
    const int p_bit = field(block, at.p_bits + (mode.p_bits == bc7::PBits::PerSubset ? end / 2 : end), 1);
    return expand_to_byte(code << 1 | p_bit, width + 1);
}

/// By the number of subsets less 2, and the partition: the subset of each texel.
constexpr auto owners = [] {
    std::array<std::array<Plane, 64>, 2> table{};
    for (int partition = 0; partition < 64; ++partition) {
        for (int i = 0; i < 16; ++i) {
            table[0][partition][i] = static_cast<std::int16_t>(bc7::two_subsets[partition] >> i & 1);
            table[1][partition][i] = static_cast<std::int16_t>(bc7::three_subsets[partition] >> 2 * i & 3);
        }
    }
    return table;
}();

/// All ones for the texels of a subset.
Plane members(int subsets, int partition, std::int16_t subset) {
    Plane plane = owners[subsets - 2][partition];
    for (std::int16_t& owner : plane) owner = owner == subset ? -1 : 0;
    return plane;
}

unsigned bc7_anchors(int subsets, int partition) {
    if (subsets == 1) return 1;
    if (subsets == 2) return 1 | 1 << bc7::second_of_two_anchors[partition];
    return 1 | 1 << bc7::second_of_three_anchors[partition] | 1 << bc7::third_of_three_anchors[partition];
}

void overwrite(Plane& plane, const Plane& mask, int value) {
    for (int i = 0; i < 16; ++i) plane[i] = static_cast<std::int16_t>((plane[i] & ~mask[i]) | (value & mask[i]));
}

template <int Number>
Lines bc7_lines(Bits block) {
    constexpr bc7::Mode mode = bc7::modes[Number];
    constexpr Layout at = layout_of(Number);
    const int partition = field(block, at.partition, mode.partition_bits);
    Lines lines;
    for (int c = 0; c < 4; ++c) set_line(lines, c, bc7_end<Number>(block, c, 0), bc7_end<Number>(block, c, 1));
    for (int subset = 1; subset < mode.subsets; ++subset) {
        const Plane mask = members(mode.subsets, partition, subset);
        for (int c = 0; c < 4; ++c) {
            const int from = bc7_end<Number>(block, c, 2 * subset);
            overwrite(lines.start[c], mask, from);
            overwrite(lines.drop[c], mask, from - bc7_end<Number>(block, c, 2 * subset + 1));
        }
    }
    lines.ladders[0] = bc7_ladder(at.indices, mode.index_bits, bc7_anchors(mode.subsets, partition));
    if constexpr (mode.second_index_bits > 0) {
        lines.ladders[1] = bc7_ladder(at.indices + 16 * mode.index_bits - 1, mode.second_index_bits, 1);
        if (field(block, at.selector, mode.selector_bits)) std::swap(lines.ladders[0], lines.ladders[1]);
        lines.lone = (field(block, at.rotation, mode.rotation_bits) + 3) % 4;
        std::swap(lines.start[lines.lone], lines.start[3]);
        std::swap(lines.drop[lines.lone], lines.drop[3]);
    }
    const Ladder& ladder = lines.ladders[0];
    for (int i = 0; i < 16; ++i) lines.highest_levels[i] = ladder.anchors & texel_bits[i] ? ladder.top / 2 : ladder.top;
    lines.head = block & ((Bits{1} << at.indices) - 1);
    lines.head_bytes = at.indices / 8;
    return lines;
}

/// A row of a plane is four 16-bit lanes of a word. One product moves their low bits together.
using Rows = std::array<std::uint64_t, 4>;

std::uint64_t pack(const Plane& indices, int width) {
    const std::uint64_t gather = 1ULL << 48 | 1ULL << (32 + width) | 1ULL << (16 + 2 * width) | 1ULL << 3 * width;
    const auto rows = std::bit_cast<Rows>(indices);
    std::uint64_t packed = 0;
    for (int y = 0; y < 4; ++y) packed |= rows[y] * gather >> 48 << 4 * y * width;
    return packed;
}

Plane unpack(std::uint64_t packed, int width) {
    Rows rows;
    for (std::uint64_t& row : rows) {
        row = 0;
        for (int x = 0; x < 4; ++x, packed >>= width) row |= (packed & low_bits(width)) << 16 * x;
    }
    return std::bit_cast<Plane>(rows);
}

/// Where an anchor's top bit would be, if no index lacked one.
int missing_bit(const Ladder& ladder, int anchor) {
    return (anchor + 1) * ladder.index_bits - 1;
}

} // namespace

Lines read_lines(Format format, Bits block) {
    if (format == Format::Bc1) return bc1_lines(block);
    static constexpr std::array readers{bc7_lines<0>, bc7_lines<1>, bc7_lines<2>, bc7_lines<3>,
                                        bc7_lines<4>, bc7_lines<5>, bc7_lines<6>, bc7_lines<7>};
    assert(static_cast<std::uint8_t>(block) != 0);
    return readers[std::countr_zero(static_cast<std::uint8_t>(block))](block);
}

Levels read_levels(Format format, const Lines& lines, Bits block) {
    Levels levels{};
    for (int set = 0; set < lines.ladder_count(); ++set) {
        const Ladder& ladder = lines.ladders[set];
        auto indices = static_cast<std::uint64_t>(block >> ladder.first_bit);
        for (unsigned anchors = ladder.anchors; anchors != 0; anchors &= anchors - 1) {
            const std::uint64_t below = low_bits(missing_bit(ladder, std::countr_zero(anchors)));
            indices = (indices & below) | (indices & ~below) << 1;
        }
        levels[set] = unpack(indices, ladder.index_bits);
        if (format != Format::Bc1) continue;
        for (std::int16_t& level : levels[set]) level = level == 0 ? 0 : level == 1 ? ladder.top : level - 1;
    }
    return levels;
}

Bits write_block(Format format, const Lines& lines, const Levels& levels) {
    Bits block = lines.head;
    for (int set = 0; set < lines.ladder_count(); ++set) {
        const Ladder& ladder = lines.ladders[set];
        Plane unpacked;
        for (int i = 0; i < 16; ++i) unpacked[i] = index_of(format, ladder, levels[set][i]);
        std::uint64_t indices = pack(unpacked, ladder.index_bits);
        for (unsigned anchors = ladder.anchors; anchors != 0; anchors ^= std::bit_floor(anchors)) {
            const std::uint64_t below = low_bits(missing_bit(ladder, std::bit_width(anchors) - 1));
            indices = (indices & below) | (indices >> 1 & ~below);
        }
        block |= Bits{indices} << ladder.first_bit;
    }
    return block;
}

Lines coarse_line(const Lines& lines) {
    constexpr int number = 5;
    constexpr bc7::Mode mode = bc7::modes[number];
    // Where the new ends lie on the old line, in 16ths.
    constexpr std::array colour_places{1, 15};
    constexpr std::array alpha_places{8, 8};
    Bits head = 1 << number;
    for (int c = 0, bit = layout_of(number).colour; c < 4; ++c) {
        const int width = c == 3 ? mode.alpha_bits : mode.colour_bits;
        for (const int place : c == 3 ? alpha_places : colour_places) {
            const int value = (16 * lines.start[c][0] - place * lines.drop[c][0] + 8) / 16;
            head |= static_cast<Bits>(value >> (8 - width)) << bit;
            bit += width;
        }
    }
    return bc7_lines<number>(head);
}

} // namespace smelt::texture::rdo
