// The colour block of BC1 and BC3: one line of four levels between two 5:6:5 colours.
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

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
