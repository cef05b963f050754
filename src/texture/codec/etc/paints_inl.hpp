// The T and H modes, for blocks with two hues in any pattern. Two four-bit colours and a distance d give four paints:
//
//   T: first,     second + d, second,     second - d
//   H: first + d, first - d,  second + d, second - d
#if defined(SMELT_ETC_PAINTS) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_ETC_PAINTS
#undef SMELT_ETC_PAINTS
#else
#define SMELT_ETC_PAINTS
#endif

#include "texture/codec/etc/colour_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE::etc {

struct Paints {
    std::array<Rgb, 2> colours;
    /// An index into `etc_distances`.
    Ints distance;
    /// -1 in the H mode and 0 in the T mode.
    Ints is_h;
};

struct BestPaints {
    Paints paints;
    Naturals error;

    HWY_INLINE void offer(const Paints& other, Naturals other_error) {
        const Mask better = improves(error, other_error);
        replace(better, paints.colours, other.colours);
        replace(better, paints.distance, other.distance);
        replace(better, paints.is_h, other.is_h);
    }
};

HWY_INLINE Ints as_number(const Rgb& code) {
    return shift_left(code[0], 8) | shift_left(code[1], 4) | code[2];
}

/// The H mode tells its distance's lowest bit by the order of its colours, so equal ones allow only odd distances.
HWY_INLINE Ints storable_distance(const Paints& paints) {
    const Mask equal = as_number(paints.colours[0]) == as_number(paints.colours[1]);
    return paints.distance | (all_ones(equal) & paints.is_h & ints(1));
}

HWY_INLINE Palette palette_of(const Metric& metric, const Paints& paints) {
    const Mask is_h = hn::MaskFromVec(paints.is_h);
    const Rgb first = expand(paints.colours[0], 4);
    const Rgb second = expand(paints.colours[1], 4);
    const Ints up = entry(etc_distances, storable_distance(paints));
    const Ints down = hn::Neg(up);
    Rgb shared = second;
    replace(is_h, shared, first);
    return {shade(metric, first, up & paints.is_h), shade(metric, shared, select(is_h, down, up)),
            shade(metric, second, up & paints.is_h), shade(metric, second, down)};
}

/// The texels that take a paint of one of the colours.
struct Group {
    Rgb sum;
    Ints count;
    /// How many more add the distance than subtract it.
    Ints balance;
};

/// What least squares needs to know of the texels' choices.
struct Tally {
    std::array<Group, 2> groups;
    /// How many texels add or subtract the distance, and the sum of their lumas with those signs.
    Ints moved;
    Ints moment;

    HWY_INLINE Tally() : moved(ints(0)), moment(moved) {
        const Ints zero = ints(0);
        for (Group& group : groups) group = {{zero, zero, zero}, zero, zero};
    }

    /// `sign` is what the texel does with the distance: 1, 0 or -1.
    HWY_INLINE void add(const Texel& texel, Mask in_second, Ints sign) {
        for (int g = 0; g < 2; ++g) {
            const Ints member = all_ones(g ? in_second : hn::Not(in_second));
            for (int c = 0; c < 3; ++c) groups[g].sum[c] = groups[g].sum[c] + (texel.colour[c] & member);
            groups[g].count = groups[g].count - member;
            groups[g].balance = groups[g].balance + (sign & member);
        }
        moved = moved + hn::Abs(sign);
        moment = moment + sign * texel.luma;
    }
};

HWY_INLINE Reals inverse_count(const Group& group) {
    return 1.0F / Reals(as_naturals(hn::Max(group.count, ints(1))));
}

HWY_INLINE Ints nearest_distance(Ints fine) {
    Ints index = ints(0);
    for (int i = 1; i < etc_distance_count; ++i) {
        index = index - all_ones(fine > ints((etc_distances[i - 1] + etc_distances[i]) << (fine_bits - 1)));
    }
    return index;
}

/// The distance first, with the colours free to follow; then the colours for that distance.
inline HWY_NOINLINE Paints solve(const Metric& metric, const Tally& tally, Ints is_h) {
    Reals moment(tally.moment);
    Reals weight(tally.moved);
    for (const Group& group : tally.groups) {
        const Reals lean = Reals(group.balance) * inverse_count(group);
        moment = moment - lean * Reals(metric.luma(refined(group.sum)));
        weight = weight - lean * Reals(group.balance);
    }
    Paints paints;
    paints.is_h = is_h;
    paints.distance = nearest_distance(nearest(moment / max(weight, 0.5F)));
    const Ints distance = entry(etc_distances, paints.distance);
    for (int g = 0; g < 2; ++g) {
        const Group& group = tally.groups[g];
        const Reals to_code = inverse_count(group) * (15.0F / 255);
        for (int c = 0; c < 3; ++c) {
            paints.colours[g][c] = clamp(nearest(Reals(group.sum[c] - group.balance * distance) * to_code), ints(15));
        }
    }
    return paints;
}

