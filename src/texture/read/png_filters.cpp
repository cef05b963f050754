// The filters are defined in section 9 of the PNG specification. Three of them predict from the pixel just decoded, so
// a row is one chain of dependent steps: each step takes a whole pixel, and is kept as short as it can be.

#include "texture/read/png_filters.hpp"

#include <cstring>

namespace smelt::texture {
namespace {

enum Filter : std::uint8_t { None, Sub, Up, Average, Paeth };

/// Eight bytes, which hold any pixel, each widened so that sums don't overflow.
using Lanes [[gnu::vector_size(16)]] = std::int16_t;
using Packed [[gnu::vector_size(sizeof(Lanes) / 2)]] = std::uint8_t;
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

const std::uint8_t* PngUnfilter::next_row(const std::uint8_t* filtered) {
    row_.swap(above_);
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
