// The one-channel block of BC3, BC4 and BC5: eight levels on a line, or six and the two extreme values.
//
// Signed values are fitted as 0 to 254, and moved down to their own range when packed.
#if defined(SMELT_CODEC_BC4) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_CODEC_BC4
#undef SMELT_CODEC_BC4
#else
#define SMELT_CODEC_BC4
#endif

#include "texture/codec/kernels/line_fit_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE {

template <bool Signed>
inline constexpr int bc4_top = Signed ? 254 : 255;

template <bool Signed, int Levels>
inline constexpr LineFormat bc4_line{.levels = Levels, .bits = {8}, .top = bc4_top<Signed>};

template <bool Signed>
HWY_INLINE Packed<64> pack_channel(const Ends<1>& ends, const Indices& codes) {
    BitWriter<64> bits;
    for (const Colour<1>& end : ends) bits.put(Signed ? (end[0] - ints(127)) & ints(255) : end[0], 8);
    HWY_UNROLL(16)
    for (const Ints& code : codes) bits.put(code, 3);
    return bits.packed();
}

template <bool Signed>
HWY_INLINE Candidate<64> try_eight_levels(const Texels<1>& texels, const Effort& effort) {
    const WholeBlock whole;
    Line<1> line = fit_line<bc4_line<Signed, 8>>(Cloud(texels, whole), effort);
    // Eight levels need the greater end first. Equal ends have only index 0, which means the same in both layouts.
    reverse_where(line.ends[0][0] < line.ends[1][0], line, 8, whole);
    HWY_UNROLL(16)
    for (Ints& index : line.indices) index = ends_first(index, 8);
    return {pack_channel<Signed>(line.ends, line.indices), line.error};
}

HWY_INLINE Mask has_extremes(const Texels<1>& texels, int top) {
    Ints lowest = texels[0][0];
    Ints highest = lowest;
    HWY_UNROLL(16)
    for (const Colour<1>& texel : texels) {
        lowest = hn::Min(lowest, texel[0]);
        highest = hn::Max(highest, texel[0]);
    }
    return hn::Or(lowest == ints(0), highest == ints(top));
}

/// The line need only cover the inner values, which suits the edges of cut-outs and masks.
template <bool Signed>
HWY_NOINLINE Candidate<64> try_six_levels(const Texels<1>& texels, const Effort& effort) {
    const auto is_inner = [](Ints value) HWY_ATTR { return hn::And(value > ints(0), value < ints(bc4_top<Signed>)); };
    Ints inner_bits = ints(0);
    for (int i = 0; i < 16; ++i) inner_bits = inner_bits | hn::IfThenElseZero(is_inner(texels[i][0]), ints(1 << i));
    const Subset inner(inner_bits);
    Line<1> line = fit_line<bc4_line<Signed, 6>>(Cloud(texels, inner), effort);
    reverse_where(line.ends[0][0] > line.ends[1][0], line, 6, inner);
    for (int i = 0; i < 16; ++i) {
        const Ints extreme = ints(6) + shift_right(texels[i][0], 7);
        line.indices[i] = select(is_inner(texels[i][0]), ends_first(line.indices[i], 6), extreme);
    }
    return {pack_channel<Signed>(line.ends, line.indices), line.error};
}

template <bool Signed>
Packed<64> encode_channel(Texels<1> texels, const Effort& effort) {
    if constexpr (Signed) {
        // The nearest of one value fewer. 127 and 128 both stand for 0, so a flat normal is exactly flat.
        for (Colour<1>& texel : texels) texel[0] = texel[0] - shift_right(texel[0], 7);
    }
    Candidate<64> best = try_eight_levels<Signed>(texels, effort);
    const Mask promising = hn::And(has_extremes(texels, bc4_top<Signed>), 0.0F < best.error);
    if (any(promising)) {
        // Only promising lanes may change, or a block would depend on its neighbours in the vector.
        const Candidate<64> six = try_six_levels<Signed>(texels, effort);
        replace(hn::And(promising, six.error < best.error), best.packed, six.packed);
    }
    return best.packed;
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
