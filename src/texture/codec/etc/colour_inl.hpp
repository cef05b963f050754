// What the five colour modes share: the measure of error, quantising, and choosing from four colours.
#if defined(SMELT_ETC_COLOUR) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_ETC_COLOUR
#undef SMELT_ETC_COLOUR
#else
#define SMELT_ETC_COLOUR
#endif

#include "texture/codec/etc/common_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE::etc {

using Rgb = Colour<3>;

/// Unquantised colours are in eighths.
inline constexpr int fine_bits = 3;

/// Error is the squared distance between colours as they are *seen*: each channel shrunk by the root of its weight.
class Metric {
public:
    HWY_NOINLINE Metric(const Texels<3>& texels, Weights weights) {
        // The shares are Rec. 601's, and the gains their roots relative to green's.
        const bool uniform = weights == Weights::Uniform;
        const auto shares = uniform ? std::array{0.33334F, 0.33334F, 0.33334F} : std::array{0.299F, 0.587F, 0.114F};
        const auto gains = uniform ? std::array{0.9999F, 0.9999F, 0.9999F} : std::array{0.714F, 0.9999F, 0.441F};
        const Mask halved = is_garish(texels);
        error_factor_ = select(halved, ints(4), ints(1));
        for (int c = 0; c < 3; ++c) {
            shares_[c] = fraction(shares[c]);
            gains_[c] = select(halved, fraction(gains[c] / 2), fraction(gains[c]));
        }
    }

    HWY_INLINE Ints see(Ints value, int channel) const { return scale(value, gains_[channel]); }

    HWY_INLINE Rgb see(const Rgb& colour) const { return {see(colour[0], 0), see(colour[1], 1), see(colour[2], 2)}; }

    /// The grey nearest to a colour.
    HWY_INLINE Ints luma(const Rgb& colour) const {
        return scale(colour[0], shares_[0]) + scale(colour[1], shares_[1]) + scale(colour[2], shares_[2]);
    }

    /// On the scale that all blocks share.
    HWY_INLINE Reals full_size(Naturals error) const { return Reals(error) * Reals(error_factor_); }

private:
    /// Blocks with hues so far apart that their errors would saturate are seen at half size.
    HWY_INLINE static Mask is_garish(const Texels<3>& texels) {
        constexpr int widest_tame_range = 160;
        Ints widest = ints(0);
        for (const int c : {0, 2}) {
            Ints low = ints(255);
            Ints high = ints(-255);
            for (const Rgb& texel : texels) {
                low = hn::Min(low, texel[c] - texel[1]);
                high = hn::Max(high, texel[c] - texel[1]);
            }
            widest = hn::Max(widest, high - low);
        }
        return widest > ints(widest_tame_range);
    }

    Rgb shares_;
    Rgb gains_;
    Ints error_factor_;
};

HWY_INLINE Rgb refined(const Rgb& colour) {
    return {shift_left(colour[0], fine_bits), shift_left(colour[1], fine_bits), shift_left(colour[2], fine_bits)};
}

HWY_INLINE Rgb operator+(const Rgb& colour, Ints grey) {
    return {colour[0] + grey, colour[1] + grey, colour[2] + grey};
}

struct Texel {
    Rgb colour;
    Rgb seen;
    /// In eighths.
    Ints luma;
};

struct Block {
    Metric metric;
    /// In reading order.
    std::array<Texel, 16> texels;

    HWY_NOINLINE Block(const Texels<3>& colours, Weights weights) : metric(colours, weights) {
        for (int i = 0; i < 16; ++i) {
            for (int c = 0; c < 3; ++c) {
                texels[i].colour[c] = colours[i][c];
                texels[i].seen[c] = metric.see(colours[i][c], c);
            }
            texels[i].luma = metric.luma(refined(colours[i]));
        }
    }
};

/// The code of `bits` bits nearest to a fine value.
HWY_INLINE Ints quantise(Ints fine, int bits) {
    const int highest = (1 << bits) - 1;
    return clamp(scale(fine, fraction(static_cast<float>(highest) / (255 << fine_bits))), ints(highest));
}

HWY_INLINE Rgb quantise(const Rgb& fine, int bits) {
    return {quantise(fine[0], bits), quantise(fine[1], bits), quantise(fine[2], bits)};
}

/// The distance between neighbouring codes, in eighths.
constexpr float fine_step(int bits) {
    return (255 << fine_bits) / static_cast<float>((1 << bits) - 1);
}

HWY_INLINE Ints expand(Ints code, int bits) {
    return shift_left(code, 8 - bits) | shift_right(code, 2 * bits - 8);
}

HWY_INLINE Rgb expand(const Rgb& code, int bits) {
    return {expand(code[0], bits), expand(code[1], bits), expand(code[2], bits)};
}

/// The four colours that texels choose from, as seen.
using Palette = std::array<Rgb, 4>;

HWY_INLINE Rgb shade(const Metric& metric, const Rgb& base, Ints modifier) {
    const Ints white = ints(255);
    return metric.see(
        {clamp(base[0] + modifier, white), clamp(base[1] + modifier, white), clamp(base[2] + modifier, white)});
}

HWY_INLINE Naturals distance(const Rgb& a, const Rgb& b) {
    const Ints red = a[0] - b[0];
    return add_square(add_square(as_naturals(red * red), a[1] - b[1]), a[2] - b[2]);
}

HWY_INLINE Naturals least_distance(const Rgb& seen, const Palette& palette) {
    return hn::Min(hn::Min(distance(seen, palette[0]), distance(seen, palette[1])),
                   hn::Min(distance(seen, palette[2]), distance(seen, palette[3])));
}

/// A texel's nearest colour: the two bits of its index, and how far it is.
struct Choice {
    Mask high;
    Mask low;
    Naturals error;
};

HWY_INLINE Choice choose(const Rgb& seen, const Palette& palette) {
    Naturals first = distance(seen, palette[0]);
    Naturals second = distance(seen, palette[2]);
    const Mask first_low = improves(first, distance(seen, palette[1]));
    const Mask second_low = improves(second, distance(seen, palette[3]));
    const Mask high = improves(first, second);
    return {high, hn::Or(hn::And(high, second_low), hn::AndNot(high, first_low)), first};
}

/// The lower half of a block: the high bits of all indices, then the low bits.
struct IndexPlanes {
    Ints high;
    Ints low;

    HWY_INLINE IndexPlanes() : high(ints(0)), low(high) {}

    HWY_INLINE void set(Ints bit, const Choice& choice) {
        high = high | hn::IfThenElseZero(choice.high, bit);
        low = low | hn::IfThenElseZero(choice.low, bit);
    }
};

// The T, H and planar modes are told by which channel, read as the differential mode's base and delta, first leaves
// the range. These fill in the spare bits of that byte, which is the low one of `word` moved up by `shift`.

/// Bit 7 is spare.
HWY_INLINE Ints kept_in_range(Ints word, int shift) {
    return word | field(word, shift + 2, 1, shift + 7);
}

/// Bits 7, 6, 5 and 2 are spare.
HWY_INLINE Ints pushed_out_of_range(Ints word, int shift) {
    const Mask upward = field(word, shift + 3, 2, 0) + field(word, shift, 2, 0) > ints(3);
    return word | select(upward, ints(0xe0 << shift), ints(0x04 << shift));
}

/// Set in the second word of every mode but the individual one.
inline constexpr int differential_bit = 2;

} // namespace smelt::texture::HWY_NAMESPACE::etc
HWY_AFTER_NAMESPACE();

#endif
