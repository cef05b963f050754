#pragma once

#include "base/bytes.hpp"

namespace smelt::texture {

/// Undoes PNG's row filters, from the top row down.
class PngUnfilter {
public:
    /// How far past the end of a row both `next_row` and its caller may read.
    static constexpr std::size_t overread = 8;

    PngUnfilter(std::size_t row_bytes, std::size_t pixel_bytes)
        : row_bytes_(row_bytes), pixel_bytes_(pixel_bytes), row_(row_bytes + 2 * overread), above_(row_), below_(row_) {
    }

    /// Takes a filter's number followed by a filtered row. Gives the plain row, which lasts until the next call, or
    /// null if there is no such filter. Unless it is the last, the next call's row must lie right behind this one.
    const std::uint8_t* next_row(const std::uint8_t* filtered, bool is_last);

private:
    void undo_paeth_twice(const std::uint8_t* upper, const std::uint8_t* lower);

    std::size_t row_bytes_;
    std::size_t pixel_bytes_;
    Bytes row_;
    Bytes above_;
    Bytes below_;
    bool has_row_below_ = false;
};

} // namespace smelt::texture
