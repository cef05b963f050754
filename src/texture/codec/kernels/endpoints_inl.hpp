// Rounds the ends of a line to values that a format can store.
#if defined(SMELT_CODEC_ENDPOINTS) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_CODEC_ENDPOINTS
#undef SMELT_CODEC_ENDPOINTS
#else
#define SMELT_CODEC_ENDPOINTS
#endif

#include "texture/codec/kernels/cloud_inl.hpp"
#include "texture/codec/kernels/line_format.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE {

/// Both ends of a line, as the decoder expands them to 8 bits.
template <std::size_t Channels>
using Ends = std::array<Colour<Channels>, 2>;

/// The least-squares answer, in fixed point.
template <std::size_t Channels>
struct IdealEnds {
    Ends<Channels> ends;
    /// How far the second end should move against an error in the first, as a fraction for `scale`.
    Ints coupling;
};

template <std::size_t Channels>
struct Rounded {
    Colour<Channels> colour;
    /// From the target, in fixed point.
    Colour<Channels> miss;
    Naturals error;
};

/// The storable colour nearest to `target`. `p_bit` counts only where the format has p-bits.
template <LineFormat Format, std::size_t Channels>
HWY_INLINE Rounded<Channels> round_end(const Colour<Channels>& target, int p_bit) {
    constexpr int p_width = Format.parity == Parity::None ? 0 : 1;
    Rounded<Channels> rounded;
    rounded.error = hn::Zero(NaturalTag());
    for (std::size_t c = 0; c < Channels; ++c) {
        const int bits = Format.bits[c] + p_width;
        const Ints wanted = clamp(target[c], ints(Format.top * fixed_one));
        // Expansion adds a copy of the top bits and the p-bit; without them, what remains is on an even grid.
        const Ints copy = shift_left(shift_right(wanted, fraction_bits + bits), fraction_bits);
        const Ints even = wanted - copy - ints(p_bit * fixed_one << (8 - bits));
        const Ints code =
            clamp(scale(even, ints(1 << (7 - fraction_bits + Format.bits[c]))), ints((1 << Format.bits[c]) - 1));
        const Ints top = shift_left(code, 8 - Format.bits[c]) | ints(p_bit << (8 - bits));
        rounded.colour[c] = top | shift_right(top, bits);
        rounded.miss[c] = shift_left(rounded.colour[c], fraction_bits) - wanted;
        rounded.error = add_square(rounded.error, rounded.miss[c]);
    }
    return rounded;
}

template <LineFormat Format, std::size_t Channels>
HWY_INLINE Rounded<Channels> round_end_with_either_p_bit(const Colour<Channels>& target) {
    Rounded<Channels> best = round_end<Format>(target, 0);
    const Rounded<Channels> odd = round_end<Format>(target, 1);
    const Mask better = less(odd.error, best.error);
    replace(better, best.colour, odd.colour);
    replace(better, best.miss, odd.miss);
    best.error = hn::Min(best.error, odd.error);
    return best;
}

/// Where the second end belongs now that the first has moved. Rounding the two apart would let their errors add up in
/// the middle of the line, where most texels are.
template <std::size_t Channels>
HWY_INLINE Colour<Channels> second_target(const IdealEnds<Channels>& ideal, const Rounded<Channels>& first) {
    Colour<Channels> target;
    for (std::size_t c = 0; c < Channels; ++c) target[c] = ideal.ends[1][c] - scale(first.miss[c], ideal.coupling);
    return target;
}

/// Channel by channel, since GCC copies a whole array in pieces that stall the next wide load.
template <std::size_t Channels>
HWY_INLINE void set_ends(Ends<Channels>& ends, const Rounded<Channels>& first, const Rounded<Channels>& second) {
    for (std::size_t c = 0; c < Channels; ++c) {
        ends[0][c] = first.colour[c];
        ends[1][c] = second.colour[c];
    }
}

/// Returns how far the ends had to move.
template <LineFormat Format, std::size_t Channels>
HWY_INLINE Naturals quantise_with(int p_bit, const IdealEnds<Channels>& ideal, Ends<Channels>& ends) {
    const Rounded<Channels> first = round_end<Format>(ideal.ends[0], p_bit);
    const Rounded<Channels> second = round_end<Format>(second_target(ideal, first), p_bit);
    set_ends(ends, first, second);
    return hn::SaturatedAdd(first.error, second.error);
}

template <LineFormat Format, std::size_t Channels>
HWY_INLINE void quantise(const IdealEnds<Channels>& ideal, Ends<Channels>& ends) {
    if constexpr (Format.parity == Parity::PerEnd) {
        const Rounded<Channels> first = round_end_with_either_p_bit<Format>(ideal.ends[0]);
        set_ends(ends, first, round_end_with_either_p_bit<Format>(second_target(ideal, first)));
    } else if constexpr (Format.parity == Parity::Shared) {
        Ends<Channels> odd_ends;
        const Naturals even_error = quantise_with<Format>(0, ideal, ends);
        const Naturals odd_error = quantise_with<Format>(1, ideal, odd_ends);
        replace(less(odd_error, even_error), ends, odd_ends);
    } else {
        quantise_with<Format>(Format.parity == Parity::Odd ? 1 : 0, ideal, ends);
    }
}

/// The storable value `steps` away from one in channel `c`, with the same p-bit.
template <LineFormat Format>
HWY_INLINE Ints neighbour(Ints value, std::size_t c, int steps) {
    const int bits = Format.bits[c] + (Format.parity == Parity::None ? 0 : 1);
    const Ints moved = (value & ints(0xff00 >> bits)) + ints(steps * (256 >> Format.bits[c]));
    return select(clamp(moved, ints(Format.top)) == moved, moved | shift_right(moved, bits), value);
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
