// The shapes that suit half a block: tables, each with the base colour that it would want if there were no rounding.
#if defined(SMELT_ETC_SHAPES) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_ETC_SHAPES
#undef SMELT_ETC_SHAPES
#else
#define SMELT_ETC_SHAPES
#endif

#include "texture/codec/etc/colour_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE::etc {

using Half = std::array<const Texel*, 8>;

struct Modifiers {
    Ints small;
    Ints large;

    HWY_INLINE explicit Modifiers(Ints table)
        : small(entry(etc_small_modifiers, table)), large(entry(etc_large_modifiers, table)) {}
};

/// In the order of the indices: the low bit picks the large modifier, and the high bit subtracts.
HWY_INLINE Palette shades_of(const Metric& metric, const Rgb& base, Ints table) {
    const auto [small, large] = Modifiers(table);
    return {shade(metric, base, small), shade(metric, base, large), shade(metric, base, hn::Neg(small)),
            shade(metric, base, hn::Neg(large))};
}

HWY_INLINE Naturals half_error(const Half& half, const Palette& palette) {
    Naturals sum = no_error();
    for (const Texel* texel : half) sum = hn::SaturatedAdd(sum, least_distance(texel->seen, palette));
    return sum;
}

struct Shape {
    /// In eighths.
    Rgb base;
    Ints table;
    /// An estimate, good for ranking.
    Naturals error;
};

/// The best few shapes, the best first.
class Shortlist {
public:
    HWY_INLINE Shortlist(int size, const Rgb& fallback) : size_(size) {
        for (int i = 0; i < size; ++i) shapes_[i] = {fallback, ints(etc_table_count - 1), worst_error()};
    }

    HWY_INLINE void offer(Shape shape) {
        for (Shape& held : std::span(shapes_).first(size_)) {
            // Seeds often lead to one shape, which its error gives away.
            const Naturals error = only_if(hn::RebindMask(IntTag(), shape.error != held.error), shape.error);
            shape.error = hn::Max(error, held.error);
            const Mask better = improves(held.error, error);
            for (int c = 0; c < 3; ++c) swap_where(better, held.base[c], shape.base[c]);
            swap_where(better, held.table, shape.table);
        }
    }

    HWY_INLINE std::span<const Shape> shapes() const { return std::span(shapes_).first(size_); }

private:
    std::array<Shape, HalvesEffort::most_shapes> shapes_;
    int size_;
};

/// Modifiers move a colour along the grey axis alone. Until clamping sets in, a half is therefore eight numbers.
struct Profile {
    /// In eighths.
    Rgb mean;
    /// Each texel's luma less the mean's, in halves, whose squares fit 16 bits.
    std::array<Ints, 8> lumas;
    Ints darkest;
    Ints brightest;

    HWY_INLINE Profile(const Metric& metric, const Half& half) : mean(half[0]->colour) {
        for (int i = 1; i < 8; ++i) {
            for (int c = 0; c < 3; ++c) mean[c] = mean[c] + half[i]->colour[c];
        }
        const Ints centre = metric.luma(mean);
        Ints low = ints(0);
        Ints high = low;
        HWY_UNROLL(8)
        for (int i = 0; i < 8; ++i) {
            lumas[i] = scale(half[i]->luma - centre, fraction(0.25F));
            low = hn::Min(low, lumas[i]);
            high = hn::Max(high, lumas[i]);
        }
        darkest = low;
        brightest = high;
    }

    /// The first table whose modifiers span all the texels, or one past the last.
    HWY_INLINE Ints spanning_table() const {
        Ints table = ints(0);
        for (int t = 0; t < etc_table_count; ++t) {
            table = table - all_ones(brightest - darkest > ints(4 * etc_large_modifiers[t]));
        }
        return table;
    }

    /// Gives each texel its nearest modifier from a base `lift` halves above the mean, and returns the lift that
    /// suits those best, in eighths.
    HWY_INLINE Ints settle(Ints lift, const Modifiers& modifiers) const {
        const Ints border = modifiers.small + modifiers.large;
        Ints outer = ints(0);
        Ints inner = ints(0);
        HWY_UNROLL(8)
        for (const Ints& luma : lumas) {
            outer = outer + all_ones(luma > lift - border) + all_ones(luma > lift + border);
            inner = inner + all_ones(luma > lift);
        }
        return shift_left(modifiers.large, 3) + outer * (modifiers.large - modifiers.small) +
               inner * (modifiers.small + modifiers.small);
    }

    /// In quarters, for one channel.
    HWY_INLINE Naturals error(Ints lift, const Modifiers& modifiers) const {
        const Ints border = modifiers.small + modifiers.large;
        const Ints reach = modifiers.large - modifiers.small;
        Naturals sum = no_error();
        HWY_UNROLL(8)
        for (const Ints& luma : lumas) {
            sum = add_square(sum, hn::Min(hn::Abs(hn::Abs(luma - lift) - border) - reach, ints(255)));
        }
        return sum;
    }
};

