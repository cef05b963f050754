// The individual and differential modes: two halves, each with four shades of a base colour. The bases have four bits
// a channel, or five if they are close to each other.
#if defined(SMELT_ETC_HALVES) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_ETC_HALVES
#undef SMELT_ETC_HALVES
#else
#define SMELT_ETC_HALVES
#endif

#include "texture/codec/etc/shapes_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE::etc {

/// How far the second base's code may be from the first's in the differential mode.
inline constexpr int lowest_delta = -4;
inline constexpr int highest_delta = 3;

/// Of the `i`th texel of a half, in reading order. The halves stand side by side, or `flipped`, one above the other.
constexpr int place_in_block(bool flipped, int half, int i) {
    return flipped ? 8 * half + i : transposed(8 * half + i);
}

/// One way to encode a half.
struct HalfCode {
    Rgb base;
    Ints table;
    Naturals error;

    HWY_INLINE void replace_where(Mask mask, const HalfCode& other) {
        replace(mask, base, other.base);
        replace(mask, table, other.table);
        error = hn::IfThenElse(hn::RebindMask(NaturalTag(), mask), other.error, error);
    }

    HWY_INLINE void keep_better(const HalfCode& other) { replace_where(less(other.error, error), other); }
};

/// Everything tried for one half.
class HalfSearch {
public:
    HWY_NOINLINE HalfSearch(const Metric& metric, const Half& half, const HalvesEffort& effort)
        : metric_(metric), half_(half), shortlist_(seek_shapes(metric, half, effort)) {
        for (const Shape& shape : shortlist_.shapes()) {
            for (const float nudge : effort.nudges)
                close_[count_++] = measure(rounded(shape, nudge, 5), 5, shape.table);
        }
        best_close_ = close_[0];
        for (const HalfCode& code : close()) best_close_.keep_better(code);
    }

    /// Adds five-bit codes that are within `lowest` to `highest` of the other half's best.
    HWY_NOINLINE void approach(const HalfSearch& other, int lowest, int highest) {
        for (const Shape& shape : shortlist_.shapes()) {
            Rgb base = rounded(shape, 0, 5);
            for (int c = 0; c < 3; ++c) {
                const Ints anchor = other.best_close_.base[c];
                base[c] = hn::Min(hn::Max(base[c], anchor + ints(lowest)), anchor + ints(highest));
            }
            close_[count_++] = measure(base, 5, shape.table);
        }
    }

    /// The five-bit codes, any of which may turn out to pair best with the other half's.
    HWY_INLINE std::span<const HalfCode> close() const { return std::span(close_).first(count_); }

    /// The best four-bit code.
    HWY_NOINLINE HalfCode individual(std::span<const float> nudges) const {
        HalfCode best{{ints(0), ints(0), ints(0)}, ints(0), worst_error()};
        for (const Shape& shape : shortlist_.shapes()) {
            for (const float nudge : nudges) best.keep_better(measure(rounded(shape, nudge, 4), 4, shape.table));
        }
        return best;
    }

private:
    /// A nudge gives up a little in brightness, which the modifiers may win back, for a truer hue.
    HWY_INLINE static Rgb rounded(const Shape& shape, float nudge, int bits) {
        return quantise(shape.base + ints(static_cast<int>(nudge * fine_step(bits))), bits);
    }

    HWY_NOINLINE HalfCode measure(const Rgb& base, int bits, Ints table) const {
        return {base, table, half_error(half_, shades_of(metric_, expand(base, bits), table))};
    }

    const Metric& metric_;
    const Half& half_;
    Shortlist shortlist_;
    std::array<HalfCode, HalvesEffort::most_shapes*(HalvesEffort::most_nudges + 1)> close_;
    int count_ = 0;
    HalfCode best_close_;
};

/// Masks are kept as vectors, so that they can be selected.
struct Pairing {
    std::array<HalfCode, 2> halves;
    Ints differential;
    Ints flipped;
    Naturals error;

