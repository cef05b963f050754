#pragma once

#include "base/bytes.hpp"

namespace smelt::texture {

/// Undoes PNG's row filters, from the top row down.
class PngUnfilter {
public:
    /// How far past the end of a row both `next_row` and its caller may read.
    static constexpr std::size_t overread = 8;

    PngUnfilter(std::size_t row_bytes, std::size_t pixel_bytes)
        : row_bytes_(row_bytes), pixel_bytes_(pixel_bytes), row_(row_bytes + overread), above_(row_bytes + overread) {}

    /// Takes a filter's number followed by a filtered row. Gives the plain row, which lasts until the next call, or
    /// null if there is no such filter.
    const std::uint8_t* next_row(const std::uint8_t* filtered);

private:
    std::size_t row_bytes_;
    std::size_t pixel_bytes_;
    Bytes row_;
    Bytes above_;
};

} // namespace smelt::texture
