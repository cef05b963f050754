// The colour block of BC1 to BC3: one line of four levels between two 5:6:5 colours. BC1 may instead have three
// levels and transparency.
#if defined(SMELT_CODEC_BC1) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_CODEC_BC1
#undef SMELT_CODEC_BC1
#else
#define SMELT_CODEC_BC1
#endif

#include "texture/codec/kernels/line_fit_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE {

inline constexpr LineFormat bc1_line{4, {5, 6, 5}};
inline constexpr LineFormat bc1_short_line{3, {5, 6, 5}};

HWY_INLINE Ints to_565(const Colour<3>& colour) {
    return shift_left(shift_right(colour[0], 3), 11) | shift_left(shift_right(colour[1], 2), 5) |
           shift_right(colour[2], 3);
}

/// The order of the ends tells four levels from three. Equal ends have only index 0, which means the same in both.
/// Texels that aren't members become transparent.
template <int Levels, typename Members>
HWY_INLINE Packed<64> pack_colours(const Line<3>& line, const Members& members) {
    const Ints first = to_565(line.ends[0]);
    const Ints second = to_565(line.ends[1]);
    const Mask reversed =
        Levels == 4 ? less(as_naturals(first), as_naturals(second)) : less(as_naturals(second), as_naturals(first));
    Packed<64> packed{select(reversed, second, first), select(reversed, first, second)};

    // Levels become codes eight at a time: the ends are 0 and 1, and the levels between them follow.
    const Ints low_bits = ints(0x5555);
    for (int half = 0; half < 2; ++half) {
        Ints levels = ints(0);
        Ints hidden = ints(0);
        HWY_UNROLL(8)
        for (int n = 0; n < 8; ++n) {
            levels = levels | shift_left(line.indices[8 * half + n], 2 * n);
            hidden = hidden | (members.only(8 * half + n, ints(3 << 2 * n)) ^ ints(3 << 2 * n));
        }
        levels = select(reversed, ints(0x5555 * (Levels - 1)) - levels, levels);
        const Ints high = shift_right(levels, 1) & low_bits;
        const Ints between = (Levels == 4 ? levels ^ high : levels) & low_bits;
        packed[2 + half] = shift_left(between, 1) | high | hidden;
    }
    return packed;
}

/// Only a block that stands `Alone` may have three levels, whose middle one suits a few blocks better.
template <bool Alone>
Packed<64> encode_colours(const Texels<3>& texels, const Effort& effort) {
    const Emphasis<3> emphasis = emphasis_for<3>(effort.weights);
    const Cloud cloud(texels, whole_block, emphasis);
    if (!effort.searches()) return pack_colours<4>(sketch_line<bc1_line>(cloud, effort), whole_block);

    const Line<3> four = fit_line<bc1_line>(cloud, effort);
    Candidate<64> best{pack_colours<4>(four, whole_block), four.error};
    if constexpr (Alone) {
        const Line<3> three = fit_line<bc1_short_line>(cloud, effort);
        best.keep_better({pack_colours<3>(three, whole_block), three.error});
    }
    return best.packed;
}

/// Texels with alpha below 128 become transparent, and have no say in the others' colours.
inline Packed<64> encode_cut_out(const Texels<4>& texels, const Effort& effort) {
    Ints visible_bits = ints(0);
    for (int i = 0; i < 16; ++i) visible_bits = visible_bits | shift_left(shift_right(texels[i][3], 7), i);
    const Subset visible(visible_bits);
    const Texels<3> colours = take_channels<3>(texels, 0);
    const Emphasis<3> emphasis = emphasis_for<3>(effort.weights);
    return pack_colours<3>(fit_line<bc1_short_line>(Cloud(colours, visible, emphasis), effort), visible);
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
