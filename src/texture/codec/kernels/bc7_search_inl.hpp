// Predicts which partitions and rotations suit a block, from its moments alone and without fitting anything.
#if defined(SMELT_CODEC_BC7_SEARCH) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_CODEC_BC7_SEARCH
#undef SMELT_CODEC_BC7_SEARCH
#else
#define SMELT_CODEC_BC7_SEARCH
#endif

#include "texture/codec/bc7_format.hpp"
#include "texture/codec/kernels/cloud_inl.hpp"

#include <bit>
#include <span>

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE {

/// Sums over some texels' offsets from the block's mean: of each channel, then of each product of two, by `scale`.
template <std::size_t Channels>
using Moments = std::array<Ints, Channels*(Channels + 3) / 2>;

/// Where `Moments` keeps the product of channels `a` and `b`, with `a <= b`.
template <std::size_t Channels>
constexpr std::size_t product_slot(std::size_t a, std::size_t b) {
    return Channels + b * (b + 1) / 2 + a;
}

/// Offsets that give every block about the same variance, so that 16 bits serve flat and busy ones alike.
template <std::size_t Channels>
HWY_NOINLINE Texels<Channels> standard_offsets(const Texels<Channels>& texels, Weights weights) {
    // The greatest at which the offsets of any subset can still be summed.
    constexpr float standard_variance = 7800;
    // A sum of sixteen is also their mean in fixed point.
    Colour<Channels> mean = texels[0];
    for (int i = 1; i < 16; ++i) {
        for (std::size_t c = 0; c < Channels; ++c) mean[c] = mean[c] + texels[i][c];
    }
    Texels<Channels> offsets = magnified_offsets(texels, whole_block, mean, emphasis_for<Channels>(weights));
    Naturals variance = as_naturals(ints(1));
    for (const Colour<Channels>& offset : offsets) {
        variance = hn::SaturatedAdd(variance, as_naturals(scaled_dot(offset, offset)));
    }
    Reals gain = standard_variance / Reals(variance);
    for (Floats& part : gain.parts) part = hn::Sqrt(part);
    const Ints quarter_gain = nearest(min(gain * (32768.0F / 4), 32767));
    for (Colour<Channels>& offset : offsets) {
        for (Ints& channel : offset) channel = scale(shift_left(channel, 2), quarter_gain);
    }
    return offsets;
}

template <std::size_t Channels>
HWY_INLINE Moments<Channels> moments_of(const Colour<Channels>& offset) {
    Moments<Channels> moments;
    for (std::size_t b = 0; b < Channels; ++b) {
        moments[b] = offset[b];
        for (std::size_t a = 0; a < Channels; ++a) {
            if (a <= b) moments[product_slot<Channels>(a, b)] = scale(offset[a], offset[b]);
        }
    }
    return moments;
}

/// One over the square root of a count of texels, as a fraction for `scale`.
inline constexpr std::array<std::int16_t, 17> inverse_roots{
    0, 32767, 23170, 18919, 16384, 14654, 13377, 12385, 11585, 10923, 10362, 9880, 9459, 9088, 8758, 8461, 8192};

/// The share of the variance along a line that is lost for want of more levels.
inline constexpr float level_loss = 0.007F;

/// Estimates the error of the best line through `count` texels, ignoring the channel `left_out`.
///
/// That error is the sum of all the covariance's eigenvalues but the greatest. The sum of its 2x2 principal minors is
/// that of the eigenvalues' products in pairs, which over the trace is nearly the same, with no need to find any.
template <std::size_t Channels>
HWY_INLINE Ints line_error(const Moments<Channels>& moments, int count, std::size_t left_out = Channels) {
    // Outweighs the rounding in a flat subset's moments, which could otherwise overflow the products below.
    constexpr int least_trace = 12;
    Colour<Channels> centre;
    Colour<Channels> variance;
    Ints trace = ints(0);
    for (std::size_t c = 0; c < Channels; ++c) {
        centre[c] = scale(moments[c], ints(inverse_roots[count]));
        variance[c] = moments[product_slot<Channels>(c, c)] - scale(centre[c], centre[c]);
        if (c != left_out) trace = trace + variance[c];
    }

    // Dividing by the trace first keeps the digits that `scale` would drop.
    const Ints divisor = hn::Max(trace, ints(0)) + ints(least_trace);
    const Ints gain = times_within(32767, divisor);
    Ints minors = ints(0);
    Ints earlier_variances = ints(0);
    for (std::size_t b = 0; b < Channels; ++b) {
        if (b == left_out) continue;
        if (b > 0) minors = minors + scale(earlier_variances * gain, variance[b]);
        earlier_variances = earlier_variances + variance[b];
        for (std::size_t a = 0; a < Channels; ++a) {
            if (a >= b || a == left_out) continue;
            const Ints covariance = moments[product_slot<Channels>(a, b)] - scale(centre[a], centre[b]);
            minors = minors - scale(covariance * gain, covariance);
        }
    }
    const Ints gain_shortfall = ints(32767) - divisor * gain;
    return minors + scale(minors, gain_shortfall) + scale(trace, ints(32768 * level_loss));
}

/// The moments of all sixteen subsets of each row, which make any partition's a sum of four.
template <std::size_t Channels>
class RowMoments {
public:
    HWY_NOINLINE explicit RowMoments(const Texels<Channels>& offsets) {
        for (int y = 0; y < 4; ++y) {
            HWY_UNROLL(16)
            for (Ints& moment : rows_[y][0]) moment = ints(0);
            for (int x = 0; x < 4; ++x) {
                const Moments<Channels> texel = moments_of(offsets[4 * y + x]);
                const int bit = 1 << x;
                HWY_UNROLL(1)
                for (int rest = 0; rest < bit; ++rest) {
                    HWY_UNROLL(16)
                    for (std::size_t m = 0; m < texel.size(); ++m)
                        rows_[y][bit | rest][m] = rows_[y][rest][m] + texel[m];
                }
            }
        }
    }

    /// `members` has a bit for each texel.
    HWY_INLINE Moments<Channels> of(unsigned members) const {
        Moments<Channels> sum;
        HWY_UNROLL(16)
        for (std::size_t m = 0; m < sum.size(); ++m) {
            sum[m] = (rows_[0][members & 15][m] + rows_[1][members >> 4 & 15][m]) +
                     (rows_[2][members >> 8 & 15][m] + rows_[3][members >> 12][m]);
        }
        return sum;
    }

private:
    std::array<std::array<Moments<Channels>, 16>, 4> rows_;
};

/// The errors that some choices promise.
template <std::size_t Count>
using Scores = std::array<Ints, Count>;

/// The number of the most promising choice, which is then out of the running. The earlier one wins a tie.
HWY_NOINLINE inline Ints take_best(std::span<Ints> scores) {
    const Ints taken = ints(32767);
    Ints least = taken;
    Ints best = ints(0);
    Ints number = ints(0);
    for (const Ints& score : scores) {
        replace(score < least, best, number);
        least = hn::Min(least, score);
        number = number + ints(1);
    }
    Ints distance = best;
    for (Ints& score : scores) {
        replace(distance == ints(0), score, taken);
        distance = distance - ints(1);
    }
    return best;
}

template <int Subsets, std::size_t Channels>
HWY_NOINLINE Scores<64> score_partitions(const Texels<Channels>& texels, Weights weights) {
    const RowMoments<Channels> rows(standard_offsets(texels, weights));
    const Moments<Channels> whole = rows.of(0xffff);
    Scores<64> scores;
    for (int partition = 0; partition < 64; ++partition) {
        Moments<Channels> rest;
        HWY_UNROLL(16)
        for (std::size_t m = 0; m < rest.size(); ++m) rest[m] = whole[m];
        int rest_count = 16;
        Ints score = ints(0);
        HWY_UNROLL(2)
        for (int subset = 1; subset < Subsets; ++subset) {
            const unsigned members = bc7::members<Subsets>[subset][partition];
            const int count = std::popcount(members);
            const Moments<Channels> inside = rows.of(members);
            score = score + line_error<Channels>(inside, count);
            HWY_UNROLL(16)
            for (std::size_t m = 0; m < rest.size(); ++m) rest[m] = rest[m] - inside[m];
            rest_count -= count;
        }
        scores[partition] = score + line_error<Channels>(rest, rest_count);
    }
    return scores;
}

/// For each channel, the error of the others if it gets a line of its own.
template <std::size_t Channels>
HWY_NOINLINE Scores<Channels> score_lone_channels(const Texels<Channels>& texels, Weights weights) {
    const Texels<Channels> offsets = standard_offsets(texels, weights);
    Moments<Channels> whole = moments_of(offsets[0]);
    for (int i = 1; i < 16; ++i) {
        const Moments<Channels> texel = moments_of(offsets[i]);
        HWY_UNROLL(16)
        for (std::size_t m = 0; m < whole.size(); ++m) whole[m] = whole[m] + texel[m];
    }
    Scores<Channels> scores;
    HWY_UNROLL(4)
    for (std::size_t c = 0; c < Channels; ++c) scores[c] = line_error<Channels>(whole, 16, c);
    return scores;
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
