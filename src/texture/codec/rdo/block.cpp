#include "texture/codec/rdo/block.hpp"

#include "texture/codec/bc7_format.hpp"
#include "texture/codec/bits.hpp"

#include <bit>
#include <cassert>
#include <utility>

namespace smelt::texture::rdo {
namespace {

constexpr int whole = 32768;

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

template <int Number>
int bc7_endpoint(Bits block, int channel, int end) {
    constexpr bc7::Mode mode = bc7::modes[Number];
    constexpr Layout at = layout_of(Number);
    const int width = channel == 3 ? mode.alpha_bits : mode.colour_bits;
    if (width == 0) return 255;
    const int value = field(block, at.colour + channel * 2 * mode.subsets * mode.colour_bits + end * width, width);
    if (mode.p_bits == bc7::PBits::None) return expand_to_byte(value, width);
    const int p_bit = field(block, at.p_bits + (mode.p_bits == bc7::PBits::PerSubset ? end / 2 : end), 1);
    return expand_to_byte(value << 1 | p_bit, width + 1);
}

/// All ones for the texels of a subset other than the first.
Plane members(int subsets, int partition, int subset) {
    Plane plane;
    for (int i = 0; i < 16; ++i) {
        const int owner =
            subsets == 2 ? bc7::two_subsets[partition] >> i & 1 : bc7::three_subsets[partition] >> 2 * i & 3;
        plane[i] = static_cast<std::int16_t>(-(owner == subset));
    }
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
    for (int c = 0; c < 4; ++c)
        set_line(lines, c, bc7_endpoint<Number>(block, c, 0), bc7_endpoint<Number>(block, c, 1));
    for (int subset = 1; subset < mode.subsets; ++subset) {
        const Plane mask = members(mode.subsets, partition, subset);
        for (int c = 0; c < 4; ++c) {
            const int from = bc7_endpoint<Number>(block, c, 2 * subset);
            overwrite(lines.start[c], mask, from);
            overwrite(lines.drop[c], mask, from - bc7_endpoint<Number>(block, c, 2 * subset + 1));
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
    lines.head = block & ((Bits{1} << at.indices) - 1);
    lines.head_bytes = at.indices / 8;
    return lines;
}

/// BC1 numbers its two ends first. These are indexed by the top level, less 2.
constexpr std::array<std::array<std::uint8_t, 4>, 2> bc1_index_of_level{{{0, 2, 1, 1}, {0, 2, 3, 1}}};
constexpr std::array<std::array<std::uint8_t, 4>, 2> bc1_level_of_index{{{0, 2, 1, 1}, {0, 3, 1, 2}}};

int ladder_count(const Lines& lines) {
    return lines.lone == no_channel ? 1 : 2;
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
    for (int set = 0; set < ladder_count(lines); ++set) {
        const Ladder& ladder = lines.ladders[set];
        auto indices = static_cast<std::uint64_t>(block >> ladder.first_bit);
        for (unsigned anchors = ladder.anchors; anchors != 0; anchors &= anchors - 1) {
            const std::uint64_t below = low_bits(missing_bit(ladder, std::countr_zero(anchors)));
            indices = (indices & below) | (indices & ~below) << 1;
        }
        for (std::int16_t& level : levels[set]) {
            const std::uint64_t index = indices & low_bits(ladder.index_bits);
            level =
                static_cast<std::int16_t>(format == Format::Bc1 ? bc1_level_of_index[ladder.top - 2][index] : index);
            indices >>= ladder.index_bits;
        }
    }
    return levels;
}

Bits write_block(Format format, const Lines& lines, const Levels& levels) {
    Bits block = lines.head;
    for (int set = 0; set < ladder_count(lines); ++set) {
        const Ladder& ladder = lines.ladders[set];
        std::uint64_t indices = 0;
        for (int i = 15; i >= 0; --i) {
            const int level = levels[set][i];
            const int index = format == Format::Bc1 ? bc1_index_of_level[ladder.top - 2][level] : level;
            indices = indices << (ladder.index_bits - (ladder.anchors >> i & 1)) | index;
        }
        block |= Bits{indices} << ladder.first_bit;
    }
    return block;
}

} // namespace smelt::texture::rdo
