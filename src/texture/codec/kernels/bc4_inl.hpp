// The one-channel block of BC3, BC4 and BC5: eight levels on a line, or six and the values 0 and 255.
#if defined(SMELT_CODEC_BC4) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_CODEC_BC4
#undef SMELT_CODEC_BC4
#else
#define SMELT_CODEC_BC4
#endif

#include "texture/codec/kernels/line_fit_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE {

inline constexpr LineFormat bc4_eight_levels{8, {8}};
inline constexpr LineFormat bc4_six_levels{6, {8}};

HWY_INLINE Packed<64> pack_channel(const Ends<1>& ends, const Indices& codes) {
    BitWriter<64> bits;
    for (const Colour<1>& end : ends) bits.put(end[0], 8);
    HWY_UNROLL(16)
    for (const Ints& code : codes) bits.put(code, 3);
    return bits.packed();
}

HWY_INLINE Candidate<64> try_eight_levels(const Texels<1>& texels, const Effort& effort) {
    const WholeBlock whole;
    Line<1> line = fit_line<bc4_eight_levels>(Cloud(texels, whole), effort);
    // Eight levels need the greater end first. Equal ends have only index 0, which means the same in both layouts.
    reverse_where(line.ends[0][0] < line.ends[1][0], line, bc4_eight_levels.levels, whole);
    HWY_UNROLL(16)
    for (Ints& index : line.indices) index = ends_first(index, bc4_eight_levels.levels);
    return {pack_channel(line.ends, line.indices), line.error};
}

/// Neither 0 nor 255.
HWY_INLINE Mask is_inner(Ints value) {
    return ((value + ints(1)) & ints(254)) > ints(0);
}

HWY_INLINE Mask has_extremes(const Texels<1>& texels) {
    Ints lowest = texels[0][0];
    Ints highest = lowest;
    HWY_UNROLL(16)
    for (const Colour<1>& texel : texels) {
        lowest = hn::Min(lowest, texel[0]);
        highest = hn::Max(highest, texel[0]);
    }
    return hn::Or(lowest == ints(0), highest == ints(255));
}

/// The line need only cover the inner values, which suits the edges of cut-outs and masks.
HWY_NOINLINE inline Candidate<64> try_six_levels(const Texels<1>& texels, const Effort& effort) {
    Ints inner_bits = ints(0);
    for (int i = 0; i < 16; ++i) inner_bits = inner_bits | hn::IfThenElseZero(is_inner(texels[i][0]), ints(1 << i));
    const Subset inner(inner_bits);
    Line<1> line = fit_line<bc4_six_levels>(Cloud(texels, inner), effort);
    reverse_where(line.ends[0][0] > line.ends[1][0], line, bc4_six_levels.levels, inner);
    for (int i = 0; i < 16; ++i) {
        const Ints extreme = ints(6) + (texels[i][0] & ints(1));
        line.indices[i] = select(is_inner(texels[i][0]), ends_first(line.indices[i], bc4_six_levels.levels), extreme);
    }
    return {pack_channel(line.ends, line.indices), line.error};
}

inline Packed<64> encode_channel(const Texels<1>& texels, const Effort& effort) {
    Candidate<64> best = try_eight_levels(texels, effort);
    const Mask promising = hn::And(has_extremes(texels), 0.0F < best.error);
    if (any(promising)) {
        // Only promising lanes may change, or a block would depend on its neighbours in the vector.
        const Candidate<64> six = try_six_levels(texels, effort);
        replace(hn::And(promising, six.error < best.error), best.packed, six.packed);
    }
    return best.packed;
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
