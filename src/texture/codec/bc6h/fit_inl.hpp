// Fits a line to each region of a block: guess the levels, solve for the ends, round them, choose the levels.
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
    std::array<Floats, Regions> errors;
    Integers partition;
    /// Among the modes with that many regions.
    Integers mode;
    Ends<Regions> ends;
    Levels levels;

    HWY_INLINE Floats error() const { return Regions == 1 ? errors[0] : errors[0] + errors.back(); }

    /// Takes over the lanes in which `other` is better.
    HWY_INLINE void keep_better(const Fit& other) {
        const Flags better = other.error() < error();
        for (int r = 0; r < Regions; ++r) errors[r] = select(better, other.errors[r], errors[r]);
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

/// Each texel's dot product with its region's direction.
template <int Regions>
HWY_INLINE Floats place_of(const Block& block, const Cut<Regions>& cut, int texel, const Rgb& first, const Rgb& last) {
    Rgb direction;
    for (int c = 0; c < 3; ++c) direction[c] = cut.pick(texel, first[c], last[c]);
    return dot(block.texels[texel], direction);
}

template <int Regions>
HWY_INLINE Floats nearest_level(int texel, Floats place) {
    return rounded(Interval{floats(0), highest_level<Regions>(texel)}.clamp(place));
}

/// Spreads the levels over each region's extent along its axis, starting on the first texel's side.
template <int Regions>
HWY_NOINLINE Levels seed_levels(const Block& block, const Cut<Regions>& cut, Margins margins) {
    constexpr float far = std::numeric_limits<float>::max();
    std::array<Interval, Regions> extents;
    for (Interval& extent : extents) extent = {floats(far), floats(-far)};
    Interval& first = extents.front();
    Interval& last = extents.back();
    std::array<Floats, 16> places;
    for (int i = 0; i < 16; ++i) {
        const Floats place = place_of(block, cut, i, cut.regions.front().axis, cut.regions.back().axis);
        first = {hn::Min(first.low, cut.pick(i, place, first.low)),
                 hn::Max(first.high, cut.pick(i, place, first.high))};
        last = {hn::Min(last.low, cut.pick(i, last.low, place)), hn::Max(last.high, cut.pick(i, last.high, place))};
        places[i] = place;
    }
    std::array<Floats, Regions> rates;
    for (int r = 0; r < Regions; ++r) {
        rates[r] = floats(top_level<Regions> - margins.low - margins.high) /
                   hn::Max(extents[r].high - extents[r].low, floats(negligible));
    }
    const Flags reversed = places[0] + places[0] > first.low + first.high;
    const Floats first_start = select(reversed, first.high, first.low);
    const Floats first_rate = select(reversed, hn::Neg(rates.front()), rates.front());

    Levels levels;
    for (int i = 0; i < 16; ++i) {
        const Floats distance = places[i] - cut.pick(i, first_start, last.low);
        levels[i] = nearest_level<Regions>(i, distance * cut.pick(i, first_rate, rates.back()) + floats(margins.low));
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
    const Floats inverse_spread = hn::IfThenElseZero(spread > floats(negligible), floats(1 / halves_per_unit) / spread);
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

/// A line between stored ends, as the decoder sees it. Every value on the way along it is exact in a float.
struct StoredLine {
    /// On the 16-bit scale, with the half that makes rounding down round to the nearest.
    Rgb start;
    /// For each 64th.
    Rgb slope;
    /// A texel's dot product with `rate`, less `offset`, is its place in levels.
    Rgb rate;
    Floats offset;

    HWY_INLINE StoredLine(const Rgb& from, const Rgb& to, Floats step, const Metric& metric, float top) {
        Rgb span, direction, origin;
        for (int c = 0; c < 3; ++c) {
            const Floats first = expand(from[c], step);
            span[c] = expand(to[c], step) - first;
            direction[c] = span[c] * metric.weight(c);
            start[c] = first + floats(0.5F);
            slope[c] = span[c] * floats(1.0F / 64);
            origin[c] = start[c] * floats(halves_per_unit) - floats(0.5F);
        }
        const Floats scale = floats(top / halves_per_unit) / hn::Max(dot(span, direction), floats(negligible));
        for (int c = 0; c < 3; ++c) rate[c] = direction[c] * scale;
        offset = dot(origin, rate);
    }
};

/// Gives each texel its nearest level between the fit's ends, and decodes it exactly to get the error.
template <int Regions>
HWY_NOINLINE void choose_levels(const Block& block, const Cut<Regions>& cut, Floats step, Fit<Regions>& fit) {
    const StoredLine first(fit.ends[0], fit.ends[1], step, block.metric, top_level<Regions>);
    const StoredLine last(fit.ends[2 * Regions - 2], fit.ends.back(), step, block.metric, top_level<Regions>);
    for (int i = 0; i < 16; ++i) {
        const Floats place = place_of(block, cut, i, first.rate, last.rate) - cut.pick(i, first.offset, last.offset);
        fit.levels[i] = nearest_level<Regions>(i, place);
    }

    const Rgb importance{block.metric.weight(0), block.metric.weight(1), block.metric.weight(2)};
    Floats first_error = floats(0), last_error = floats(0);
    for (int i = 0; i < 16; ++i) {
        const Floats weight = weight_of<Regions>(fit.levels[i]);
        Rgb squares;
        for (int c = 0; c < 3; ++c) {
            const Floats start = cut.pick(i, first.start[c], last.start[c]);
            const Floats mixed = hn::Floor(start + cut.pick(i, first.slope[c], last.slope[c]) * weight);
            const Floats miss = hn::Floor(mixed * floats(halves_per_unit)) - block.texels[i][c];
            squares[c] = miss * miss;
        }
        const Floats error = dot(squares, importance);
        first_error += cut.pick(i, error, floats(0));
        last_error += cut.pick(i, floats(0), error);
    }
    fit.errors.back() = last_error;
    fit.errors.front() = first_error;
}

/// The fit that follows from some levels, in the mode that promises most.
template <int Regions>
HWY_NOINLINE Fit<Regions> fit_to_levels(const Block& block, const Cut<Regions>& cut, const Levels& levels) {
    const IdealLines<Regions> lines = solve_lines(block, cut, levels);
    Fit<Regions> fit;
    fit.partition = cut.partition;
    fit.mode = choose_mode<Regions>(lines, block.metric);
    const Grid grid = grid_of<Regions>(fit.mode);
    quantise<Regions>(lines, grid, fit.ends);
    choose_levels(block, cut, grid.step, fit);
    return fit;
}

} // namespace smelt::texture::HWY_NAMESPACE::hdr
HWY_AFTER_NAMESPACE();

#endif