inline HWY_NOINLINE Naturals paint_error(const Block& block, const Paints& paints) {
    const Palette palette = palette_of(block.metric, paints);
    Naturals sum = no_error();
    for (const Texel& texel : block.texels) sum = hn::SaturatedAdd(sum, least_distance(texel.seen, palette));
    return sum;
}

/// Offers `paints`, and returns those that suit the texels' choices among them best.
inline HWY_NOINLINE Paints improve(const Block& block, const Paints& paints, BestPaints& best) {
    const Palette palette = palette_of(block.metric, paints);
    const Mask is_h = hn::MaskFromVec(paints.is_h);
    Tally tally;
    Naturals error = no_error();
    for (const Texel& texel : block.texels) {
        const Choice choice = choose(texel.seen, palette);
        const Ints h_sign = all_ones(choice.low) | ints(1);
        const Ints t_sign = hn::IfThenElseZero(choice.low, all_ones(choice.high) | ints(1));
        tally.add(texel, hn::Or(choice.high, hn::AndNot(is_h, choice.low)), select(is_h, h_sign, t_sign));
        error = hn::SaturatedAdd(error, choice.error);
    }
    best.offer(paints, error);
    return solve(block.metric, tally, paints.is_h);
}

/// For each texel, -1 if it is on the far side.
using Split = std::array<Ints, 16>;

/// Divides the texels across the line between two that are far apart, after taking this share of their luma away:
/// a colour's paints cover some range of luma, but none of hue.
inline HWY_NOINLINE Split split_texels(const Block& block, float luma_ignored) {
    Texels<3> points;
    Rgb sum{ints(0), ints(0), ints(0)};
    for (int i = 0; i < 16; ++i) {
        const Ints grey = scale(block.texels[i].luma, fraction(-luma_ignored / (1 << fine_bits)));
        points[i] = block.metric.see(block.texels[i].colour + grey);
        for (int c = 0; c < 3; ++c) {
            // Halved, so that differences stay within a byte.
            points[i][c] = hn::ShiftRight<1>(points[i][c]);
            sum[c] = sum[c] + points[i][c];
        }
    }
    const auto farthest_from = [&](const Rgb& origin) HWY_ATTR {
        Rgb farthest = origin;
        Naturals greatest = no_error();
        for (const Rgb& point : points) {
            const Naturals away = distance(point, origin);
            replace(less(greatest, away), farthest, point);
            greatest = hn::Max(greatest, away);
        }
        return farthest;
    };
    const Rgb near = farthest_from({hn::ShiftRight<4>(sum[0]), hn::ShiftRight<4>(sum[1]), hn::ShiftRight<4>(sum[2])});
    const Rgb far = farthest_from(near);
    Split split;
    for (int i = 0; i < 16; ++i) split[i] = all_ones(less(distance(points[i], far), distance(points[i], near)));
    return split;
}

/// The T mode with either side as its lone colour, and the H mode. Texels add the distance or subtract it as they are
/// brighter or darker than their side.
inline HWY_NOINLINE std::array<Paints, 3> starting_paints(const Block& block, const Split& split) {
    // The T mode's middle paint takes the texels this near their side's mean, as a share of the mean deviation.
    constexpr float middle_share = 0.7F;

    Tally sides;
    for (int i = 0; i < 16; ++i) sides.add(block.texels[i], hn::MaskFromVec(split[i]), ints(0));
    std::array<Ints, 2> centres;
    for (int g = 0; g < 2; ++g) {
        centres[g] = nearest(Reals(block.metric.luma(refined(sides.groups[g].sum))) * inverse_count(sides.groups[g]));
    }
    std::array<Ints, 16> offsets;
    std::array<Ints, 2> deviations{ints(0), ints(0)};
    Tally h = sides;
    for (int i = 0; i < 16; ++i) {
        offsets[i] = block.texels[i].luma - select(hn::MaskFromVec(split[i]), centres[1], centres[0]);
        const Ints sign = hn::BroadcastSignBit(offsets[i]) | ints(1);
        deviations[0] = deviations[0] + hn::AndNot(split[i], hn::Abs(offsets[i]));
        deviations[1] = deviations[1] + (split[i] & hn::Abs(offsets[i]));
        h.groups[0].balance = h.groups[0].balance + hn::AndNot(split[i], sign);
        h.groups[1].balance = h.groups[1].balance + (split[i] & sign);
        h.moment = h.moment + sign * block.texels[i].luma;
    }
    h.moved = ints(16);

    std::array<Paints, 3> starts;
    starts[2] = solve(block.metric, h, ints(-1));
    for (int g = 0; g < 2; ++g) {
        Tally t;
        t.groups = {sides.groups[1 - g], sides.groups[g]};
        const Ints middle = nearest(Reals(deviations[g]) * inverse_count(sides.groups[g]) * middle_share);
        for (int i = 0; i < 16; ++i) {
            const Ints member = g ? split[i] : hn::Not(split[i]);
            const Ints sign = (all_ones(offsets[i] < hn::Neg(middle)) - all_ones(offsets[i] > middle)) & member;
            t.groups[1].balance = t.groups[1].balance + sign;
            t.moved = t.moved + hn::Abs(sign);
            t.moment = t.moment + sign * block.texels[i].luma;
        }
        starts[g] = solve(block.metric, t, ints(0));
    }
    return starts;
}

