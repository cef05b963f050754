#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "texture/codec/rdo/kernels.cpp"
#include <hwy/foreach_target.h>

#include "texture/codec/rdo/kernels.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::rdo::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// A lane holds a texel.
using Tag = hn::CappedTag<std::int16_t, 16>;
using Ints = hn::Vec<Tag>;
constexpr int lane_count = hn::MaxLanes(Tag());

HWY_INLINE Ints ints(int value) {
    return hn::Set(Tag(), static_cast<std::int16_t>(value));
}

HWY_INLINE Ints load(const Plane& plane, int first) {
    return hn::Load(Tag(), &plane[first]);
}

/// `value * fraction / 32768`, rounded.
HWY_INLINE Ints scale(Ints value, Ints fraction) {
    return hn::MulFixedPoint15(value, fraction);
}

/// A sum of products, in 32 bits.
class Sum {
public:
#if HWY_TARGET == HWY_SCALAR
    HWY_INLINE void add(Ints a, Ints b) { sum_ += hn::GetLane(a) * hn::GetLane(b); }
    HWY_INLINE int total() const { return sum_; }

private:
    int sum_ = 0;
#else
    HWY_INLINE Sum() : first_(hn::Zero(Wide())), second_(first_) {}
    HWY_INLINE void add(Ints a, Ints b) { first_ = hn::ReorderWidenMulAccumulate(Wide(), a, b, first_, second_); }
    HWY_INLINE int total() const { return hn::GetLane(hn::SumOfLanes(Wide(), first_ + second_)); }

private:
    using Wide = hn::RepartitionToWide<Tag>;
    hn::Vec<Wide> first_;
    hn::Vec<Wide> second_;
#endif
};

HWY_INLINE Ints fraction(const Ladder& ladder, Ints level) {
    return (level * ints(ladder.step) + ints(ladder.bias)) & ints(ladder.mask);
}

HWY_INLINE Ints offset(const Texels& texels, const Lines& lines, int channel, int first) {
    return load(texels.colours[channel], first) - load(lines.start[channel], first);
}

/// The texel less its decoded value.
HWY_INLINE Ints miss(const Texels& texels, const Lines& lines, int channel, int first, Ints fractions) {
    return offset(texels, lines, channel, first) - scale(load(lines.drop[channel], first), fractions);
}

HWY_INLINE Ints project(Ints offsets, Ints axis) {
    return scale(hn::ShiftLeft<Palette::offset_shift>(offsets), axis);
}

template <int Channels>
HWY_INLINE Ints nearest_level(const Texels& texels, const Palette& palette, int first) {
    Ints along = ints(0);
    for (int c = 0; c < Channels; ++c) {
        along = along + project(offset(texels, palette.lines, c, first), load(palette.axis[c], first));
    }
    return hn::Clamp(scale(along, load(palette.gain, first)), ints(0), load(palette.lines.highest_levels, first));
}

HWY_INLINE Ints nearest_lone_level(const Texels& texels, const Palette& palette, int first) {
    const Ints along = project(offset(texels, palette.lines, palette.lines.lone, first), ints(palette.lone_axis));
    const int top = palette.lines.ladders[1].top;
    const Ints highest = hn::IfThenElse(hn::FirstN(Tag(), first == 0), ints(top / 2), ints(top));
    return hn::Clamp(scale(along, ints(palette.lone_gain)), ints(0), highest);
}

template <int Channels>
void try_palettes(const Texels& texels, const ChannelWeights& weights, std::span<const Palette* const> palettes,
                  int* errors) {
    for (const Palette* palette : palettes) {
        const Lines& lines = palette->lines;
        Sum error;
        for (int first = 0; first < 16; first += lane_count) {
            const Ints shared = fraction(lines.ladders[0], nearest_level<Channels>(texels, *palette, first));
            Ints lone = shared;
            if (lines.lone != no_channel)
                lone = fraction(lines.ladders[1], nearest_lone_level(texels, *palette, first));
            for (int c = 0; c < Channels; ++c) {
                const Ints missed =
                    miss(texels, lines, c, first, hn::IfThenElse(ints(c) == ints(lines.lone), lone, shared));
                error.add(missed, missed * ints(weights[c]));
            }
        }
        *errors++ = error.total();
    }
}

template <int Channels>
Levels nearest_levels(const Texels& texels, const Palette& palette) {
    Levels levels{};
    for (int first = 0; first < 16; first += lane_count) {
        hn::Store(nearest_level<Channels>(texels, palette, first), Tag(), &levels[0][first]);
        if (palette.lines.lone == no_channel) continue;
        hn::Store(nearest_lone_level(texels, palette, first), Tag(), &levels[1][first]);
    }
    return levels;
}

Misses measure(const Texels& texels, const Lines& lines, const Levels& levels) {
    Misses misses;
    for (int c = 0; c < 4; ++c) {
        const int set = c == lines.lone;
        Sum squares;
        Sum sum;
        for (int first = 0; first < 16; first += lane_count) {
            const Ints fractions = fraction(lines.ladders[set], load(levels[set], first));
            const Ints missed = miss(texels, lines, c, first, fractions) & load(texels.inside, first);
            squares.add(missed, missed);
            sum.add(missed, ints(1));
        }
        misses.squares[c] = squares.total();
        misses.sums[c] = sum.total();
    }
    return misses;
}

template <int Channels>
RunnersUp runners_up(const Texels& texels, const ChannelWeights& weights, const Lines& lines, const Levels& levels) {
    RunnersUp result;
    for (int first = 0; first < 16; first += lane_count) {
        const auto error_at = [&](Ints level) HWY_ATTR {
            // Clamping keeps eight times a square within 16 bits. It only flatters levels that are hopeless anyway.
            constexpr int largest_miss = 63;
            const Ints fractions = fraction(lines.ladders[0], level);
            Ints error = ints(0);
            for (int c = 0; c < Channels; ++c) {
                const Ints missed = hn::Min(hn::Abs(miss(texels, lines, c, first, fractions)), ints(largest_miss));
                const int share = c == lines.lone ? 0 : weights[c] * (32768 / 8 / RunnersUp::error_unit);
                error = hn::SaturatedAdd(error, scale(hn::ShiftLeft<3>(missed * missed), ints(share)));
            }
            return error;
        };
        const Ints own = load(levels[0], first);
        const Ints lower = hn::Abs(own - ints(1));
        const Ints higher = hn::IfThenElse(own < load(lines.highest_levels, first), own + ints(1), lower);
        const Ints lower_error = error_at(lower);
        const Ints higher_error = error_at(higher);
        hn::Store(hn::IfThenElse(lower_error < higher_error, lower, higher), Tag(), &result.levels[first]);
        hn::Store(hn::Min(lower_error, higher_error) - error_at(own), Tag(), &result.extra_errors[first]);
    }
    return result;
}

} // namespace

Kernels kernels(int channels) {
    if (channels == 3) return {try_palettes<3>, nearest_levels<3>, measure, runners_up<3>};
    return {try_palettes<4>, nearest_levels<4>, measure, runners_up<4>};
}

} // namespace smelt::texture::rdo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace smelt::texture::rdo {

Kernels kernels_for(InstructionSet set, int channels) {
    // A block's texels fill an AVX2 vector, so AVX-512 has nothing to add.
    return SMELT_KERNEL(std::min(set, InstructionSet::Avx2), kernels)(channels);
}

} // namespace smelt::texture::rdo
#endif
