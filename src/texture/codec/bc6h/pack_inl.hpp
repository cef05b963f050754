// Writes fits as blocks.
#if defined(SMELT_BC6H_PACK) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_BC6H_PACK
#undef SMELT_BC6H_PACK
#else
#define SMELT_BC6H_PACK
#endif

#include "texture/codec/bc6h/fit_inl.hpp"

#include <utility>

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE::hdr {

/// A block, in 32-bit words.
using PackedBlock = std::array<Integers, 4>;

template <int Regions>
using StoredEnds = std::array<std::array<Integers, 3>, 2 * Regions>;

/// `value` fits in `width` bits. Once the caller's loops are unrolled, every position is a constant.
HWY_INLINE void put(PackedBlock& words, int position, Integers value, int width) {
    const int offset = position % 32;
    words[position / 32] |= hn::ShiftLeftSame(value, offset);
    if (offset + width > 32) words[position / 32 + 1] |= hn::ShiftRightSame(value, 32 - offset);
}

/// Writes the tag and the ends in the lanes that have this mode.
template <int Regions, int Number>
HWY_INLINE void put_ends(PackedBlock& words, Integers modes, const StoredEnds<Regions>& ends) {
    constexpr bc6h::Mode mode = bc6h::modes_with(Regions)[Number];
    constexpr auto runs = bc6h::modes_with(Regions)[Number].layout.runs();
    const Flags lanes = equals(modes, Number);
    if (!any(lanes)) return;
    PackedBlock header{integers(mode.tag), integers(0), integers(0), integers(0)};
    int position = mode.tag_bits();
    HWY_UNROLL(24)
    for (const bc6h::Run run : runs) {
        Integers value = ends[run.end][run.channel];
        if (run.end > 0 && mode.has_differences()) value -= ends[0][run.channel];
        put(header, position, hn::ShiftRightSame(value, run.first_bit) & integers((1 << run.width) - 1), run.width);
        position += run.width;
    }
    for (int w = 0; w < 3; ++w) words[w] |= select(lanes, header[w], integers(0));
}

/// The levels from `first` up to `last`, side by side.
HWY_INLINE Integers join_levels(const Levels& levels, int first, int last, int width) {
    Integers joined = integers(0);
    for (int i = last; i >= first; --i) joined = hn::ShiftLeftSame(joined, width) | to_integers(levels[i]);
    return joined;
}

HWY_INLINE PackedBlock pack_indices(const Fit<1>& fit) {
    const Integers first = to_integers(fit.levels[0]);
    return {integers(0), integers(0), hn::ShiftLeft<1>(first) | hn::ShiftLeft<4>(join_levels(fit.levels, 1, 7, 4)),
            join_levels(fit.levels, 8, 15, 4)};
}

/// Turns the second line round where its anchor, which is texel 2, 8 or 15, would need its index's top bit.
HWY_INLINE PackedBlock pack_indices(Fit<2>& fit) {
    const Integers anchor = per_partition(bc7::second_of_two_anchors, fit.partition);
    const Flags at_2 = equals(anchor, 2);
    const Flags at_8 = equals(anchor, 8);
    Levels& levels = fit.levels;
    const Flags turned = select(at_2, levels[2], select(at_8, levels[8], levels[15])) > floats(top_level<2> / 2);
    const Integers flipped = select(turned, per_partition(bc7::two_subsets, fit.partition), integers(0));
    for (int i = 1; i < 16; ++i) {
        const Flags flip = hn::RebindMask(FloatTag(), hn::TestBit(flipped, integers(1 << i)));
        levels[i] = select(flip, floats(top_level<2>) - levels[i], levels[i]);
    }
    for (int c = 0; c < 3; ++c) {
        const Floats third = fit.ends[2][c];
        fit.ends[2][c] = select(turned, fit.ends[3][c], third);
        fit.ends[3][c] = select(turned, third, fit.ends[3][c]);
    }

    // What follows an anchor moves down by the bit that it saves.
    const auto after = [](Flags is_anchor, Integers value, int position) HWY_ATTR {
        return select(is_anchor, hn::ShiftLeftSame(value, position - 1), hn::ShiftLeftSame(value, position));
    };
    // The upper two rows end at the ninth bit of the last word, or one sooner.
    const Integers upper = to_integers(levels[0]) | hn::ShiftLeft<2>(join_levels(levels, 1, 2, 3)) |
                           after(at_2, join_levels(levels, 3, 7, 3), 8);
    const Integers lower = to_integers(levels[8]) | after(at_8, join_levels(levels, 9, 15, 3), 3);
    constexpr int partition_position = 77;
    PackedBlock words{integers(0), integers(0), integers(0), after(at_2, lower, 9)};
    put(words, partition_position, fit.partition, bc6h::partition_bits);
    put(words, partition_position + bc6h::partition_bits, upper, 8 * 3 - 1);
    return words;
}

template <int Regions>
HWY_NOINLINE PackedBlock pack(Fit<Regions>& fit) {
    PackedBlock words = pack_indices(fit);
    StoredEnds<Regions> ends;
    for (int end = 0; end < 2 * Regions; ++end) {
        for (int c = 0; c < 3; ++c) ends[end][c] = to_integers(fit.ends[end][c]);
    }
    [&]<int... Number>(std::integer_sequence<int, Number...>) HWY_ATTR {
        (put_ends<Regions, Number>(words, fit.mode, ends), ...);
    }(std::make_integer_sequence<int, mode_count<Regions>>());
    return words;
}

} // namespace smelt::texture::HWY_NAMESPACE::hdr
HWY_AFTER_NAMESPACE();

#endif
