#pragma once

// Lossless packing of whole numbers that change from frame to frame, such that any frame can be read at once.

#include "base/bytes.hpp"

#include <compare>

namespace smelt::animation {

/// One component of one joint, or one weight, in whole steps.
struct Column {
    static constexpr std::int32_t largest_value = (1 << 23) - 1;

    std::uint32_t slot = 0;
    std::uint32_t level = 0;
    /// One for each frame.
    std::vector<std::int32_t> values;

    auto operator<=>(const Column&) const = default;
};

/// The coarsest level whose step is at most `step`, but no finer than keeps `largest` within a column's range.
std::uint32_t level_for(double step, double largest);

/// Chooses how far apart keys lie, and gives smooth and rough columns a stream each where that pays. There are at most
/// `most` streams, and none for no columns.
std::vector<Bytes> pack_columns(std::vector<Column> columns, std::size_t most);

/// Of a stream that the runtime has checked. Leaves out columns of nothing but zeros.
std::vector<Column> unpack_stream(Bytes stream, std::uint32_t frames);

/// What the column takes of a stream with that many segments.
std::uint64_t column_bits(const Column& column, std::uint32_t segments);

} // namespace smelt::animation
