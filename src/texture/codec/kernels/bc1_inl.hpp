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

inline Packed<64> encode_colours(const Texels<3>& texels, const Effort& effort) {
    const WholeBlock whole;
    Line<3> line = fit_line<bc1_line>(Cloud(texels, whole), effort);

    // Four levels need the greater end first. Equal ends have only index 0, so they never show the transparent one.
    const Mask rising = less(as_naturals(to_565(line.ends[0])), as_naturals(to_565(line.ends[1])));
    reverse_where(rising, line, bc1_line.levels, whole);

    BitWriter<64> bits;
    for (const Colour<3>& end : line.ends) bits.put(to_565(end), 16);
    HWY_UNROLL(16)
    for (const Ints& level : line.indices) bits.put(ends_first(level, bc1_line.levels), 2);
    return bits.packed();
}

/// Texels with alpha below 128 become transparent, and have no say in the others' colours.
inline Packed<64> encode_cut_out(const Texels<4>& texels, const Effort& effort) {
    Ints visible_bits = ints(0);
    for (int i = 0; i < 16; ++i) visible_bits = visible_bits | shift_left(shift_right(texels[i][3], 7), i);
    const Subset visible(visible_bits);
    const Texels<3> colours = take_channels<3>(texels, 0);
    Line<3> line = fit_line<bc1_short_line>(Cloud(colours, visible), effort);

    const Mask falling = less(as_naturals(to_565(line.ends[1])), as_naturals(to_565(line.ends[0])));
    reverse_where(falling, line, bc1_short_line.levels, visible);

    BitWriter<64> bits;
    for (const Colour<3>& end : line.ends) bits.put(to_565(end), 16);
    HWY_UNROLL(16)
    for (int i = 0; i < 16; ++i) {
        bits.put(visible.only(i, ends_first(line.indices[i], bc1_short_line.levels) ^ ints(3)) ^ ints(3), 2);
    }
    return bits.packed();
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
