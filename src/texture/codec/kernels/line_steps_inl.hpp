// The steps of fitting a line to a cloud of texels: guess indices from the order along the principal axis, solve for
// the ends by least squares, quantise them, choose indices again, and measure.
#if defined(SMELT_CODEC_LINE_STEPS) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_CODEC_LINE_STEPS
#undef SMELT_CODEC_LINE_STEPS
#else
#define SMELT_CODEC_LINE_STEPS
#endif

#include "texture/codec/kernels/endpoints_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE {

template <std::size_t Channels>
struct Line {
    Ends<Channels> ends;
    /// Rising from the first end to the second; zero for texels outside the subset.
    Indices indices;
    /// The sum of squared differences from the texels as they decode.
    Reals error;
};

/// Turns places along a line into the nearest levels. It scales twice, since one factor would have too few digits.
struct Ruler {
    Ints origin;
    Ints first_factor;
    Ints second_factor;
    Ints last_level;

    HWY_INLINE Ints level_at(Ints place) const {
        return clamp(scale(scale(place - origin, first_factor), second_factor), last_level);
    }
};

/// How many steps between levels a seed puts between the outermost texels.
constexpr float steps_across(int levels, Seed seed) {
    return levels - 1 + seed.low_inset + seed.high_inset;
}

template <std::size_t Channels, typename Members>
HWY_NOINLINE void seed_indices(const Cloud<Channels, Members>& cloud, int levels, Seed seed, Indices& indices) {
    const float steps = steps_across(levels, seed);
    const Ints inset = scale(cloud.range, ints(32768 * seed.low_inset / steps));
    const Ruler ruler{cloud.lowest + inset, cloud.to_unit, ints(32768 * steps / cloud.unit), ints(levels - 1)};
    HWY_UNROLL(4)
    for (int i = 0; i < 16; ++i) {
        Ints level = ruler.level_at(cloud.along[i]);
        // With levels to spare, one for each value is exact.
        if constexpr (Channels == 1) {
            level = hn::Min(level, shift_right(cloud.along[i] - cloud.lowest, channel_place_bits));
        }
        indices[i] = cloud.members.only(i, level);
    }
}

/// How a cloud's channels vary with some indices.
template <std::size_t Channels>
struct Regression {
    Reals index_sum;
    Reals index_squares;
    Reals mean_index;
    /// The sum of the indices' squared offsets from their mean.
    Reals spread;
    /// The sum of those offsets times each channel's.
    std::array<Reals, Channels> covariance;
};

template <std::size_t Channels, typename Members>
HWY_INLINE Regression<Channels> regress(const Cloud<Channels, Members>& cloud, const Indices& indices) {
    Ints sum = ints(0);
    Ints squares = ints(0);
    Colour<Channels> products;
    for (Ints& product : products) product = ints(0);
    HWY_UNROLL(2)
    for (int i = 0; i < 16; ++i) {
        sum = sum + indices[i];
        squares = squares + indices[i] * indices[i];
        for (std::size_t c = 0; c < Channels; ++c) products[c] = products[c] + indices[i] * cloud.texels[i][c];
    }

    Regression<Channels> found;
    found.index_sum = Reals(as_naturals(sum));
    found.index_squares = Reals(as_naturals(squares));
    found.mean_index = found.index_sum * cloud.inverse_count;
    found.spread = found.index_squares - found.index_sum * found.mean_index;
    for (std::size_t c = 0; c < Channels; ++c) {
        found.covariance[c] = Reals(as_naturals(products[c])) - found.index_sum * cloud.mean[c];
    }
    return found;
}

template <std::size_t Channels, typename Members>
HWY_INLINE IdealEnds<Channels> solve_ends(const Cloud<Channels, Members>& cloud, const Regression<Channels>& found,
                                          int levels) {
    // Indices that differ at all have a spread of at least a half. Equal ones leave both ends at the mean.
    constexpr float least_spread = 0.4F;
    const float last = levels - 1;
    const Reals inverse_spread = fixed_one / max(found.spread, least_spread);

    IdealEnds<Channels> ideal;
    for (std::size_t c = 0; c < Channels; ++c) {
        const Reals slope = found.covariance[c] * inverse_spread;
        const Reals first = cloud.mean[c] * fixed_one - slope * found.mean_index;
        ideal.ends[0][c] = nearest(first);
        ideal.ends[1][c] = nearest(first + slope * last);
    }
    // The ratio of two terms of the normal equations, capped at 1, which is also its value when all indices are 0.
    const Reals shared = found.index_sum * last - found.index_squares + least_spread;
    ideal.coupling = nearest(32767.0F * shared / max(found.index_squares, shared));
    return ideal;
}

/// The error that `ends` would have with the regression's indices and no rounding in the decoder, less the cloud's own
/// variance. It takes no look at the texels.
template <std::size_t Channels, typename Members>
HWY_INLINE Reals estimate_error(const Cloud<Channels, Members>& cloud, const Regression<Channels>& found,
                                const Ends<Channels>& ends, int levels) {
    std::array<Reals, Channels> errors;
    for (std::size_t c = 0; c < Channels; ++c) {
        const Reals first(as_naturals(ends[0][c]));
        const Reals slope = (Reals(as_naturals(ends[1][c])) - first) * (1.0F / (levels - 1));
        const Reals bias = first + slope * found.mean_index - cloud.mean[c];
        errors[c] = cloud.count * bias * bias + slope * (slope * found.spread - 2 * found.covariance[c]);
    }
    weigh(errors, cloud.emphasis);
    return total(errors);
}

