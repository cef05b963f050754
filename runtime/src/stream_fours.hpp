#pragma once

// Unpacks a stream's columns four at a time, on any CPU.

#include "stream_place.hpp"
#include "words.hpp"

namespace smelt::runtime {

/// Four runs of bits, each with a place and a width of its own. SSE2 can't shift lanes by different counts, so they are
/// masked where they lie and scaled down as floats, which is exact for up to 24 bits.
class Fields {
public:
    SMELT_INLINE Fields(Words positions, Lanes ranges) {
        const Words exponents = (positions & Words::of(7)) << float_fraction_bits;
        mask_ = to_nearest_words((ranges - Lanes::of(1)) * as_floats(Words::of(float_one) + exponents));
        scale_ = as_floats(Words::of(float_one) - exponents);
        (positions >> 3).store(offsets_);
    }

    /// 2 to the power of each.
    static Lanes ranges_of(Words widths) { return as_floats(Words::of(float_one) + (widths << float_fraction_bits)); }

    SMELT_INLINE Lanes read(const std::uint8_t* bytes) const {
        const auto word = [&](int lane) { return load<std::int32_t>(bytes + offsets_[lane]); };
        return to_floats(Words::of(word(0), word(1), word(2), word(3)) & mask_) * scale_;
    }

private:
    static constexpr int float_fraction_bits = 23, float_one = 127 << float_fraction_bits;

    Words mask_;
    Lanes scale_;
    std::uint32_t offsets_[4];
};

/// Four columns at two neighbouring frames.
struct ColumnGroup {
    Words headers;
    /// In whole steps.
    Lanes counts[2];

    Words slots() const { return headers & Words::of(ColumnHeader::slot_mask); }
    Lanes steps() const {
        const Words levels = headers >> ColumnHeader::level_shift & Words::of(coarsest_level);
        return as_floats((levels + Words::of(level_bias)) << 21);
    }
};

/// A field stands for its bits less half of its range. For no bits that half rounds to zero.
inline Lanes half_of(Lanes ranges) {
    return round_to_even(ranges * Lanes::of(0.5F));
}

/// Returns how many bits of each row the group takes.
SMELT_INLINE Words predict(const StreamPlace& place, Words key_bit, ColumnGroup& group) {
    const Words widths = group.headers >> ColumnHeader::width_shift & Words::of(31);
    const Lanes ranges = Fields::ranges_of(widths);
    Words bits;
    const Fields keys(key_bit + running_sum(widths, bits), ranges);
    const Lanes second = keys.read(place.rows[1]), base = second - half_of(ranges);
    const Lanes first = keys.read(place.rows[0]) - second, third = keys.read(place.rows[2]) - second,
                fourth = keys.read(place.rows[3]) - second;
    const auto at = [&](const KeyLayout::Weights& weights) {
        const auto part = [&](Lanes offset, int key) {
            return to_nearest_words(offset * Lanes::of(weights.of_key[key]));
        };
        const Words sum = part(first, 0) + part(third, 1) + part(fourth, 2) + Words::of(KeyLayout::one / 2);
        return base + to_floats(sum >> KeyLayout::fraction_bits);
    };
    group.counts[0] = at(place.weights[0]);
    group.counts[1] = at(place.weights[1]);
    return bits;
}

/// Returns how many bits of the segment the group takes.
SMELT_INLINE Words add_residuals(const StreamPlace& place, Words residual_bit, ColumnGroup& group) {
    static constexpr float per_nibble[4]{1, 1.0F / 0x10, 1.0F / 0x100, 1.0F / 0x1000};
    const Words nibbles = Words::of(load<std::uint16_t>(place.widths)) & Words::of(0xf, 0xf0, 0xf00, 0xf000);
    const Lanes codes = to_floats(nibbles) * Lanes::load(per_nibble);
    // As `residual_width` does: only the last code stands for more than itself.
    const Lanes widths = max(codes, (codes - Lanes::of(widest_code - 1)) * Lanes::of(widest_field));
    const Words whole_widths = to_nearest_words(widths);
    const Lanes ranges = Fields::ranges_of(whole_widths), half = half_of(ranges);
    const auto bits_of = [&](int count) { return to_nearest_words(widths * Lanes::of(static_cast<float>(count))); };
    Words bits;
    const Words positions =
        residual_bit + running_sum(bits_of(place.residual_count), bits) + bits_of(place.first_residual);
    const auto add = [&](int which, Words at) {
        const Lanes residuals = Fields(at, ranges).read(place.residuals) - half;
        group.counts[which] = group.counts[which] + residuals * Lanes::of(place.has_residual[which]);
    };
    add(0, positions);
    add(1, positions + whole_widths);
    return bits;
}

inline std::uint32_t any_lane_of(Words same) {
    std::uint32_t lanes[4];
    same.store(lanes);
    return lanes[0];
}

/// Calls `take(group)` for each further group, until it returns false. That group then comes again next time.
template <typename Take>
SMELT_INLINE void read_fours(StreamPlace& place, const Take& take) {
    if (place.headers == place.end) return;
    // In a copy, which nothing that `take` writes can alias.
    StreamPlace at = place;
    Words key_bit = Words::of(static_cast<int>(at.key_bit)),
          residual_bit = Words::of(static_cast<int>(at.residual_bit));
    for (; at.headers != at.end; at.headers += sizeof(Words), at.widths += 2) {
        ColumnGroup group{Words::load(at.headers), {}};
        const Words key_bits = predict(at, key_bit, group), residual_bits = add_residuals(at, residual_bit, group);
        if (!take(group)) break;
        key_bit = key_bit + key_bits;
        residual_bit = residual_bit + residual_bits;
    }
    place.headers = at.headers, place.widths = at.widths;
    place.key_bit = any_lane_of(key_bit), place.residual_bit = any_lane_of(residual_bit);
}

} // namespace smelt::runtime
