#include "texture/strips.hpp"

#include "texture/codec/decode.hpp"

#include <algorithm>

namespace smelt::texture {
namespace {

/// Tall enough to keep every thread busy.
constexpr int rows_per_strip = 1024;

/// Calls `body(top, rows, offset, size)`, where the last two say which bytes of the encoded image the strip has.
void for_each_strip(Format format, Extent extent, const auto& body) {
    const int step = rows_per_strip / info(format).block_height * info(format).block_height;
    for (int top = 0; top < extent.height; top += step) {
        const int rows = std::min(step, extent.height - top);
        body(top, rows, encoded_size(format, extent.width, top), encoded_size(format, extent.width, rows));
    }
}

} // namespace

PixelView rows_of(PixelView pixels, int top, int count) {
    return {pixels.data + bytes_per_pixel(pixels.depth) * pixels.width * top, pixels.width, count, pixels.depth};
}

void encode_in_strips(PixelView pixels, Format format, const EncodeOptions& options, std::span<std::uint8_t> out) {
    const Depth depth = info(format).depth;
    if (pixels.depth == depth) return encode(pixels, format, options, out);
    // Rate-distortion shares one budget over the whole image; everything else looks at a block alone.
    if (options.rdo > 0 && has_rdo(format)) return encode(convert_depth(pixels, depth).view(), format, options, out);
    for_each_strip(format, extent_of(pixels), [&](int top, int rows, std::size_t offset, std::size_t size) {
        encode(convert_depth(rows_of(pixels, top, rows), depth).view(), format, options, out.subspan(offset, size));
    });
}

void decode_in_strips(ByteView blocks, Format format, Extent extent, const std::function<void(int, PixelView)>& visit) {
    for_each_strip(format, extent, [&](int top, int rows, std::size_t offset, std::size_t size) {
        const Bytes pixels = decode(blocks.subspan(offset, size), format, extent.width, rows);
        visit(top, {pixels.data(), extent.width, rows, info(format).depth});
    });
}

} // namespace smelt::texture
