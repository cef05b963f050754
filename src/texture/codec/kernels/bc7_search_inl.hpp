// Predicts which partition and which rotation suit a block, from its moments alone and without fitting anything.
#if defined(SMELT_CODEC_BC7_SEARCH) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_CODEC_BC7_SEARCH
#undef SMELT_CODEC_BC7_SEARCH
#else
#define SMELT_CODEC_BC7_SEARCH
#endif

#include "texture/codec/bc7_format.hpp"
#include "texture/codec/kernels/cloud_inl.hpp"

#include <bit>
#include <limits>

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE {

/// Sums over some texels: of each channel, then of each product of two. They are integers that floats hold exactly.
template <std::size_t Channels>
using Moments = std::array<Floats, Channels*(Channels + 3) / 2>;

/// Where `Moments` keeps the product of channels `a` and `b`, with `a <= b`.
template <std::size_t Channels>
constexpr std::size_t product_slot(std::size_t a, std::size_t b) {
    return Channels + b * (b + 1) / 2 + a;
}

template <std::size_t Size>
HWY_INLINE std::array<Floats, Size> add(const std::array<Floats, Size>& a, const std::array<Floats, Size>& b) {
    std::array<Floats, Size> sum;
    HWY_UNROLL(16)
    for (std::size_t m = 0; m < Size; ++m) sum[m] = a[m] + b[m];
    return sum;
}

template <std::size_t Size>
HWY_INLINE std::array<Floats, Size> subtract(const std::array<Floats, Size>& a, const std::array<Floats, Size>& b) {
    std::array<Floats, Size> difference;
    HWY_UNROLL(16)
    for (std::size_t m = 0; m < Size; ++m) difference[m] = a[m] - b[m];
    return difference;
}

template <std::size_t Channels>
HWY_INLINE Moments<Channels> moments_of(const Colour<Channels>& texel, int part) {
    Moments<Channels> moments;
    for (std::size_t b = 0; b < Channels; ++b) {
        moments[b] = Reals(as_naturals(texel[b])).parts[part];
        for (std::size_t a = 0; a < Channels; ++a) {
            if (a <= b) moments[product_slot<Channels>(a, b)] = moments[a] * moments[b];
        }
    }
    return moments;
}

/// The share of the variance along a line that is lost for want of more levels.
inline constexpr float level_loss = 0.008F;

/// Estimates the error of the best line through some texels, ignoring the channel `left_out`.
///
/// That error is the sum of all the covariance's eigenvalues but the greatest. The sum of its 2x2 principal minors is
/// that of the eigenvalues' products in pairs, which over the trace is nearly the same, with no need to find any.
template <std::size_t Channels>
HWY_INLINE Floats line_error(const Moments<Channels>& moments, float inverse_count, std::size_t left_out = Channels) {
    // Keeps a flat subset from dividing by zero.
    Floats trace = floats(0.5F);
    Floats minors = floats(0);
    for (std::size_t b = 0; b < Channels; ++b) {
        if (b == left_out) continue;
        const Floats mean = moments[b] * floats(inverse_count);
        const Floats variance = moments[product_slot<Channels>(b, b)] - moments[b] * mean;
        if (b > 0) minors = minors + trace * variance;
        trace = trace + variance;
        for (std::size_t a = 0; a < Channels; ++a) {
            if (a >= b || a == left_out) continue;
            const Floats covariance = moments[product_slot<Channels>(a, b)] - moments[a] * mean;
            minors = minors - covariance * covariance;
        }
    }
    return minors / trace + trace * floats(level_loss);
}

/// A score with a label of up to six bits in place of its last digits, so that a minimum carries its label along.
HWY_INLINE Floats labelled(Floats score, int label) {
    const Words bits = hn::BitCast(WordTag(), score);
    return hn::BitCast(FloatTag(), hn::AndNot(hn::Set(WordTag(), 63), bits) | hn::Set(WordTag(), label));
}

HWY_INLINE Ints label_of(const Reals& score) {
    WideWords words;
    for (int p = 0; p < part_count; ++p) words[p] = hn::BitCast(WordTag(), score.parts[p]);
    return low_halves(words) & ints(63);
}

/// The moments of all sixteen subsets of each row, which make any partition's a sum of four.
template <std::size_t Channels>
class RowMoments {
public:
    HWY_INLINE RowMoments(const Texels<Channels>& texels, int part) {
        for (int y = 0; y < 4; ++y) {
            for (Floats& moment : rows_[y][0]) moment = floats(0);
            for (int x = 0; x < 4; ++x) {
                const Moments<Channels> texel = moments_of(texels[4 * y + x], part);
                const int bit = 1 << x;
                HWY_UNROLL(1)
                for (int rest = 0; rest < bit; ++rest) rows_[y][bit | rest] = add(rows_[y][rest], texel);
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

inline constexpr auto inverse_counts = [] {
    std::array<float, 16> inverses{};
    for (int count = 1; count < 16; ++count) inverses[count] = 1.0F / count;
    return inverses;
}();

/// The partition into two subsets that promises the least error.
template <std::size_t Channels>
HWY_NOINLINE Ints straightest_partition(const Texels<Channels>& texels) {
    Reals best = std::numeric_limits<float>::max();
    // A part at a time, so that its table fits the first-level cache.
    HWY_UNROLL(1)
    for (int p = 0; p < part_count; ++p) {
        const RowMoments<Channels> rows(texels, p);
        const Moments<Channels> whole = rows.of(0xffff);
        for (int partition = 0; partition < 64; ++partition) {
            const unsigned members = bc7::two_subsets[partition];
            const int count = std::popcount(members);
            const Moments<Channels> inside = rows.of(members);
            const Floats score = line_error<Channels>(inside, inverse_counts[count]) +
                                 line_error<Channels>(subtract(whole, inside), inverse_counts[16 - count]);
            best.parts[p] = hn::Min(best.parts[p], labelled(score, partition));
        }
    }
    return label_of(best);
}

/// The channel that most deserves a line of its own: the one without which the others lie straightest.
template <std::size_t Channels>
HWY_NOINLINE Ints loneliest_channel(const Texels<Channels>& texels) {
    Reals best = std::numeric_limits<float>::max();
    for (int p = 0; p < part_count; ++p) {
        Moments<Channels> whole = moments_of(texels[0], p);
        for (int i = 1; i < 16; ++i) whole = add(whole, moments_of(texels[i], p));
        HWY_UNROLL(4)
        for (std::size_t c = 0; c < Channels; ++c) {
            best.parts[p] = hn::Min(best.parts[p], labelled(line_error<Channels>(whole, 1.0F / 16, c), c));
        }
    }
    return label_of(best);
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
