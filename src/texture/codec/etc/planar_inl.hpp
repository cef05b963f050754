// The planar mode: each channel is a plane through three corners, so each is fitted alone.
#if defined(SMELT_ETC_PLANAR) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_ETC_PLANAR
#undef SMELT_ETC_PLANAR
#else
#define SMELT_ETC_PLANAR
#endif

#include "texture/codec/etc/colour_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE::etc {

/// The values at the top left texel, and four texels to the right of it and below it.
using Corners = std::array<Ints, 3>;

/// The least-squares plane, in eighths.
HWY_INLINE Corners fit_plane(const Block& block, int channel) {
    Ints sum = ints(0);
    Ints across = ints(0);
    Ints down = ints(0);
    for (int i = 0; i < 16; ++i) {
        const Ints value = block.texels[i].colour[channel];
        sum = sum + value;
        across = across + value * ints(2 * (i % 4) - 3);
        down = down + value * ints(2 * (i / 4) - 3);
    }
    // A slope is its moment over 40. The origin is 1.5 texels from the centre, and 4 from the other corners.
    constexpr float slope = (1 << fine_bits) / 40.0F;
    const Ints origin = shift_right(sum, 4 - fine_bits) - scale(across + down, fraction(1.5F * slope));
    return {origin, origin + scale(across, fraction(4 * slope)), origin + scale(down, fraction(4 * slope))};
}

HWY_INLINE Naturals plane_error(const Block& block, int channel, const Corners& codes) {
    const int bits = etc_planar_bits[channel];
    const Ints origin = expand(codes[0], bits);
    const Ints across = expand(codes[1], bits) - origin;
    const Ints down = expand(codes[2], bits) - origin;
    Naturals error = no_error();
    Ints row = shift_left(origin, 2) + ints(2);
    for (int y = 0; y < 4; ++y, row = row + down) {
        Ints quarters = row;
        for (int x = 0; x < 4; ++x, quarters = quarters + across) {
            const Ints value = clamp(hn::ShiftRight<2>(quarters), ints(255));
            error = add_square(error, block.metric.see(value, channel) - block.texels[4 * y + x].seen[channel]);
        }
    }
    return error;
}

struct Plane {
    Corners codes;
    Naturals error;
};

inline HWY_NOINLINE Plane search_plane(const Block& block, int channel, const PlanarEffort& effort) {
    const int bits = etc_planar_bits[channel];
    const Ints below = ints(static_cast<int>(fine_step(bits) * static_cast<float>(effort.codes - 1) / 2));
    Corners lowest = fit_plane(block, channel);
    for (Ints& corner : lowest) corner = hn::Min(quantise(corner - below, bits), ints((1 << bits) - effort.codes));

    Plane best{lowest, worst_error()};
    for (int origin = 0; origin < effort.codes; ++origin) {
        for (int right = 0; right < effort.codes; ++right) {
            for (int down = 0; down < effort.codes; ++down) {
                const Corners codes{lowest[0] + ints(origin), lowest[1] + ints(right), lowest[2] + ints(down)};
                replace(improves(best.error, plane_error(block, channel, codes)), best.codes, codes);
            }
        }
    }
    return best;
}

HWY_INLINE Packed<64> pack_planar(const Corners& red, const Corners& green, const Corners& blue) {
    const Ints first =
        field(red[0], 0, 6, 9) | field(green[0], 6, 1, 8) | field(green[0], 0, 6, 1) | field(blue[0], 5, 1, 0);
    const Ints second =
        field(blue[0], 3, 2, 11) | field(blue[0], 0, 3, 7) | field(red[1], 1, 5, 2) | field(red[1], 0, 1, 0);
    return {kept_in_range(kept_in_range(first, 8), 0), pushed_out_of_range(second, 8) | ints(differential_bit),
            field(green[1], 0, 7, 9) | field(blue[1], 0, 6, 3) | field(red[2], 3, 3, 0),
            field(red[2], 0, 3, 13) | field(green[2], 0, 7, 6) | blue[2]};
}

HWY_INLINE Encoding encode_planar(const Block& block, const PlanarEffort& effort) {
    const Plane red = search_plane(block, 0, effort);
    const Plane green = search_plane(block, 1, effort);
    const Plane blue = search_plane(block, 2, effort);
    return {pack_planar(red.codes, green.codes, blue.codes),
            block.metric.full_size(hn::SaturatedAdd(hn::SaturatedAdd(red.error, green.error), blue.error))};
}

} // namespace smelt::texture::HWY_NAMESPACE::etc
HWY_AFTER_NAMESPACE();

#endif