/// What rounding a base to five bits would add to `Profile::error`.
HWY_INLINE Naturals rounding_error(const Metric& metric, const Rgb& base) {
    // Over 65536. Eight texels, a third for one channel and a sixteenth for the units would make it a sixth, but
    // choosing indices afresh wins some back.
    constexpr int rounding_weight = 8000;
    const Rgb rounded = refined(expand(quantise(base, 5), 5));
    Naturals sum = no_error();
    for (int c = 0; c < 3; ++c) sum = add_square(sum, hn::Min(hn::Abs(metric.see(rounded[c] - base[c], c)), ints(255)));
    return hn::MulHigh(sum, as_naturals(ints(rounding_weight)));
}

HWY_INLINE void seek_plain_shapes(const Metric& metric, const Profile& profile, Ints table,
                                  std::span<const float> seeds, Shortlist& list) {
    const Modifiers modifiers(table);
    for (const float seed : seeds) {
        const Ints lift = profile.settle(scale(shift_left(modifiers.large, 2), fraction(seed / 2)), modifiers);
        const Rgb base = profile.mean + lift;
        const Naturals error = profile.error(scale(lift, fraction(0.25F)), modifiers);
        list.offer({base, table, hn::SaturatedAdd(error, rounding_error(metric, base))});
    }
}

/// Gives each texel its nearest shade of `base`, and moves each channel to suit those that aren't clamped in it.
inline HWY_NOINLINE Shape settle_clamped(const Metric& metric, const Half& half, const Rgb& base, Ints table) {
    const Modifiers modifiers(table);
    const Palette palette = shades_of(metric, base, table);
    Rgb sums{ints(0), ints(0), ints(0)};
    Rgb counts = sums;
    for (const Texel* texel : half) {
        const Choice choice = choose(texel->seen, palette);
        const Ints size = select(choice.low, modifiers.large, modifiers.small);
        const Rgb shaded = base + select(choice.high, hn::Neg(size), size);
        for (int c = 0; c < 3; ++c) {
            const Ints free = all_ones(shift_right(shaded[c], 8) == ints(0));
            sums[c] = sums[c] + ((texel->colour[c] - shaded[c]) & free);
            counts[c] = counts[c] - free;
        }
    }
    Rgb moved;
    for (int c = 0; c < 3; ++c) {
        const Reals step = Reals(sums[c]) / Reals(as_naturals(hn::Max(counts[c], ints(1))));
        moved[c] = clamp(base[c] + nearest(step), ints(255));
    }
    return {refined(moved), table, half_error(half, shades_of(metric, moved, table))};
}

/// Clamping bends the line of shades toward black or white, so that a colour and black, say, both lie on it. These
/// shapes start with one shade on the brightest texel or on the darkest, and let the others fall where they may.
HWY_INLINE void seek_clamped_shapes(const Metric& metric, const Half& half, const Profile& profile, Ints table,
                                    Shortlist& list) {
    const Modifiers modifiers(table);
    Rgb brightest = half[0]->colour;
    Rgb darkest = brightest;
    for (int i = 1; i < 8; ++i) {
        replace(profile.lumas[i] == profile.brightest, brightest, half[i]->colour);
        replace(profile.lumas[i] == profile.darkest, darkest, half[i]->colour);
    }
    const Mask dark = metric.luma(profile.mean) < ints(128 << fine_bits);
    Rgb anchor = darkest;
    replace(dark, anchor, brightest);
    // Aiming beyond 0 and 255 keeps them exact, whichever way the base is rounded.
    constexpr int overshoot = 9;
    for (Ints& channel : anchor) {
        channel = channel + ints(overshoot) * (all_ones(channel == ints(0)) - all_ones(channel == ints(255)));
    }
    for (const Ints modifier : {modifiers.small, modifiers.large}) {
        Rgb base = anchor + select(dark, hn::Neg(modifier), modifier);
        for (Ints& channel : base) channel = clamp(channel, ints(255));
        list.offer(settle_clamped(metric, half, base, table));
    }
}

inline HWY_NOINLINE Shortlist seek_shapes(const Metric& metric, const Half& half, const HalvesEffort& effort) {
    const Profile profile(metric, half);
    Shortlist list(effort.shapes, profile.mean);
    // The window of tables slides rather than overhang.
    const Ints centre = hn::Min(hn::Max(profile.spanning_table(), ints(-effort.tables.front())),
                                ints(etc_table_count - 1 - effort.tables.back()));
    for (const int offset : effort.tables) {
        if (effort.clamped) {
            seek_clamped_shapes(metric, half, profile, centre + ints(offset), list);
        } else {
            seek_plain_shapes(metric, profile, centre + ints(offset), effort.seeds, list);
        }
    }
    return list;
}

} // namespace smelt::texture::HWY_NAMESPACE::etc
HWY_AFTER_NAMESPACE();

#endif
