// Fits a line to a cloud of texels, which is the heart of every BC format: guess indices from the order along the
// principal axis, solve for the ends by least squares, quantise them, choose indices again, and repeat.
#if defined(SMELT_CODEC_LINE_FIT) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_CODEC_LINE_FIT
#undef SMELT_CODEC_LINE_FIT
#else
#define SMELT_CODEC_LINE_FIT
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

template <std::size_t Channels, typename Members>
HWY_INLINE Indices seed_indices(const Cloud<Channels, Members>& cloud, int levels, Seed seed) {
    const float steps = levels - 1 + seed.low_inset + seed.high_inset;
    const Ints inset = scale(cloud.range, ints(32768 * seed.low_inset / steps));
    const Ruler ruler{cloud.lowest + inset, cloud.to_unit, ints(32768 * steps / cloud.unit), ints(levels - 1)};
    Indices indices;
    HWY_UNROLL(4)
    for (int i = 0; i < 16; ++i) {
        Ints level = ruler.level_at(cloud.along[i]);
        // With levels to spare, one for each value is exact.
        if constexpr (Channels == 1) {
            level = hn::Min(level, shift_right(cloud.along[i] - cloud.lowest, channel_place_bits));
        }
        indices[i] = cloud.members.only(i, level);
    }
    return indices;
}

/// Regresses each channel on the indices.
template <std::size_t Channels, typename Members>
HWY_INLINE IdealEnds<Channels> solve_ends(const Cloud<Channels, Members>& cloud, const Indices& indices, int levels) {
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

    // Indices that differ at all have a spread of at least a half. Equal ones leave both ends at the mean.
    constexpr float least_spread = 0.4F;
    const float last = levels - 1;
    const Reals index_sum(as_naturals(sum));
    const Reals index_squares(as_naturals(squares));
    const Reals mean_index = index_sum * cloud.inverse_count;
    const Reals inverse_spread = fixed_one / max(index_squares - index_sum * mean_index, least_spread);

    IdealEnds<Channels> ideal;
    for (std::size_t c = 0; c < Channels; ++c) {
        const Reals slope = (Reals(as_naturals(products[c])) - index_sum * cloud.mean[c]) * inverse_spread;
        const Reals first = cloud.mean[c] * fixed_one - slope * mean_index;
        ideal.ends[0][c] = nearest(first);
        ideal.ends[1][c] = nearest(first + slope * last);
    }
    // The ratio of two terms of the normal equations, capped at 1, which is also its value when all indices are 0.
    const Reals shared = index_sum * last - index_squares + least_spread;
    ideal.coupling = nearest(32767.0F * shared / max(index_squares, shared));
    return ideal;
}

template <std::size_t Channels>
HWY_INLINE Ints dot(const Colour<Channels>& a, const Colour<Channels>& b) {
    Ints sum = a[0] * b[0];
    for (std::size_t c = 1; c < Channels; ++c) sum = sum + a[c] * b[c];
    return sum;
}

/// About how long a line is to its projector. A quarter of a lane's range leaves room for texels beyond the ends.
inline constexpr int projected_length = 8192;

