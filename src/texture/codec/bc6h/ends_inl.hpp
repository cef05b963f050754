// Turns ideal lines into ends that a mode can store. Each lane has a mode of its own.
#if defined(SMELT_BC6H_ENDS) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_BC6H_ENDS
#undef SMELT_BC6H_ENDS
#else
#define SMELT_BC6H_ENDS
#endif

#include "texture/codec/bc6h/block_inl.hpp"
#include "texture/codec/bc6h/modes.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE::hdr {

/// The decoder interpolates on a scale of 16 bits, and only then shrinks that to the range of finite halves.
inline constexpr float halves_per_unit = 31.0F / 64;

/// The least-squares line through a region's texels, given their levels.
struct IdealLine {
    /// On the decoder's 16-bit scale.
    std::array<Rgb, 2> ends;
    /// Moving the ends by a and b adds `stiffness[0] * a^2 + 2 * coupling * a * b + stiffness[1] * b^2` to the error.
    std::array<Floats, 2> stiffness;
    Floats coupling;
};

template <int Regions>
using IdealLines = std::array<IdealLine, Regions>;

/// What a mode stores: whole numbers of steps. The first is the base.
template <int Regions>
using Ends = std::array<Rgb, 2 * Regions>;

/// The values that a mode's ends may take.
struct Grid {
    /// On the 16-bit scale.
    Floats step;
    /// How many steps an end may lie below the base. It may lie one less above.
    Rgb reach;
};

constexpr float step_of(const bc6h::Mode& mode) {
    return static_cast<float>(1 << (16 - mode.end_bits));
}

constexpr float reach_of(const bc6h::Mode& mode, int channel) {
    return static_cast<float>(1 << (mode.other_bits[channel] - mode.has_differences()));
}

template <int Regions>
inline constexpr int mode_count = bc6h::modes_with(Regions).size();

/// `mode` counts among those with that many regions.
template <int Regions>
HWY_INLINE Grid grid_of(Integers mode) {
    Grid grid{floats(0), {floats(0), floats(0), floats(0)}};
    HWY_UNROLL(10)
    for (int m = 0; m < mode_count<Regions>; ++m) {
        const bc6h::Mode& facts = bc6h::modes_with(Regions)[m];
        const Flags chosen = equals(mode, m);
        grid.step = select(chosen, floats(step_of(facts)), grid.step);
        for (int c = 0; c < 3; ++c) grid.reach[c] = select(chosen, floats(reach_of(facts, c)), grid.reach[c]);
    }
    return grid;
}

/// The error of pulling an end in by some distance, over that of rounding every end to steps of that size.
inline constexpr float pull_cost = 0.6F;

/// Finer modes lose less to rounding, but may have to pull the ends in toward the base.
template <int Regions>
HWY_INLINE Integers choose_mode(const IdealLines<Regions>& lines, const Metric& metric) {
    Rgb farthest;
    for (int c = 0; c < 3; ++c) {
        farthest[c] = floats(0);
        for (int end = 1; end < 2 * Regions; ++end) {
            farthest[c] = hn::Max(farthest[c], hn::Abs(lines[end / 2].ends[end % 2][c] - lines[0].ends[0][c]));
        }
    }
    Ranking<mode_count<Regions>> ranking;
    HWY_UNROLL(10)
    for (int m = 0; m < mode_count<Regions>; ++m) {
        const bc6h::Mode& mode = bc6h::modes_with(Regions)[m];
        Floats cost = floats(step_of(mode) * step_of(mode) / pull_cost);
        for (int c = 0; c < 3; ++c) {
            const Floats pull = hn::Max(farthest[c] - floats((reach_of(mode, c) - 0.5F) * step_of(mode)), floats(0));
            cost += pull * pull * metric.weight(c);
        }
        ranking.enter(m, cost);
    }
    return ranking.take();
}

struct Interval {
    Floats low;
    Floats high;

    HWY_INLINE Floats clamp(Floats value) const { return hn::Min(hn::Max(value, low), high); }
};

using Pair = std::array<Floats, 2>;

/// One channel of a line's ends, in steps. The first end is tried on either side of `start`, and the second makes
/// up for it as far as `range_for(first)` allows.
HWY_INLINE Pair round_pair(const IdealLine& line, const Pair& ideal, Floats start, const Interval& range,
                           const auto& range_for) {
    // The two tries straddle `start`, even where it is a whole number.
    constexpr std::array<float, 2> nudges{-0.4999F, 0.5F};
    const Floats leverage = line.coupling / hn::Max(line.stiffness[1], floats(negligible));
    std::array<Pair, 2> tries;
    Pair costs;
    for (int side = 0; side < 2; ++side) {
        const Floats first = range.clamp(rounded(start + floats(nudges[side])));
        const Floats a = first - ideal[0];
        const Floats second = rounded(range_for(first).clamp(ideal[1] - a * leverage));
        const Floats b = second - ideal[1];
        tries[side] = {first, second};
        costs[side] = a * (a * line.stiffness[0] + (b + b) * line.coupling) + b * b * line.stiffness[1];
    }
    const Flags above = costs[1] < costs[0];
    return {select(above, tries[1][0], tries[0][0]), select(above, tries[1][1], tries[0][1])};
}

/// When an end is out of reach, the base goes this share of the way to meet it.
inline constexpr float base_give = 0.75F;

template <int Regions>
HWY_INLINE void quantise(const IdealLines<Regions>& lines, const Grid& grid, Ends<Regions>& ends) {
    const Floats steps_per_unit = floats(1) / grid.step;
    const Interval storable{floats(0), floats(0x10000) * steps_per_unit - floats(1)};
    for (int c = 0; c < 3; ++c) {
        const auto in_reach_of = [&](Floats base) HWY_ATTR {
            return Interval{hn::Max(base - grid.reach[c], storable.low),
                            hn::Min(base + grid.reach[c] - floats(1), storable.high)};
        };
        // A stored value stands for the middle of its step.
        std::array<Pair, Regions> ideal;
        for (int end = 0; end < 2 * Regions; ++end) {
            ideal[end / 2][end % 2] = storable.clamp(lines[end / 2].ends[end % 2][c] * steps_per_unit - floats(0.5F));
        }
        Interval others{ideal[0][1], ideal[0][1]};
        for (int end = 2; end < 2 * Regions; ++end) {
            others = {hn::Min(others.low, ideal[1][end % 2]), hn::Max(others.high, ideal[1][end % 2])};
        }
        const Interval reached = in_reach_of(ideal[0][0]);
        const Floats pull =
            hn::Max(others.high - reached.high, floats(0)) + hn::Min(others.low - reached.low, floats(0));

        const Pair first =
            round_pair(lines[0], ideal[0], ideal[0][0] + pull * floats(base_give), storable, in_reach_of);
        ends[0][c] = first[0];
        ends[1][c] = first[1];
        if constexpr (Regions == 2) {
            const Interval range = in_reach_of(first[0]);
            const Pair second =
                round_pair(lines[1], ideal[1], ideal[1][0], range, [&](Floats) HWY_ATTR { return range; });
            ends[2][c] = second[0];
            ends[3][c] = second[1];
        }
    }
}

/// A stored value on the 16-bit scale, exactly as the decoder has it.
HWY_INLINE Floats expand(Floats stored, Floats step) {
    const Floats low = stored * step;
    const Floats middle = hn::IfThenZeroElse(stored == floats(0), low + hn::Floor(step * floats(0.5F)));
    return select(low + step == floats(0x10000), floats(0xffff), middle);
}

} // namespace smelt::texture::HWY_NAMESPACE::hdr
HWY_AFTER_NAMESPACE();

#endif