/// Tries the distance a step either way, and each colour a step brighter and darker.
HWY_INLINE void polish(const Block& block, BestPaints& best) {
    for (const int step : {-1, 1}) {
        Paints paints = best.paints;
        paints.distance = clamp(paints.distance + ints(step), ints(etc_distance_count - 1));
        best.offer(paints, paint_error(block, paints));
        for (int g = 0; g < 2; ++g) {
            Paints moved = best.paints;
            for (Ints& channel : moved.colours[g]) channel = clamp(channel + ints(step), ints(15));
            improve(block, improve(block, moved, best), best);
        }
    }
}

HWY_INLINE Packed<64> pack_paints(const Block& block, Paints paints) {
    paints.distance = storable_distance(paints);
    const Mask is_h = hn::MaskFromVec(paints.is_h);
    const Mask ascending = as_number(paints.colours[0]) < as_number(paints.colours[1]);
    const Mask odd = hn::TestBit(paints.distance, ints(1));
    const Mask misordered = hn::AndNot(hn::Xor(ascending, odd), is_h);
    for (int c = 0; c < 3; ++c) swap_where(misordered, paints.colours[0][c], paints.colours[1][c]);

    const Palette palette = palette_of(block.metric, paints);
    IndexPlanes planes;
    for (int i = 0; i < 16; ++i) planes.set(ints(1 << transposed(i)), choose(block.texels[i].seen, palette));

    const Ints first = as_number(paints.colours[0]);
    const Ints second = as_number(paints.colours[1]);
    const Ints t_high = pushed_out_of_range(field(first, 10, 2, 11) | field(first, 0, 10, 0), 8);
    const Ints t_low = shift_left(second, 4) | field(paints.distance, 1, 2, 2) | field(paints.distance, 0, 1, 0);
    const Ints h_high =
        pushed_out_of_range(kept_in_range(field(first, 5, 7, 8) | field(first, 3, 2, 3) | field(first, 1, 2, 0), 8), 0);
    const Ints h_low = field(first, 0, 1, 15) | shift_left(second, 3) | field(paints.distance, 2, 1, 2) |
                       field(paints.distance, 1, 1, 0);
    return {select(is_h, h_high, t_high), select(is_h, h_low, t_low) | ints(differential_bit), planes.high, planes.low};
}

HWY_INLINE Encoding encode_paints(const Block& block, const PaintEffort& effort) {
    // For each split, in the order of their worth.
    static constexpr std::array luma_ignored{0.7F, 0.0F, 1.0F};
    const Rgb black{ints(0), ints(0), ints(0)};
    BestPaints best{{{black, black}, ints(0), ints(0)}, worst_error()};
    for (const float ignored : std::span(luma_ignored).first(effort.splits)) {
        for (Paints paints : starting_paints(block, split_texels(block, ignored))) {
            for (int round = 0; round < effort.rounds; ++round) paints = improve(block, paints, best);
            best.offer(paints, paint_error(block, paints));
        }
    }
    const Paints solved = improve(block, best.paints, best);
    best.offer(solved, paint_error(block, solved));
    for (int round = 0; round < effort.polishes; ++round) polish(block, best);
    return {pack_paints(block, best.paints), block.metric.full_size(best.error)};
}

} // namespace smelt::texture::HWY_NAMESPACE::etc
HWY_AFTER_NAMESPACE();

#endif