/// The direction of `span`, scaled so that their dot product is near `projected_length`.
template <std::size_t Channels>
HWY_INLINE Colour<Channels> projector_for(const Colour<Channels>& span) {
    std::array<Reals, Channels> components;
    Reals length_squared = 0.0F;
    for (std::size_t c = 0; c < Channels; ++c) {
        components[c] = Reals(span[c]);
        length_squared = length_squared + components[c] * components[c];
    }
    const Reals gain = projected_length / max(length_squared, 1.0F);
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
HWY_INLINE void choose_indices(const Cloud<Channels, Members>& cloud, Line<Channels>& line) {
    const Colour<Channels> span = span_of(line.ends);
    const Colour<Channels> projector = projector_for(span);
    // Near 1, the reciprocal of x is 2 - x.
    const Ints reciprocal = ints(2 * projected_length) - dot(span, projector);
    constexpr int to_levels = (Format.levels - 1) * (32768 / projected_length) * (32768 / projected_length);
    const Ruler ruler{dot(line.ends[0], projector), reciprocal, ints(to_levels), ints(Format.levels - 1)};
    HWY_UNROLL(2)
    for (int i = 0; i < 16; ++i) {
        line.indices[i] = cloud.members.only(i, ruler.level_at(dot(cloud.texels[i], projector)));
    }
}

/// Decodes the line as a GPU would. Sums leave 16 bits twice a block, so they saturate only where a channel is off
/// by 90 on average.
template <LineFormat Format, std::size_t Channels, typename Members>
HWY_INLINE Reals measure_error(const Cloud<Channels, Members>& cloud, const Line<Channels>& line) {
    Colour<Channels> span = span_of(line.ends);
    for (Ints& component : span) component = shift_left(component, 15 - weight_bits);
    Reals error = 0.0F;
    HWY_UNROLL(1)
    for (int half = 0; half < 16; half += 8) {
        std::array<Naturals, Channels> sums;
        for (Naturals& sum : sums) sum = hn::Zero(NaturalTag());
        HWY_UNROLL(4)
        for (int n = 0; n < 8; ++n) {
            const int i = half + n;
            const Ints weight = weight_of<Format>(line.indices[i]);
            for (std::size_t c = 0; c < Channels; ++c) {
                const Ints decoded = line.ends[0][c] + scale(span[c], weight);
                sums[c] = add_square(sums[c], cloud.members.only(i, decoded - cloud.texels[i][c]));
            }
        }
        for (const Naturals& sum : sums) error = error + Reals(sum);
    }
    return error;
}

/// One round: the best storable line for some indices, with indices of its own.
template <LineFormat Format, std::size_t Channels, typename Members>
HWY_NOINLINE Line<Channels> line_for(const Cloud<Channels, Members>& cloud, const Indices& indices) {
    Line<Channels> line;
    quantise<Format>(solve_ends(cloud, indices, Format.levels), line.ends);
    choose_indices<Format>(cloud, line);
    line.error = measure_error<Format>(cloud, line);
    return line;
}

template <std::size_t Channels>
HWY_NOINLINE void keep_better(Line<Channels>& best, const Line<Channels>& other) {
    const Mask better = other.error < best.error;
    replace(better, best.ends, other.ends);
    replace(better, best.indices, other.indices);
    best.error = min(best.error, other.error);
}

template <LineFormat Format, std::size_t Channels, typename Members>
HWY_NOINLINE Line<Channels> fit_line(const Cloud<Channels, Members>& cloud, const Effort& effort) {
    Line<Channels> best = line_for<Format>(cloud, seed_indices(cloud, Format.levels, effort.seeds.front()));
    for (const Seed seed : effort.seeds.subspan(1)) {
        keep_better(best, line_for<Format>(cloud, seed_indices(cloud, Format.levels, seed)));
    }
    for (int round = 0; round < effort.refinements; ++round) keep_better(best, line_for<Format>(cloud, best.indices));
    return best;
}

/// Swaps the ends where the mask is set, leaving the decoded texels as they were.
template <std::size_t Channels, typename Members>
HWY_INLINE void reverse_where(Mask mask, Line<Channels>& line, int levels, const Members& members) {
    for (std::size_t c = 0; c < Channels; ++c) {
        const Ints first = line.ends[0][c];
        replace(mask, line.ends[0][c], line.ends[1][c]);
        replace(mask, line.ends[1][c], first);
    }
    const Ints last = hn::IfThenElseZero(mask, ints(levels - 1));
    HWY_UNROLL(16)
    for (int i = 0; i < 16; ++i) line.indices[i] = members.only(i, hn::Abs(last - line.indices[i]));
}

/// The code of a level in BC1 to BC5, which number the two ends 0 and 1, and the levels between them from 2.
HWY_INLINE Ints ends_first(Ints level, int levels) {
    return select(level == ints(levels - 1), ints(1), level + hn::Min(level, ints(1)));
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
