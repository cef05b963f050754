// Lays fitted lines out as the bits of a BC7 block.
#if defined(SMELT_CODEC_BC7_PACK) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_CODEC_BC7_PACK
#undef SMELT_CODEC_BC7_PACK
#else
#define SMELT_CODEC_BC7_PACK
#endif

#include "texture/codec/bc7_format.hpp"
#include "texture/codec/kernels/line_steps_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE {

template <std::size_t Subsets>
struct Partition {
    Ints number;
    /// Of the subsets after the first.
    std::array<Ints, Subsets - 1> anchors;
    std::array<Subset, Subsets> subsets;
};

template <std::size_t Subsets>
HWY_NOINLINE Partition<Subsets> partition_numbered(Ints number) {
    const Ints second = look_up(bc7::members<Subsets>[1], number);
    if constexpr (Subsets == 2) {
        return {number, {look_up(bc7::second_of_two_anchors, number)}, {Subset(hn::Not(second)), Subset(second)}};
    } else {
        const Ints third = look_up(bc7::members<Subsets>[2], number);
        return {number,
                {look_up(bc7::second_of_three_anchors, number), look_up(bc7::third_of_three_anchors, number)},
                {Subset(hn::Not(second | third)), Subset(second), Subset(third)}};
    }
}

/// Swaps the ends where the mask is set, leaving the decoded texels as they were.
template <std::size_t Channels, typename Members>
HWY_INLINE void reverse_where(Mask mask, Line<Channels>& line, int levels, const Members& members) {
    for (std::size_t c = 0; c < Channels; ++c) {
        const Ints first = line.ends[0][c];
        replace(mask, line.ends[0][c], line.ends[1][c]);
        replace(mask, line.ends[1][c], first);
    }
    const Ints last = hn::IfThenElseZero(mask, ints(levels - 1));
    HWY_UNROLL(16)
    for (int i = 0; i < 16; ++i) line.indices[i] = members.only(i, hn::Abs(last - line.indices[i]));
}

/// An anchor's index is stored without its top bit, so the line must run the way that clears it.
template <std::size_t Channels, typename Members>
HWY_INLINE void orient(Line<Channels>& line, Ints anchor_index, int index_bits, const Members& members) {
    reverse_where(anchor_index > ints((1 << (index_bits - 1)) - 1), line, 1 << index_bits, members);
}

/// The ends of all subsets, channel by channel, then their p-bits. Alpha that wasn't fitted is 255.
template <int Number, std::size_t Channels, std::size_t Count>
HWY_INLINE void put_ends(BitWriter<128>& bits, const std::array<Colour<Channels>, Count>& ends) {
    constexpr bc7::Mode mode = bc7::modes[Number];
    HWY_UNROLL(4)
    for (std::size_t c = 0; c < 4; ++c) {
        const int width = c < 3 ? mode.colour_bits : mode.alpha_bits;
        HWY_UNROLL(6)
        for (const Colour<Channels>& end : ends)
            bits.put(shift_right(c < Channels ? end[c] : ints(255), 8 - width), width);
    }
    if constexpr (mode.p_bits != bc7::PBits::None) {
        HWY_UNROLL(6)
        for (std::size_t end = 0; end < Count; end += mode.p_bits == bc7::PBits::PerSubset ? 2 : 1) {
            bits.put(shift_right(ends[end][0], 7 - mode.colour_bits) & ints(1), 1);
        }
    }
}

HWY_INLINE void put_indices(BitWriter<128>& bits, const Indices& indices, int width) {
    HWY_UNROLL(16)
    for (int i = 0; i < 16; ++i) bits.put(indices[i], i == 0 ? width - 1 : width);
}

template <int Number>
HWY_INLINE BitWriter<128> start_block() {
    BitWriter<128> bits;
    bits.put(ints(1 << Number), Number + 1);
    return bits;
}

