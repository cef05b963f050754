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

inline constexpr Emphasis<1> no_emphasis;

/// Values this near to an extreme may be better off rounded to it than stretching the line.
inline constexpr int near_extreme = 12;

/// The order of the ends tells eight levels from six. Equal ends have only index 0, which means the same in both.
/// Texels that aren't members take the nearer extreme.
template <bool Signed, int Levels, typename Members>
HWY_INLINE Packed<64> pack_channel(const Cloud<1, Members>& cloud, const Line<1>& line) {
    const Ints first = line.ends[0][0];
    const Ints second = line.ends[1][0];
    const Mask reversed = Levels == 8 ? first < second : first > second;
    BitWriter<64> bits;
    for (const Ints end : {select(reversed, second, first), select(reversed, first, second)}) {
        bits.put(Signed ? (end - ints(127)) & ints(255) : end, 8);
    }
    const Ints origin = hn::IfThenElseZero(reversed, ints(Levels - 1));
    HWY_UNROLL(16)
    for (int i = 0; i < 16; ++i) {
        // The ends have codes 0 and 1, and the levels between them follow.
        const Ints level = hn::Abs(origin - line.indices[i]);
        const Ints code = select(level == ints(Levels - 1), ints(1), level + hn::Min(level, ints(1)));
        const Ints extreme = ints(6) + shift_right(cloud.texels[i][0], 7);
        bits.put(Levels == 8 ? code : cloud.members.only(i, code ^ extreme) ^ extreme, 3);
    }
    return bits.packed();
}

/// The line need only cover the values more than `margin` from the extremes, which suits cut-outs and masks.
template <bool Signed>
HWY_NOINLINE Candidate<64> try_six_levels(const Texels<1>& texels, const Effort& effort, int margin) {
    Ints inner_bits = ints(0);
    Naturals outer_error = hn::Zero(NaturalTag());
    for (int i = 0; i < 16; ++i) {
        const Ints distance = hn::Min(texels[i][0], ints(bc4_top<Signed>) - texels[i][0]);
        const Mask inside = distance > ints(margin);
        inner_bits = inner_bits | hn::IfThenElseZero(inside, ints(1 << i));
        outer_error = add_square(outer_error, hn::IfThenZeroElse(inside, distance));
    }
    const Subset inner(inner_bits);
    const Cloud cloud(texels, inner, no_emphasis);
    const Line<1> line = fit_line<bc4_line<Signed, 6>>(cloud, effort);
    return {pack_channel<Signed, 6>(cloud, line), line.error + Reals(outer_error)};
}

template <bool Signed, std::size_t Channels>
Packed<64> encode_channel(const Texels<Channels>& source, int channel, const Effort& effort) {
    Texels<1> texels;
    Ints lowest = ints(255);
    Ints highest = ints(0);
    HWY_UNROLL(16)
    for (int i = 0; i < 16; ++i) {
        Ints value = source[i][channel];
        // The nearest of one value fewer. 127 and 128 both stand for 0, so a flat normal is exactly flat.
        if constexpr (Signed) value = value - shift_right(value, 7);
        texels[i][0] = value;
        lowest = hn::Min(lowest, value);
        highest = hn::Max(highest, value);
    }
    const Cloud cloud(texels, whole_block, no_emphasis);
    const Ints clearance = hn::Min(lowest, ints(bc4_top<Signed>) - highest);
    // Eight adjacent values are exact already.
    const Mask has_extremes = hn::And(clearance == ints(0), highest - lowest > ints(7));
    if (!effort.searches() && !any(has_extremes)) {
        return pack_channel<Signed, 8>(cloud, sketch_line<bc4_line<Signed, 8>>(cloud, effort));
    }

    const Line<1> eight = fit_line<bc4_line<Signed, 8>>(cloud, effort);
    Candidate<64> best{pack_channel<Signed, 8>(cloud, eight), eight.error};
    const Candidate<64> six = try_six_levels<Signed>(texels, effort, 0);
    if (effort.searches()) {
        best.keep_better(six);
        // A lane with no value that near would only repeat its last try.
        if (any(clearance < ints(near_extreme + 1)))
            best.keep_better(try_six_levels<Signed>(texels, effort, near_extreme));
    } else {
        // Other lanes may not change, or a block would depend on its neighbours in the vector.
        replace(hn::And(has_extremes, six.error < best.error), best.packed, six.packed);
    }
    return best.packed;
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
