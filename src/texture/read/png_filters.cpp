// The filters are defined in section 9 of the PNG specification. Three of them predict from the pixel just decoded, so
// a row is one chain of dependent steps: each step takes a whole pixel, and is kept as short as it can be.

#include "texture/read/png_filters.hpp"

#include <cstring>
#include <utility>

namespace smelt::texture {
namespace {

enum Filter : std::uint8_t { None, Sub, Up, Average, Paeth };

/// Eight bytes, which hold any pixel, each widened so that sums don't overflow.
using Lanes [[gnu::vector_size(16)]] = std::int16_t;
using Packed [[gnu::vector_size(sizeof(Lanes) / 2)]] = std::uint8_t;
using Pair [[gnu::vector_size(sizeof(Packed))]] = std::uint32_t;
static_assert(sizeof(Packed) == PngUnfilter::overread);

Lanes load(const std::uint8_t* bytes) {
    using Halves [[gnu::vector_size(16)]] = std::uint64_t;
    using Octets [[gnu::vector_size(16)]] = std::uint8_t;
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    // Interleaving with zeros is one instruction; GCC spends five on the equivalent conversion.
    const auto low = reinterpret_cast<Octets>(Halves{word, 0});
    return reinterpret_cast<Lanes>(
        __builtin_shufflevector(low, Octets{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

void store(Lanes lanes, std::uint8_t* bytes) {
    const Packed packed = __builtin_convertvector(lanes, Packed);
    std::memcpy(bytes, &packed, sizeof packed);
}

void store(std::uint32_t pixel, std::uint8_t* bytes) {
    std::memcpy(bytes, &pixel, sizeof pixel);
}

Lanes first_halves(Lanes first, Lanes second) {
    return __builtin_shufflevector(first, second, 0, 1, 2, 3, 8, 9, 10, 11);
}

/// Paeth's predictor is whichever neighbour is nearest to left + above - corner. Put another way: cut the range
/// between left and above in three. A corner in the middle third is itself the answer, and one to either side of
/// that gives the opposite end. This form needs no absolute values.
Lanes paeth(Lanes left, Lanes above, Lanes corner) {
    const Lanes low = left < above ? left : above;
    const Lanes high = left > above ? left : above;
    const Lanes mark = (corner + corner + corner - above) - left;
    return corner + (mark > low ? 0 : high - corner) + (high > mark ? 0 : low - corner);
}

} // namespace

/// Two rows make two chains, one in each half of the lanes. The lower runs two pixels behind, so that it never waits.
void PngUnfilter::undo_paeth_twice(const std::uint8_t* upper, const std::uint8_t* lower) {
    const std::size_t step = pixel_bytes_, lag = 2 * step, end = row_bytes_ + lag;
    Lanes left{}, earlier{}, corner{};
    const auto advance = [&, up = above_.data()](std::size_t at, Lanes mask) {
        const Lanes above = first_halves(load(up + at), std::exchange(earlier, left));
        left = (first_halves(load(upper + at), load(lower - lag + at)) + paeth(left, above, corner)) & mask;
        corner = above;
        return reinterpret_cast<Pair>(__builtin_convertvector(left, Packed));
    };
    std::uint8_t *const upper_out = row_.data(), *const lower_out = below_.data();
    for (std::size_t at = 0; at < lag; at += step) store(advance(at, Lanes{0xff, 0xff, 0xff, 0xff})[0], upper_out + at);
    for (std::size_t at = lag; at < end; at += step) {
        const Pair pixels = advance(at, Lanes{} + 0xff);
        store(pixels[0], upper_out + at);
        store(pixels[1], lower_out + (at - lag));
    }
}

const std::uint8_t* PngUnfilter::next_row(const std::uint8_t* filtered, bool is_last) {
    if (std::exchange(has_row_below_, false)) {
        row_.swap(below_);
        return row_.data();
    }
    row_.swap(above_);
    const std::uint8_t* const next = filtered + 1 + row_bytes_;
    if (filtered[0] == Paeth && !is_last && next[0] == Paeth && pixel_bytes_ <= 4 && row_bytes_ >= 2 * overread) {
        undo_paeth_twice(filtered + 1, next + 1);
        has_row_below_ = true;
        return row_.data();
    }
    // The lanes beyond a pixel hold rubbish, which the next step overwrites.
    const auto run = [in = filtered + 1, out = row_.data(), up = above_.data(), end = row_bytes_](std::size_t step,
                                                                                                  auto predict) {
        Lanes left{}, corner{};
        for (std::size_t at = 0; at < end; at += step) {
            const Lanes above = load(up + at);
            left = (load(in + at) + predict(left, above, corner)) & 0xff;
            corner = above;
            store(left, out + at);
        }
    };
    switch (filtered[0]) {
    case None: std::memcpy(row_.data(), filtered + 1, row_bytes_); break;
    case Sub: run(pixel_bytes_, [](Lanes left, Lanes, Lanes) { return left; }); break;
    case Up: run(sizeof(Packed), [](Lanes, Lanes above, Lanes) { return above; }); break;
    case Average: run(pixel_bytes_, [](Lanes left, Lanes above, Lanes) { return (left + above) >> 1; }); break;
    case Paeth:
        run(pixel_bytes_, [](Lanes left, Lanes above, Lanes corner) { return paeth(left, above, corner); });
        break;
    default: return nullptr;
    }
    return row_.data();
}

} // namespace smelt::texture