template <std::size_t Channels>
HWY_INLINE Ints dot(const Colour<Channels>& a, const Colour<Channels>& b) {
    Ints sum = a[0] * b[0];
    for (std::size_t c = 1; c < Channels; ++c) sum = sum + a[c] * b[c];
    return sum;
}

/// About how long a line is to its projector. A quarter of a lane's range leaves room for texels beyond the ends.
inline constexpr int projected_length = 8192;

/// The weighted direction of `span`, scaled so that their dot product is near `projected_length`.
template <std::size_t Channels>
HWY_INLINE Colour<Channels> projector_for(const Colour<Channels>& span, const Emphasis<Channels>& emphasis) {
    std::array<Reals, Channels> components;
    std::array<Reals, Channels> squares;
    for (std::size_t c = 0; c < Channels; ++c) {
        components[c] = Reals(span[c]);
        squares[c] = components[c] * components[c];
    }
    weigh(components, emphasis);
    weigh(squares, emphasis);
    // Less than any span has but an empty one.
    constexpr float least_square = 0.1F;
    const Reals gain = projected_length / max(total(squares), least_square);
    Colour<Channels> projector;
    for (std::size_t c = 0; c < Channels; ++c) projector[c] = nearest(components[c] * gain);
    return projector;
}

/// Weights have 13 bits; spans are shifted by the other two that `scale` takes away.
inline constexpr int weight_bits = 13;

template <LineFormat Format>
HWY_INLINE Ints weight_of(Ints index) {
    constexpr int one = 1 << weight_bits;
    const Ints even = index * ints((one + Format.levels / 2 - 1) / (Format.levels - 1));
    return Format.spacing == Spacing::Even ? even : (even + ints(one / 128)) & ints(-one / 64);
}

template <std::size_t Channels>
HWY_INLINE Colour<Channels> span_of(const Ends<Channels>& ends) {
    Colour<Channels> span;
    for (std::size_t c = 0; c < Channels; ++c) span[c] = ends[1][c] - ends[0][c];
    return span;
}

/// Gives each texel its nearest level between the line's ends.
template <LineFormat Format, std::size_t Channels, typename Members>
HWY_NOINLINE void choose_indices(const Cloud<Channels, Members>& cloud, Line<Channels>& line) {
    const Colour<Channels> span = span_of(line.ends);
    const Colour<Channels> projector = projector_for(span, cloud.emphasis);
    // Near 1, the reciprocal of x is 2 - x.
    const Ints reciprocal = ints(2 * projected_length) - dot(span, projector);
    constexpr int to_levels = (Format.levels - 1) * (32768 / projected_length) * (32768 / projected_length);
    const Ruler ruler{dot(line.ends[0], projector), reciprocal, ints(to_levels), ints(Format.levels - 1)};
    HWY_UNROLL(2)
    for (int i = 0; i < 16; ++i) {
        line.indices[i] = cloud.members.only(i, ruler.level_at(dot(cloud.texels[i], projector)));
    }
}

/// Decodes the line as a GPU would. Squares are summed in 16 bits, `Run` texels at a time. In the rare block where that
/// saturates, because a channel is off by 90 on average, they are summed again one by one.
template <LineFormat Format, int Run = 8, std::size_t Channels, typename Members>
HWY_NOINLINE void measure_error(const Cloud<Channels, Members>& cloud, Line<Channels>& line) {
    Colour<Channels> span = span_of(line.ends);
    for (Ints& component : span) component = shift_left(component, 15 - weight_bits);
    std::array<Reals, Channels> errors;
    for (Reals& error : errors) error = 0.0F;
    Naturals greatest = hn::Zero(NaturalTag());
    HWY_UNROLL(1)
    for (int start = 0; start < 16; start += Run) {
        std::array<Naturals, Channels> sums;
        for (Naturals& sum : sums) sum = hn::Zero(NaturalTag());
        HWY_UNROLL(4)
        for (int n = 0; n < Run; ++n) {
            const int i = start + n;
            const Ints weight = weight_of<Format>(line.indices[i]);
            for (std::size_t c = 0; c < Channels; ++c) {
                const Ints decoded = line.ends[0][c] + scale(span[c], weight);
                sums[c] = add_square(sums[c], cloud.members.only(i, decoded - cloud.texels[i][c]));
            }
        }
        for (std::size_t c = 0; c < Channels; ++c) {
            errors[c] = errors[c] + Reals(sums[c]);
            greatest = hn::Max(greatest, sums[c]);
        }
    }
    if constexpr (Run > 1) {
        if (HWY_UNLIKELY(any(hn::BitCast(IntTag(), greatest) == ints(-1))))
            return measure_error<Format, 1>(cloud, line);
    }
    weigh(errors, cloud.emphasis);
    line.error = total(errors);
}

/// Sets the line's ends to the best storable ones for its indices, and if asked its error to an estimate.
template <LineFormat Format, std::size_t Channels, typename Members>
HWY_NOINLINE void choose_ends(const Cloud<Channels, Members>& cloud, Line<Channels>& line, bool estimate = false) {
    const Regression<Channels> found = regress(cloud, line.indices);
    quantise<Format>(solve_ends(cloud, found, Format.levels), line.ends);
    if (estimate) line.error = estimate_error(cloud, found, line.ends, Format.levels);
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