/// Mode 6.
template <std::size_t Channels>
HWY_INLINE Packed<128> pack_one_line(Line<Channels>& line) {
    constexpr int index_bits = bc7::modes[6].index_bits;
    orient(line, line.indices[0], index_bits, whole_block);
    BitWriter<128> bits = start_block<6>();
    put_ends<6>(bits, line.ends);
    put_indices(bits, line.indices, index_bits);
    return bits.packed();
}

/// Modes 0 to 3, and 7.
template <int Number, std::size_t Subsets, std::size_t Channels>
HWY_INLINE Packed<128> pack_subsets(const Partition<Subsets>& partition, std::array<Line<Channels>, Subsets>& lines) {
    constexpr bc7::Mode mode = bc7::modes[Number];
    std::array<Colour<Channels>, 2 * Subsets> ends;
    for (std::size_t s = 0; s < Subsets; ++s) {
        Ints anchor_index = lines[s].indices[0];
        for (int i = 1; s > 0 && i < 16; ++i) {
            replace(partition.anchors[s - 1] == ints(i), anchor_index, lines[s].indices[i]);
        }
        orient(lines[s], anchor_index, mode.index_bits, partition.subsets[s]);
        for (int end = 0; end < 2; ++end) {
            for (std::size_t c = 0; c < Channels; ++c) ends[2 * s + end][c] = lines[s].ends[end][c];
        }
    }

    BitWriter<128> bits = start_block<Number>();
    bits.put(partition.number, mode.partition_bits);
    put_ends<Number>(bits, ends);

    // The later anchors' places differ from lane to lane. So every index goes where it would if they had all passed
    // already, and moves up by a bit for each that hasn't.
    constexpr int later_anchors = Subsets - 1;
    bits.put(lines[0].indices[0], mode.index_bits - 1 - later_anchors, later_anchors);
    HWY_UNROLL(16)
    for (int i = 1; i < 16; ++i) {
        Ints index = ints(0);
        for (const Line<Channels>& line : lines) index = index | line.indices[i];
        for (const Ints& anchor : partition.anchors) index = index + hn::IfThenElseZero(anchor > ints(i - 1), index);
        bits.put(index, mode.index_bits, later_anchors);
    }
    return bits.packed();
}

/// The ends as modes 4 and 5 store them: the lone channel and alpha change places.
template <std::size_t Others>
HWY_INLINE Ends<4> rotated_ends(Ints lone_channel, const Ends<Others>& others, const Ends<1>& lone) {
    Ends<4> ends;
    for (int end = 0; end < 2; ++end) {
        const Ints alpha = Others == 3 ? others[end].back() : ints(255);
        for (std::size_t c = 0; c < 3; ++c) {
            const Ints before = others[end][std::min(c, Others - 1)];
            const Ints after = others[end][c == 0 ? 0 : c - 1];
            ends[end][c] = select(lone_channel == ints(c), alpha, select(lone_channel > ints(c), before, after));
        }
        ends[end][3] = lone[end][0];
    }
    return ends;
}

/// Modes 4 and 5. With `Selector`, the lone channel takes the first set of indices and the others the second.
template <int Number, bool Selector, std::size_t Others>
HWY_INLINE Packed<128> pack_lone_channel(Ints lone_channel, Line<Others>& others, Line<1>& lone) {
    constexpr bc7::Mode mode = bc7::modes[Number];
    orient(others, others.indices[0], Selector ? mode.second_index_bits : mode.index_bits, whole_block);
    orient(lone, lone.indices[0], Selector ? mode.index_bits : mode.second_index_bits, whole_block);

    BitWriter<128> bits = start_block<Number>();
    bits.put((lone_channel + ints(1)) & ints(3), mode.rotation_bits);
    bits.put(ints(Selector), mode.selector_bits);
    put_ends<Number>(bits, rotated_ends(lone_channel, others.ends, lone.ends));
    put_indices(bits, Selector ? lone.indices : others.indices, mode.index_bits);
    put_indices(bits, Selector ? others.indices : lone.indices, mode.second_index_bits);
    return bits.packed();
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
