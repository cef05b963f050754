// Texels as a cloud of points in colour space: their mean, their covariance and their order along the principal axis.
#if defined(SMELT_CODEC_CLOUD) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_CODEC_CLOUD
#undef SMELT_CODEC_CLOUD
#else
#define SMELT_CODEC_CLOUD
#endif

#include "texture/codec/kernels/blocks_inl.hpp"

#include <optional>

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE {

/// Means and unquantised endpoints have four bits below the point.
inline constexpr int fraction_bits = 4;
inline constexpr int fixed_one = 1 << fraction_bits;

/// A single channel is its own axis, with this many bits below the point.
inline constexpr int channel_place_bits = 6;

/// All sixteen texels. It stands in for a `Subset` and costs nothing.
struct WholeBlock {
    HWY_INLINE static Ints only(int, Ints value) { return value; }
    HWY_INLINE static Reals count() { return 16.0F; }
};

inline constexpr WholeBlock whole_block;

/// Some of a block's texels, not the same ones in every lane.
class Subset {
public:
    /// From one bit for each texel.
    HWY_INLINE explicit Subset(Ints bits) : count_(ints(0)) {
        for (int i = 15; i >= 0; --i, bits = bits + bits) {
            members_[i] = hn::BroadcastSignBit(bits);
            count_ = count_ - members_[i];
        }
    }

    /// Zero where the texel is no member.
    HWY_INLINE Ints only(int texel, Ints value) const { return value & members_[texel]; }

    /// At least 1, so that it can divide.
    HWY_INLINE Reals count() const { return Reals(as_naturals(hn::Max(count_, ints(1)))); }

private:
    std::array<Ints, 16> members_;
    Ints count_;
};

/// What a difference in each channel is multiplied by before it is squared. None, if all count alike.
template <std::size_t Channels>
using Emphasis = std::optional<std::array<Reals, Channels>>;

/// The square roots of Rec. 709's shares of luminance, tripled so that an error in grey counts as it does in alpha.
inline constexpr std::array<float, 4> luminance_emphasis{0.7986F, 1.4648F, 0.4654F, 1};

template <std::size_t Channels>
HWY_INLINE Emphasis<Channels> emphasis_for(Weights weights) {
    Emphasis<Channels> emphasis;
    if (weights == Weights::Luminance) {
        emphasis.emplace();
        for (std::size_t c = 0; c < Channels; ++c) (*emphasis)[c] = luminance_emphasis[c];
    }
    return emphasis;
}

/// Applies the emphasis to what are squares already.
template <std::size_t Channels>
HWY_INLINE void weigh(std::array<Reals, Channels>& values, const Emphasis<Channels>& emphasis) {
    if (HWY_LIKELY(!emphasis)) return;
    for (std::size_t c = 0; c < Channels; ++c) values[c] = values[c] * (*emphasis)[c] * (*emphasis)[c];
}

template <std::size_t Channels>
HWY_INLINE Reals total(const std::array<Reals, Channels>& values) {
    Reals sum = values[0];
    for (std::size_t c = 1; c < Channels; ++c) sum = sum + values[c];
    return sum;
}

template <std::size_t Channels>
using Matrix = std::array<Colour<Channels>, Channels>;

/// A covariance may be this large before the dot products that find the axis, or those with it, overflow.
inline constexpr float largest_entry = 23000;

/// How many whole times a positive `value` fits into `limit`.
HWY_INLINE Ints times_within(float limit, Ints value) {
    return nearest(limit / Reals(as_naturals(value)) - 0.5F);
}

/// Shrinks the channels that count less. Returns the greatest offset that remains.
template <std::size_t Channels>
HWY_NOINLINE Ints emphasise(Texels<Channels>& offsets, const std::array<Reals, Channels>& emphasis) {
    Ints reach = ints(1);
    for (std::size_t c = 0; c < Channels; ++c) {
        const Ints fraction = nearest(emphasis[c] * (32767 / luminance_emphasis[1]));
        for (Colour<Channels>& offset : offsets) {
            offset[c] = scale(offset[c], fraction);
            reach = hn::Max(reach, hn::Abs(offset[c]));
        }
    }
    return reach;
}

/// Offsets from the mean, magnified in each lane to use 16 bits well however flat the block is.
template <std::size_t Channels, typename Members>
HWY_INLINE Texels<Channels> magnified_offsets(const Texels<Channels>& texels, const Members& members,
                                              const Colour<Channels>& mean, const Emphasis<Channels>& emphasis) {
    // Sixteen products of two such offsets, each taken by `scale`, stay below `largest_entry`.
    constexpr float largest_offset = 6000;
    Texels<Channels> offsets;
    Ints reach = ints(1);
    HWY_UNROLL(4)
    for (int i = 0; i < 16; ++i) {
        // A maximum for each texel keeps the chain of dependent steps short.
        Ints farthest = ints(0);
        for (std::size_t c = 0; c < Channels; ++c) {
            offsets[i][c] = members.only(i, shift_left(texels[i][c], fraction_bits) - mean[c]);
            farthest = c == 0 ? hn::Abs(offsets[i][c]) : hn::Max(farthest, hn::Abs(offsets[i][c]));
        }
        reach = hn::Max(reach, farthest);
    }
    if (emphasis) reach = emphasise(offsets, *emphasis);
    const Ints gain = times_within(largest_offset, reach);
    HWY_UNROLL(4)
    for (Colour<Channels>& offset : offsets) {
        for (Ints& channel : offset) channel = channel * gain;
    }
    return offsets;
}

template <std::size_t Channels>
HWY_INLINE Matrix<Channels> covariance_of(const Texels<Channels>& offsets) {
    Matrix<Channels> covariance;
    for (std::size_t a = 0; a < Channels; ++a) {
        for (std::size_t b = 0; b < Channels; ++b) covariance[a][b] = ints(0);
    }
    for (const Colour<Channels>& offset : offsets) {
        for (std::size_t a = 0; a < Channels; ++a) {
            for (std::size_t b = 0; b < Channels; ++b) {
                if (b >= a) covariance[a][b] = covariance[a][b] + scale(offset[a], offset[b]);
            }
        }
    }
    for (std::size_t a = 0; a < Channels; ++a) {
        for (std::size_t b = 0; b < Channels; ++b) {
            if (b < a) covariance[a][b] = covariance[b][a];
        }
    }
    return covariance;
}

template <std::size_t Channels>
HWY_INLINE Ints scaled_dot(const Colour<Channels>& a, const Colour<Channels>& b) {
    Ints sum = scale(a[0], b[0]);
    for (std::size_t c = 1; c < Channels; ++c) sum = sum + scale(a[c], b[c]);
    return sum;
}

/// One step of power iteration from the row of the channel that varies most, which is never at right angles to the
/// answer. Least squares corrects what remains.
template <std::size_t Channels>
HWY_INLINE Colour<Channels> principal_axis(const Matrix<Channels>& covariance) {
    Colour<Channels> guess = covariance[0];
    Ints greatest = covariance[0][0];
    for (std::size_t c = 1; c < Channels; ++c) {
        replace(covariance[c][c] > greatest, guess, covariance[c]);
        greatest = hn::Max(greatest, covariance[c][c]);
    }

    const Ints gain = times_within(largest_entry, hn::Max(greatest, ints(1)));
    for (Ints& component : guess) component = hn::ShiftRight<2>(component * gain);
    Colour<Channels> axis;
    for (std::size_t c = 0; c < Channels; ++c) {
        Colour<Channels> row = covariance[c];
        for (Ints& entry : row) entry = entry * gain;
        axis[c] = scaled_dot(row, guess);
    }
    return axis;
}

/// Refers to the texels, members and emphasis that it is made from.
template <std::size_t Channels, typename Members>
struct Cloud {
    /// What `to_unit` makes of `range`.
    static constexpr int unit = 256;

    const Texels<Channels>& texels;
    const Members& members;
    const Emphasis<Channels>& emphasis;
    Reals count;
    Reals inverse_count;
    std::array<Reals, Channels> mean;
    /// Each texel's place along the principal axis, in a measure that differs from lane to lane.
    std::array<Ints, 16> along;
    Ints lowest;
    Ints range;
    /// A fraction for `scale`.
    Ints to_unit;

    HWY_NOINLINE Cloud(const Texels<Channels>& block, const Members& subset, const Emphasis<Channels>& factors)
        : texels(block), members(subset), emphasis(factors), count(subset.count()), inverse_count(1.0F / count) {
        project(find_mean());
        find_range();
    }

private:
    /// Also returns it in fixed point.
    HWY_INLINE Colour<Channels> find_mean() {
        Colour<Channels> fixed;
        for (std::size_t c = 0; c < Channels; ++c) {
            Ints sum = ints(0);
            HWY_UNROLL(16)
            for (int i = 0; i < 16; ++i) sum = sum + members.only(i, texels[i][c]);
            mean[c] = Reals(as_naturals(sum)) * inverse_count;
            fixed[c] = nearest(mean[c] * fixed_one);
        }
        return fixed;
    }

    /// Texels outside the subset go to the mean, where they can't stretch the range.
    HWY_INLINE void project(const Colour<Channels>& centre) {
        if constexpr (Channels == 1) {
            const Ints origin = shift_left(centre[0], channel_place_bits - fraction_bits);
            HWY_UNROLL(4)
            for (int i = 0; i < 16; ++i) {
                along[i] = members.only(i, shift_left(texels[i][0], channel_place_bits) - origin);
            }
        } else {
            const Texels<Channels> offsets = magnified_offsets(texels, members, centre, emphasis);
            const Colour<Channels> axis = principal_axis(covariance_of(offsets));
            HWY_UNROLL(4)
            for (int i = 0; i < 16; ++i) along[i] = scaled_dot(offsets[i], axis);
        }
    }

    HWY_INLINE void find_range() {
        Ints low = ints(0);
        Ints high = ints(0);
        HWY_UNROLL(16)
        for (const Ints& place : along) {
            low = hn::Min(low, place);
            high = hn::Max(high, place);
        }
        lowest = low;
        range = hn::Max(high - low, ints(unit + 1));
        to_unit = nearest(32768.0F * unit / Reals(as_naturals(range)));
    }
};

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
