#pragma once

#include "clip_coding.hpp"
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

/// Walks the columns of a checked stream, four at a time.
class StreamCursor {
public:
    /// `frame` is not the last, unless it is the only one.
    void start(const std::uint8_t* stream, std::uint32_t frames, std::uint32_t frame) {
        const auto header = load<SmeltStream>(stream);
        const StreamParts parts(header);
        const KeyLayout layout{frames - 1, header.segments};
        const std::uint32_t segment = layout.segment_of(frame);
        const KeyLayout::Window window = layout.window_of(segment);
        headers_ = stream + parts.columns;
        end_ = stream + parts.keys;
        for (int i = 0; i < 4; ++i) rows_[i] = end_ + std::size_t{window.keys[i]} * header.key_row_size;
        for (std::uint32_t which = 0; which < 2; ++which) {
            const KeyLayout::Weights weights = layout.weights_at(window, frame + which);
            for (int i = 0; i < 3; ++i) weights_[which][i] = Lanes::of(weights.of_key[i]);
        }

        // With one frame no residual counts, so any bytes serve as widths.
        const bool has_segment = header.segments > 0;
        const std::int32_t* bounds = window.frames + (segment - window.keys[0]);
        const std::int32_t length = has_segment ? bounds[1] - bounds[0] : 1,
                           within = static_cast<std::int32_t>(frame) - bounds[0];
        widths_ =
            has_segment ? stream + load<std::uint32_t>(stream + sizeof header + std::size_t{segment} * 4) : headers_;
        // What lies before a segment's first residual is read too, and not used.
        constexpr int lead_bytes = 4;
        residuals_ = (has_segment ? widths_ + header.columns / 2 : headers_) - lead_bytes;
        residual_count_ = Lanes::of(static_cast<float>(length - 1));
        first_residual_ = Lanes::of(static_cast<float>(within - 1));
        has_residual_[0] = Lanes::of(within == 0 ? 0.0F : 1.0F);
        has_residual_[1] = Lanes::of(within + 1 == length ? 0.0F : 1.0F);
        key_bit_ = Words::of(0);
        residual_bit_ = Words::of(lead_bytes * 8);
    }

    /// Calls `take(group)` for each further group, until it returns false. That group then comes again next time.
    template <typename Take>
    SMELT_INLINE void read(const Take& take) {
        for (; headers_ != end_; headers_ += sizeof(Words), widths_ += 2) {
            ColumnGroup group{Words::load(headers_)};
            Words key_bits, residual_bits;
            predict(group, key_bits);
            add_residuals(group, residual_bits);
            if (!take(group)) return;
            key_bit_ = key_bit_ + key_bits;
            residual_bit_ = residual_bit_ + residual_bits;
        }
    }

private:
    /// A field stands for its bits less half of its range. For no bits that half rounds to zero.
    static Lanes half_of(Lanes ranges) { return round_to_even(ranges * Lanes::of(0.5F)); }

    SMELT_INLINE void predict(ColumnGroup& group, Words& bits) const {
        const Words widths = group.headers >> ColumnHeader::width_shift & Words::of(31);
        const Lanes ranges = Fields::ranges_of(widths);
        const Fields keys(key_bit_ + running_sum(widths, bits), ranges);
        const Lanes second = keys.read(rows_[1]), base = second - half_of(ranges);
        const Lanes first = keys.read(rows_[0]) - second, third = keys.read(rows_[2]) - second,
                    fourth = keys.read(rows_[3]) - second;
        const auto at = [&](const Lanes* weights) {
            const Words sum = to_nearest_words(first * weights[0]) + to_nearest_words(third * weights[1]) +
                              to_nearest_words(fourth * weights[2]) + Words::of(KeyLayout::one / 2);
            return base + to_floats(sum >> KeyLayout::fraction_bits);
        };
        group.counts[0] = at(weights_[0]);
        group.counts[1] = at(weights_[1]);
    }

    SMELT_INLINE void add_residuals(ColumnGroup& group, Words& bits) const {
        static constexpr float per_nibble[4]{1, 1.0F / 0x10, 1.0F / 0x100, 1.0F / 0x1000};
        const Words nibbles = Words::of(load<std::uint16_t>(widths_)) & Words::of(0xf, 0xf0, 0xf00, 0xf000);
        const Lanes codes = to_floats(nibbles) * Lanes::load(per_nibble);
        // As `residual_width` does: only the last code stands for more than itself.
        const Lanes widths = max(codes, (codes - Lanes::of(widest_code - 1)) * Lanes::of(widest_field));
        const Words whole_widths = to_nearest_words(widths);
        const Lanes ranges = Fields::ranges_of(whole_widths), half = half_of(ranges);
        const Words positions = residual_bit_ + running_sum(to_nearest_words(widths * residual_count_), bits) +
                                to_nearest_words(widths * first_residual_);
        group.counts[0] = group.counts[0] + (Fields(positions, ranges).read(residuals_) - half) * has_residual_[0];
        group.counts[1] =
            group.counts[1] + (Fields(positions + whole_widths, ranges).read(residuals_) - half) * has_residual_[1];
    }

    // Left uninitialised until `start`, so that an array of them costs nothing.
    const std::uint8_t *headers_, *end_, *rows_[4], *widths_, *residuals_;
    Lanes weights_[2][3];
    Lanes residual_count_, first_residual_;
    /// One or zero. A key's own frame has none.
    Lanes has_residual_[2];
    Words key_bit_, residual_bit_;
};

} // namespace smelt::runtime
