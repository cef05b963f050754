#include "texture/codec/codecs.hpp"

#include "base/parallel.hpp"
#include "texture/codec/bc6h/kernel.hpp"
#include "texture/codec/bc6h/modes.hpp"

#include <algorithm>
#include <cstring>

namespace smelt::texture {
namespace {

using bc6h::Strip;

/// About a third of a millisecond of work.
constexpr std::size_t strips_per_task = 64;

constexpr int strip_width = 4 * Strip::capacity;

using EdgeRows = std::array<std::array<float, 4 * strip_width>, 4>;

/// A strip that overhangs the image is copied to `edge`. A block that overhangs repeats the texels that it has.
Strip view_strip(PixelView pixels, int left, int top, EdgeRows& edge) {
    const int width = std::min(pixels.width - left, strip_width);
    Strip strip{.count = (width + 3) / 4};
    for (int y = 0; y < 4; ++y) {
        const float* row = pixels.row<float>(top + y % (pixels.height - top)) + 4 * left;
        strip.rows[y] = width == strip_width ? row : edge[y].data();
        if (width == strip_width) continue;
        edge[y].fill(0);
        for (int x = 0; x < 4 * strip.count; ++x) {
            std::copy_n(row + 4 * (x < width ? x : x / 4 * 4 + x % 4 % (width % 4)), 4, &edge[y][4 * x]);
        }
    }
    return strip;
}

} // namespace

void encode_bc6h(PixelView pixels, const EncodeOptions& options, std::span<std::uint8_t> out) {
    const std::size_t blocks_across = (pixels.width + 3) / 4;
    const std::size_t strips_across = (pixels.width + strip_width - 1) / strip_width;
    const std::size_t down = (pixels.height + 3) / 4;
    parallel_for(strips_across * down, strips_per_task, [&](std::size_t begin, std::size_t end) {
        EdgeRows edge;
        bc6h::EncodedStrip encoded;
        for (std::size_t s = begin; s < end; ++s) {
            const std::size_t row = s / strips_across;
            const std::size_t column = s % strips_across * Strip::capacity;
            const Strip strip = view_strip(pixels, static_cast<int>(4 * column), static_cast<int>(4 * row), edge);
            bc6h::encode_strip(strip, options, encoded);
            std::memcpy(&out[(row * blocks_across + column) * bc6h::block_bytes], encoded.data(),
                        strip.count * bc6h::block_bytes);
        }
    });
}

} // namespace smelt::texture