    HWY_INLINE void offer(const HalfCode& first, const HalfCode& second, Naturals total, bool close, bool flip) {
        const Mask better = improves(error, total);
        halves[0].replace_where(better, first);
        halves[1].replace_where(better, second);
        replace(better, differential, ints(close ? -1 : 0));
        replace(better, flipped, ints(flip ? -1 : 0));
    }
};

HWY_INLINE Mask within_reach(const Rgb& first, const Rgb& second) {
    Ints spread = ints(0);
    for (int c = 0; c < 3; ++c) spread = spread | (second[c] - first[c] - ints(lowest_delta));
    return shift_right(spread, 3) == ints(0);
}

inline HWY_NOINLINE void search_halves(const Block& block, bool flipped, const HalvesEffort& effort, Pairing& best) {
    std::array<Half, 2> halves;
    for (int i = 0; i < 16; ++i) halves[i / 8][i % 8] = &block.texels[place_in_block(flipped, i / 8, i % 8)];
    HalfSearch first(block.metric, halves[0], effort);
    HalfSearch second(block.metric, halves[1], effort);

    first.approach(second, -highest_delta, -lowest_delta);
    second.approach(first, lowest_delta, highest_delta);
    for (const HalfCode& a : first.close()) {
        HalfCode partner{a.base, a.table, worst_error()};
        for (const HalfCode& b : second.close()) {
            partner.keep_better({b.base, b.table, only_if(within_reach(a.base, b.base), b.error)});
        }
        best.offer(a, partner, hn::SaturatedAdd(a.error, partner.error), true, flipped);
    }

    const HalfCode a = first.individual(effort.nudges);
    const HalfCode b = second.individual(effort.nudges);
    best.offer(a, b, hn::SaturatedAdd(a.error, b.error), false, flipped);
}

HWY_INLINE IndexPlanes choose_shades(const Block& block, const Pairing& pairing) {
    const Mask flipped = hn::MaskFromVec(pairing.flipped);
    IndexPlanes planes;
    for (int half = 0; half < 2; ++half) {
        const HalfCode& code = pairing.halves[half];
        Rgb base = expand(code.base, 4);
        replace(hn::MaskFromVec(pairing.differential), base, expand(code.base, 5));
        const Palette palette = shades_of(block.metric, base, code.table);
        for (int i = 0; i < 8; ++i) {
            const int beside = place_in_block(false, half, i);
            const int above = place_in_block(true, half, i);
            Rgb seen;
            for (int c = 0; c < 3; ++c)
                seen[c] = select(flipped, block.texels[above].seen[c], block.texels[beside].seen[c]);
            planes.set(select(flipped, ints(1 << transposed(above)), ints(1 << transposed(beside))),
                       choose(seen, palette));
        }
    }
    return planes;
}

HWY_INLINE Packed<64> pack_halves(const Pairing& pairing, const IndexPlanes& planes) {
    const auto& [first, second] = pairing.halves;
    Rgb bytes;
    for (int c = 0; c < 3; ++c) {
        bytes[c] = select(hn::MaskFromVec(pairing.differential),
                          shift_left(first.base[c], 3) | field(second.base[c] - first.base[c], 0, 3, 0),
                          shift_left(first.base[c], 4) | second.base[c]);
    }
    const Ints flags = (pairing.differential & ints(differential_bit)) | (pairing.flipped & ints(1));
    return {shift_left(bytes[0], 8) | bytes[1],
            shift_left(bytes[2], 8) | shift_left(first.table, 5) | shift_left(second.table, 2) | flags, planes.high,
            planes.low};
}

HWY_INLINE Encoding encode_halves(const Block& block, const HalvesEffort& effort) {
    const HalfCode black{{ints(0), ints(0), ints(0)}, ints(0), worst_error()};
    Pairing best{{black, black}, ints(0), ints(0), worst_error()};
    search_halves(block, false, effort, best);
    search_halves(block, true, effort, best);
    return {pack_halves(best, choose_shades(block, best)), block.metric.full_size(best.error)};
}

} // namespace smelt::texture::HWY_NAMESPACE::etc
HWY_AFTER_NAMESPACE();

#endif
