// EAC: one channel as eight levels, which are a base plus a multiplier times the modifiers of a table.
#if defined(SMELT_ETC_EAC) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_ETC_EAC
#undef SMELT_ETC_EAC
#else
#define SMELT_ETC_EAC
#endif

#include "texture/codec/etc/common_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE::etc {

struct EacCode {
    Ints base;
    Ints multiplier;
    Ints table;
    Naturals error;

    HWY_INLINE void keep_better(const EacCode& other) {
        const Mask better = improves(error, other.error);
        replace(better, base, other.base);
        replace(better, multiplier, other.multiplier);
        replace(better, table, other.table);
    }
};

/// One channel of a block, and the ways to encode it.
class EacBlock {
public:
    HWY_NOINLINE EacBlock(const Texels<4>& texels, EacKind kind)
        : unit_bits_(kind == EacKind::Alpha ? 0 : 3), least_multiplier_(kind == EacKind::Alpha ? 1 : 0),
          top_(ints(eac_highest(kind))), low_(top_), high_(ints(0)) {
        for (int i = 0; i < 16; ++i) {
            const Ints value = kind == EacKind::Alpha ? texels[i][3] : to_eleven_bits(texels[i]);
            values_[transposed(i)] = value;
            low_ = hn::Min(low_, value);
            high_ = hn::Max(high_, value);
        }
        // No useful code misses a texel by half the range, and misses of 1 must count in a flat block.
        constexpr int least_limit = 32;
        limit_ = hn::Max(shift_right(high_ - low_, 1), ints(least_limit));
        gain_ = nearest(32767.0F / Reals(as_naturals(limit_)) - 0.5F);
    }

    /// Centres a table's levels on the texels, `stretch` times as wide as they are.
    HWY_INLINE EacCode spread(int table, float stretch) const {
        const auto span = static_cast<float>((2 * eac_modifiers[3][table] - 1) << unit_bits_);
        const Ints multiplier = legal(scale(high_ - low_, fraction(stretch / span)));
        // The levels' middle is half a step below the base.
        return measure(shift_right(low_ + high_ + step_of(multiplier), 1 + unit_bits_), multiplier, ints(table));
    }

    /// Tries the base a quarter of a step either way, then the neighbouring multipliers.
    HWY_NOINLINE void polish(EacCode& best) const {
        const Ints multiplier = best.multiplier;
        const Ints move = hn::Max(scale(multiplier, fraction(0.25F)), ints(1));
        for (const Ints base : {best.base - move, best.base + move}) {
            best.keep_better(measure(base, multiplier, best.table));
        }
        const Ints base = best.base;
        for (const int way : {-1, 1}) best.keep_better(measure(base, legal(multiplier + ints(way)), best.table));
    }

    HWY_INLINE Packed<64> pack(const EacCode& code) const {
        const Levels levels = levels_of(code);
        // The writer fills from the lowest bit up, where the last texel is.
        BitWriter<64> bits;
        HWY_UNROLL(16)
        for (int i = 15; i >= 0; --i) bits.put(nearest_index(levels, values_[i]), 3);
        const Packed<64>& words = bits.packed();
        return {shift_left(code.base, 8) | shift_left(code.multiplier, 4) | code.table, words[2], words[1], words[0]};
    }

private:
    using Levels = std::array<Ints, 8>;

    HWY_INLINE static Ints to_eleven_bits(const Colour<4>& bytes) {
        return nearest(Reals(as_naturals(bytes[0] | shift_left(bytes[1], 8))) * (2047.0F / 65535));
    }

    HWY_NOINLINE static Ints nearest_index(const Levels& levels, const Ints& value) {
        Ints tagged = ints(0x7fff);
        HWY_UNROLL(8)
        for (int i = 0; i < 8; ++i) tagged = hn::Min(tagged, shift_left(hn::Abs(value - levels[i]), 3) | ints(i));
        return tagged & ints(7);
    }

    HWY_INLINE Ints legal(Ints multiplier) const {
        return hn::Min(hn::Max(multiplier, ints(least_multiplier_)), ints(15));
    }

    /// With 11 bits, a multiplier of 0 stands for an eighth.
    HWY_INLINE Ints step_of(Ints multiplier) const { return hn::Max(shift_left(multiplier, unit_bits_), ints(1)); }

    HWY_INLINE Ints half_unit() const { return ints((1 << unit_bits_) / 2); }

    HWY_INLINE Levels levels_of(const EacCode& code) const {
        const Ints centre = shift_left(code.base, unit_bits_) + half_unit();
        const Ints step = step_of(code.multiplier);
        Levels levels;
        for (int i = 0; i < 4; ++i) {
            const Ints offset = entry(eac_modifiers[i], code.table) * step;
            levels[i] = hn::Max(centre - offset, ints(0));
            levels[4 + i] = hn::Min(centre + offset - step, top_);
        }
        return levels;
    }

    /// Texels at either end of the scale must stay there, or a cut-out would leak. This moves a base that far.
    HWY_INLINE Ints base_reaching_ends(Ints base, Ints multiplier, Ints table) const {
        const Ints step = step_of(multiplier);
        const Ints down = entry(eac_modifiers[3], table) * step;
        const Ints least = top_ - (down - step) - half_unit() + ints((1 << unit_bits_) - 1);
        replace(high_ == top_, base, hn::Max(base, hn::ShiftRightSame(least, unit_bits_)));
        replace(low_ == ints(0), base, hn::Min(base, hn::ShiftRightSame(down - half_unit(), unit_bits_)));
        return clamp(base, ints(255));
    }

    HWY_NOINLINE EacCode measure(Ints base, Ints multiplier, Ints table) const {
        EacCode code{base_reaching_ends(base, multiplier, table), multiplier, table, no_error()};
        const Levels levels = levels_of(code);
        Naturals error = no_error();
        for (const Ints& value : values_) {
            Ints miss = limit_;
            HWY_UNROLL(8)
            for (const Ints& level : levels) miss = hn::Min(miss, hn::Abs(value - level));
            error = hn::SaturatedAdd(error, as_naturals(scale(miss * gain_, miss * gain_)));
        }
        const Mask leaks =
            hn::Or(hn::And(low_ == ints(0), levels[3] > ints(0)), hn::And(high_ == top_, levels[7] < top_));
        // Short of the worst, so that any code that doesn't leak beats those that do.
        code.error = only_if(hn::Not(leaks), hn::Min(error, as_naturals(ints(-2))));
        return code;
    }

    /// Bases and multipliers count in units of this many bits.
    int unit_bits_;
    int least_multiplier_;
    Ints top_;
    Ints low_;
    Ints high_;
    /// Misses are capped, then magnified so that their squares use 16 bits well.
    Ints limit_;
    Ints gain_;
    /// In the block's order.
    std::array<Ints, 16> values_;
};

HWY_INLINE Encoding encode_eac(const EacBlock& block, const EacEffort& effort) {
    const EacCode none{ints(0), ints(1), ints(0), worst_error()};
    EacCode best = none;
    for (const int table : effort.tables) {
        EacCode code = none;
        for (const float stretch : effort.stretches) code.keep_better(block.spread(table, stretch));
        for (int round = 0; round < effort.table_polishes; ++round) block.polish(code);
        best.keep_better(code);
    }
    for (int round = 0; round < effort.polishes; ++round) block.polish(best);
    return {block.pack(best), Reals(best.error)};
}

} // namespace smelt::texture::HWY_NAMESPACE::etc
HWY_AFTER_NAMESPACE();

#endif
