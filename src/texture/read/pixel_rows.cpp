#include "texture/read/pixel_rows.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>
#include <utility>

namespace smelt::texture {

void look_up(ByteView indices, int bits, const Palette& palette, std::span<Pixel8> out) {
    assert(palette.size() >> bits && indices.size() * 8 >= out.size() * bits);
    if (bits == 8) {
        std::ranges::transform(indices.first(out.size()), out.begin(), [&](int index) { return palette[index]; });
    } else {
        for (std::size_t x = 0; x < out.size(); ++x) out[x] = palette[packed_number(indices.data(), x, bits)];
    }
}

BitFields BitFields::bgra(int bytes) {
    if (bytes == 2) return {bytes, {0x7c00, 0x3e0, 0x1f, 0x8000}};
    return {bytes, {0xff0000, 0xff00, 0xff, bytes == 4 ? 0xff000000 : 0}};
}

int BitFields::channel_bits() const {
    return std::max({std::popcount(masks[0]), std::popcount(masks[1]), std::popcount(masks[2])});
}

void BitFields::unpack(ByteView in, std::span<Pixel8> out) const {
    assert(in.size() >= out.size() * bytes);
    const std::uint8_t* next = in.data();
    if (*this == bgra(4)) {
        for (Pixel8& pixel : out) {
            std::uint32_t word = 0;
            std::memcpy(&word, std::exchange(next, next + sizeof word), sizeof word);
            pixel = std::bit_cast<Pixel8>(std::rotr(__builtin_bswap32(word), 8));
        }
    } else if (*this == bgra(3)) {
        for (Pixel8& pixel : out) {
            pixel = {next[2], next[1], next[0], opaque_black[3]};
            next += 3;
        }
    } else {
        for (std::size_t x = 0; x < out.size(); ++x) {
            const std::uint64_t packed = packed_number(next, x, 8 * bytes);
            // A field's share of its mask is its value, wherever the mask lies.
            for (int c = 0; c < 4; ++c) {
                out[x][c] = masks[c] ? ((packed & masks[c]) * 255 + masks[c] / 2) / masks[c] : opaque_black[c];
            }
        }
    }
}

} // namespace smelt::texture
