// Fits a line to each region of a block, by turns finding the best ends for some levels and the best levels for them.
#if defined(SMELT_BC6H_FIT) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_BC6H_FIT
#undef SMELT_BC6H_FIT
#else
#define SMELT_BC6H_FIT
#endif

#include "texture/codec/bc6h/ends_inl.hpp"
#include "texture/codec/bc6h/partition_inl.hpp"

#include <limits>

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE::hdr {

/// For each texel, its level on its region's line.
using Levels = std::array<Floats, 16>;

template <int Regions>
inline constexpr float top_level = (1 << bc6h::index_bits(Regions)) - 1;

/// How far along its line a level lies, in whole 64ths.
template <int Regions>
HWY_INLINE Floats weight_of(Floats level) {
    return rounded(level * floats(64 / top_level<Regions>));
}

/// The first texel's index is stored without its top bit. Its line can't be turned round to make that so, as the
/// other ends are differences from the first.
template <int Regions>
HWY_INLINE Floats highest_level(int texel) {
    return floats(texel == 0 ? (top_level<Regions> - 1) / 2 : top_level<Regions>);
}

/// Everything that a block stores, and its error.
template <int Regions>
struct Fit {
    Floats error;
    Integers partition;
    /// Among the modes with that many regions.
    Integers mode;
    Ends<Regions> ends;
    Levels levels;

    /// Takes over the lanes, of those in `wanted`, in which `other` is better.
    HWY_INLINE void keep_better(const Fit& other, Flags wanted) {
        const Flags better = hn::And(wanted, other.error < error);
        error = select(better, other.error, error);
        partition = select(better, other.partition, partition);
        mode = select(better, other.mode, mode);
        for (int end = 0; end < 2 * Regions; ++end) {
            for (int c = 0; c < 3; ++c) ends[end][c] = select(better, other.ends[end][c], ends[end][c]);
        }
        for (int i = 0; i < 16; ++i) levels[i] = select(better, other.levels[i], levels[i]);
    }
};

/// How many levels a first guess leaves beyond the outermost texels, at either end of a line.
struct Margins {
    float low;
    float high;
};

/// Spreads the levels over each region's extent along its axis, starting on the first texel's side.
template <int Regions>
HWY_NOINLINE Levels seed_levels(const Block& block, const Cut<Regions>& cut, Margins margins) {
    constexpr float far = std::numeric_limits<float>::max();
    std::array<Interval, Regions> extents;
    for (Interval& extent : extents) extent = {floats(far), floats(-far)};
    std::array<std::array<Floats, Regions>, 3> axes;
    for (int r = 0; r < Regions; ++r) {
        for (int c = 0; c < 3; ++c) axes[c][r] = cut.regions[r].axis[c];
    }
    std::array<Floats, 16> places;
    for (int i = 0; i < 16; ++i) {
        places[i] = dot(block.texels[i], {cut.pick(i, axes[0]), cut.pick(i, axes[1]), cut.pick(i, axes[2])});
        for (int r = 0; r < Regions; ++r) {
            std::array<Floats, Regions> low, high;
            low.fill(extents[r].low), high.fill(extents[r].high);
            low[r] = high[r] = places[i];
            extents[r] = {hn::Min(extents[r].low, cut.pick(i, low)), hn::Max(extents[r].high, cut.pick(i, high))};
        }
    }
    std::array<Floats, Regions> starts, rates;
    for (int r = 0; r < Regions; ++r) {
        starts[r] = extents[r].low;
        rates[r] = floats(top_level<Regions> - margins.low - margins.high) /
                   hn::Max(extents[r].high - extents[r].low, floats(0x1p-10F));
    }
    const Flags reversed = places[0] + places[0] > extents[0].low + extents[0].high;
    starts[0] = select(reversed, extents[0].high, starts[0]);
    rates[0] = select(reversed, hn::Neg(rates[0]), rates[0]);

    Levels levels;
    for (int i = 0; i < 16; ++i) {
        const Floats level = (places[i] - cut.pick(i, starts)) * cut.pick(i, rates) + floats(margins.low);
        levels[i] = rounded(Interval{floats(0), highest_level<Regions>(i)}.clamp(level));
    }
    return levels;
}

/// Sums over a region: of its texels' weights, of their squares, and of each channel times the weight.
using WeightSums = std::array<Floats, 5>;

HWY_INLINE IdealLine least_squares(const Region& region, const WeightSums& sums) {
    const Floats weights = sums[0] * floats(1.0F / 64);
    const Floats squares = sums[1] * floats(1.0F / 64 / 64);
    const Floats mean_weight = weights / region.count;
    const Floats spread = squares - weights * mean_weight;
    // Texels that all have one level leave the slope open, and it is taken as 0.
    const Floats inverse_spread = hn::IfThenElseZero(spread > floats(0x1p-10F), floats(1 / halves_per_unit) / spread);
    IdealLine line;
    for (int c = 0; c < 3; ++c) {
        const Floats slope = (sums[2 + c] * floats(1.0F / 64) - region.mean[c] * weights) * inverse_spread;
        // The decoder rounds down on its way to halves.
        line.ends[0][c] = (region.mean[c] + floats(0.5F)) * floats(1 / halves_per_unit) - slope * mean_weight;
        line.ends[1][c] = line.ends[0][c] + slope;
    }
    line.coupling = weights - squares;
    line.stiffness = {region.count - weights - line.coupling, squares};
    return line;
}

template <int Regions>
HWY_NOINLINE IdealLines<Regions> solve_lines(const Block& block, const Cut<Regions>& cut, const Levels& levels) {
    std::array<WeightSums, Regions> sums;
    for (WeightSums& region : sums) {
        for (Floats& sum : region) sum = floats(0);
    }
    for (int i = 0; i < 16; ++i) {
        const Floats weight = weight_of<Regions>(levels[i]);
        const Rgb& texel = block.texels[i];
        const WeightSums terms{weight, weight * weight, weight * texel[0], weight * texel[1], weight * texel[2]};
        for (int s = 0; s < 5; ++s) {
            sums[0][s] += terms[s];
            if constexpr (Regions == 2) sums[1][s] += hn::IfThenElseZero(cut.in_second[i], terms[s]);
        }
    }
    if constexpr (Regions == 2) {
        for (int s = 0; s < 5; ++s) sums[0][s] -= sums[1][s];
    }
    IdealLines<Regions> lines;
    for (int r = 0; r < Regions; ++r) lines[r] = least_squares(cut.regions[r], sums[r]);
    return lines;
}

/// Gives each texel its nearest level between the fit's ends, and decodes it exactly to get the error.
template <int Regions>
HWY_NOINLINE void choose_levels(const Block& block, const Cut<Regions>& cut, Floats step, Fit<Regions>& fit) {
    using PerRegion = std::array<Floats, Regions>;
    std::array<PerRegion, 3> starts, slopes, rates;
    PerRegion offsets;
    for (int r = 0; r < Regions; ++r) {
        Rgb start, span, direction;
        for (int c = 0; c < 3; ++c) {
            start[c] = expand(fit.ends[2 * r][c], step);
            span[c] = expand(fit.ends[2 * r + 1][c], step) - start[c];
            direction[c] = span[c] * block.metric.weight(c);
        }
        const Floats rate = floats(top_level<Regions> / halves_per_unit) / hn::Max(dot(span, direction), floats(0.01F));
        for (int c = 0; c < 3; ++c) {
            starts[c][r] = start[c] + floats(0.5F);
            slopes[c][r] = span[c] * floats(1.0F / 64);
            rates[c][r] = direction[c] * rate;
            start[c] = starts[c][r] * floats(halves_per_unit) - floats(0.5F);
        }
        offsets[r] = dot(start, direction) * rate;
    }

    Rgb errors{floats(0), floats(0), floats(0)};
    for (int i = 0; i < 16; ++i) {
        const Rgb rate{cut.pick(i, rates[0]), cut.pick(i, rates[1]), cut.pick(i, rates[2])};
        const Floats place = dot(block.texels[i], rate) - cut.pick(i, offsets);
        fit.levels[i] = rounded(Interval{floats(0), highest_level<Regions>(i)}.clamp(place));
    }
    for (int i = 0; i < 16; ++i) {
        const Floats weight = weight_of<Regions>(fit.levels[i]);
        for (int c = 0; c < 3; ++c) {
            const Floats mixed = hn::Floor(cut.pick(i, starts[c]) + cut.pick(i, slopes[c]) * weight);
            const Floats miss = hn::Floor(mixed * floats(halves_per_unit)) - block.texels[i][c];
            errors[c] += miss * miss;
        }
    }
    fit.error = dot(errors, {block.metric.weight(0), block.metric.weight(1), block.metric.weight(2)});
}

/// The fit that follows from some levels, in the mode that is predicted to be best but `rank`.
template <int Regions>
HWY_NOINLINE Fit<Regions> fit_to_levels(const Block& block, const Cut<Regions>& cut, const Levels& levels, int rank) {
    const IdealLines<Regions> lines = solve_lines(block, cut, levels);
    auto modes = rank_modes<Regions>(lines, block.metric);
    Fit<Regions> fit;
    fit.partition = cut.partition;
    for (int i = 0; i <= rank; ++i) fit.mode = modes.take();
    const Grid grid = grid_of<Regions>(fit.mode);
    fit.ends = quantise<Regions>(lines, grid);
    choose_levels(block, cut, grid.step, fit);
    return fit;
}

} // namespace smelt::texture::HWY_NAMESPACE::hdr
HWY_AFTER_NAMESPACE();

#endif
