// Every ETC2 and EAC format is one or two kinds of 8-byte block, each found by its own passes over a strip of the
// image.

#include "base/parallel.hpp"
#include "texture/codec/codecs.hpp"
#include "texture/codec/etc/plans.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

namespace smelt::texture {
namespace {

/// Enough to fill the batches of passes that few blocks need, and few enough to stay in the cache between passes.
constexpr std::size_t blocks_per_task = 2048;

constexpr std::size_t row_bytes = 4 * sizeof(std::uint32_t);

/// A block and the best that has been made of it.
struct Work {
    /// Four bytes of each texel, in reading order.
    std::array<std::uint32_t, 16> texels;
    std::array<std::uint8_t, etc_block_bytes> encoded;
    float error;
};

/// A block that overhangs the image repeats the texels that it has.
void gather(PixelView pixels, unsigned block, int first_byte, Work& work) {
    work.error = std::numeric_limits<float>::max();
    const unsigned across = (pixels.width + 3) / 4;
    const int left = static_cast<int>(block % across * 4);
    const int top = static_cast<int>(block / across * 4);
    const int width = pixels.width - left;
    const int height = pixels.height - top;
    const std::size_t texel_bytes = bytes_per_pixel(pixels.depth);
    const std::size_t pitch = texel_bytes * pixels.width;
    const std::uint8_t* corner = pixels.data + top * pitch + left * texel_bytes + first_byte;

    if (width >= 4 && height >= 4 && pixels.depth == Depth::U8) {
        for (int y = 0; y < 4; ++y) std::memcpy(&work.texels[4 * y], corner + y * pitch, row_bytes);
        return;
    }
    for (int y = 0; y < 4; ++y) {
        const std::uint8_t* row = corner + (y < height ? y : y % height) * pitch;
        for (int x = 0; x < 4; ++x)
            std::memcpy(&work.texels[4 * y + x], row + (x < width ? x : x % width) * texel_bytes, 4);
    }
}

/// Most alpha blocks are one value, and need no search: table 13 has a modifier of 0, at index 4.
void settle_solid_alpha(Work& work) {
    std::uint32_t differences = 0;
    for (const std::uint32_t texel : work.texels) differences |= texel ^ work.texels[0];
    if (differences >> 24 != 0) return;
    work.encoded = {static_cast<std::uint8_t>(work.texels[0] >> 24), 0x1d, 0x92, 0x49, 0x24, 0x92, 0x49, 0x24};
    work.error = 0;
}

bool has_extremes(const Work& work) {
    // A byte is below 8 or above 247 if its top five bits are equal. Then adding to their differences carries nothing.
    constexpr std::uint32_t differences = 0x787878;
    constexpr std::uint32_t carries = 0x808080;
    std::uint32_t moderate = carries;
    for (const std::uint32_t texel : work.texels) moderate &= ((texel ^ texel >> 1) & differences) + differences;
    return moderate != carries;
}

/// Only the blocks that need the pass enter its batches, so no lane idles.
void run_pass(const EtcPass& pass, std::span<Work> strip) {
    Batch batch;
    Encoded encoded{};
    std::array<Work*, Batch::capacity> sources{};
    for (auto next = strip.begin(); next != strip.end();) {
        int count = 0;
        for (; next != strip.end() && count < Batch::capacity; ++next) {
            sources[count] = &*next;
            count += next->error > pass.good_enough && (!pass.needs_extremes || has_extremes(*next)) ? 1 : 0;
        }
        batch.count = count;
        for (int i = 0; i < count; ++i) {
            for (int y = 0; y < 4; ++y) std::memcpy(&batch.rows[y][4 * i], &sources[i]->texels[4 * y], row_bytes);
        }
        pass.run(batch, encoded);
        for (int i = 0; i < count; ++i) {
            if (encoded.errors[i] >= sources[i]->error) continue;
            sources[i]->error = encoded.errors[i];
            std::memcpy(sources[i]->encoded.data(), &encoded.blocks[2 * i], etc_block_bytes);
        }
    }
}

/// Eight bytes of each of a format's blocks.
struct Part {
    std::vector<EtcPass> passes;
    /// Where in a pixel the bytes that it encodes begin.
    int first_byte = 0;
    bool is_alpha = false;
};

std::vector<Part> parts_of(Format format, const EncodeOptions& options) {
    if (format == Format::Etc2) return {{etc_colour_passes(options)}};
    if (format == Format::Etc2a) return {{eac_passes(EacKind::Alpha, options), 0, true}, {etc_colour_passes(options)}};
    const std::vector<EtcPass> passes = eac_passes(EacKind::Eleven, options);
    if (format == Format::EacR) return {{passes}};
    return {{passes}, {passes, sizeof(std::uint16_t)}};
}

} // namespace

void encode_etc(PixelView pixels, Format format, const EncodeOptions& options, std::span<std::uint8_t> out) {
    const std::vector<Part> parts = parts_of(format, options);
    const std::size_t block_bytes = info(format).block_bytes;
    parallel_for(out.size() / block_bytes, blocks_per_task, [&](std::size_t begin, std::size_t end) {
        std::vector<Work> strip(end - begin);
        for (std::size_t p = 0; p < parts.size(); ++p) {
            for (std::size_t i = 0; i < strip.size(); ++i) gather(pixels, begin + i, parts[p].first_byte, strip[i]);
            if (parts[p].is_alpha) std::ranges::for_each(strip, settle_solid_alpha);
            for (const EtcPass& pass : parts[p].passes) run_pass(pass, strip);
            for (std::size_t i = 0; i < strip.size(); ++i) {
                std::ranges::copy(strip[i].encoded, &out[(begin + i) * block_bytes + p * etc_block_bytes]);
            }
        }
    });
}

} // namespace smelt::texture
