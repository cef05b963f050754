#pragma once

#include "clip_coding.hpp"

namespace smelt::runtime {

/// How far the columns of a checked stream have been read, at two neighbouring frames.
/// Left uninitialised until `start`, so that an array of them costs nothing.
struct StreamPlace {
    /// `frame` is not the last, unless it is the only one.
    void start(const std::uint8_t* stream, std::uint32_t frames, std::uint32_t frame) {
        const auto header = load<SmeltStream>(stream);
        const StreamParts parts(header);
        const KeyLayout layout{frames - 1, header.segments};
        const std::uint32_t segment = layout.segment_of(frame);
        const KeyLayout::Window window = layout.window_of(segment);
        headers = stream + parts.columns;
        end = stream + parts.keys;
        for (int i = 0; i < 4; ++i) rows[i] = end + std::size_t{window.keys[i]} * header.key_row_size;
        bytes_after_rows = static_cast<std::size_t>(stream + header.size - rows[3]) - header.key_row_size + slack_size;
        for (std::uint32_t which = 0; which < 2; ++which) weights[which] = layout.weights_at(window, frame + which);

        // With one frame no residual counts, so any bytes serve as widths.
        const bool has_segment = header.segments > 0;
        const std::int32_t* bounds = window.frames + (segment - window.keys[0]);
        const std::int32_t length = has_segment ? bounds[1] - bounds[0] : 1,
                           within = static_cast<std::int32_t>(frame) - bounds[0];
        widths =
            has_segment ? stream + load<std::uint32_t>(stream + sizeof header + std::size_t{segment} * 4) : headers;
        // What lies before a segment's first residual is read too, and not used.
        constexpr int lead_bytes = 4;
        residuals = (has_segment ? widths + header.columns / 2 : headers) - lead_bytes;
        residual_count = length - 1;
        first_residual = within - 1;
        has_residual[0] = within == 0 ? 0.0F : 1.0F;
        has_residual[1] = within + 1 == length ? 0.0F : 1.0F;
        key_bit = 0;
        residual_bit = lead_bytes * 8;
    }

    const std::uint8_t *headers, *end, *rows[4], *widths, *residuals;
    std::size_t bytes_after_rows;
    KeyLayout::Weights weights[2];
    std::int32_t residual_count, first_residual;
    /// One or zero. A key's own frame has none.
    float has_residual[2];
    std::uint32_t key_bit, residual_bit;
};

/// The values of some consecutive slots, at the two frames.
struct Batch {
    static constexpr std::uint32_t joints = 32, slots = joints * ChannelsPerJoint, nowhere = slots;

    float from[slots + 4];
    float to[slots + 4];
};

/// Both put further columns into a batch that holds `count` slots from `first` on, and give the same bits.
/// The first takes eight at a time, as far as it safely can, and none without AVX2. The second takes the rest.
void read_columns_by_eights(StreamPlace& place, std::uint32_t first, std::uint32_t count, Batch& batch);
void read_columns_by_fours(StreamPlace& place, std::uint32_t first, std::uint32_t count, Batch& batch);

} // namespace smelt::runtime
