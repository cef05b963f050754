#include "texture/codec/codecs.hpp"

#include "base/parallel.hpp"
#include "texture/codec/bc/decode_bc7.hpp"
#include "texture/codec/bits.hpp"

#include <algorithm>
#include <cstring>

namespace smelt::texture {
namespace {

constexpr std::size_t blocks_per_task = 8192;

constexpr std::uint32_t opaque_black = 0xff000000;

/// Half of a 16-byte block, or all of an 8-byte one.
std::uint64_t word_at(const std::uint8_t* bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

/// Adds to each texel its entry of the palette.
template <int IndexBits>
void paint(const std::array<std::uint32_t, 1 << IndexBits>& palette, std::uint64_t indices, DecodedBlock& block) {
#pragma GCC unroll 16
    for (int i = 0; i < 16; ++i) block[i] |= palette[indices >> IndexBits * i & (palette.size() - 1)];
}

/// The value `step` of `steps` along the way from `from` to `to`, rounded.
constexpr std::uint32_t mix(std::uint32_t from, std::uint32_t to, int step, int steps) {
    return (from * (steps - step) + to * step + steps / 2) / steps;
}

std::array<int, 3> from_565(int colour) {
    return {expand_to_byte(colour >> 11, 5), expand_to_byte(colour >> 5 & 63, 6), expand_to_byte(colour & 31, 5)};
}

/// A block that stands `Alone` holds alpha too, and there ends in rising order mean three colours and transparency.
template <bool Alone>
void read_colours(std::uint64_t word, DecodedBlock& block) {
    const auto first = static_cast<std::uint16_t>(word);
    const auto second = static_cast<std::uint16_t>(word >> 16);
    const bool three_colours = Alone && first <= second;
    const std::array<int, 3> from = from_565(first);
    const std::array<int, 3> to = from_565(second);
    std::array<std::uint32_t, 4> palette;
    palette.fill(Alone ? opaque_black : 0);
    for (int c = 0; c < 3; ++c) {
        palette[0] |= from[c] << 8 * c;
        palette[1] |= to[c] << 8 * c;
        palette[2] |= (three_colours ? mix(from[c], to[c], 1, 2) : mix(from[c], to[c], 1, 3)) << 8 * c;
        palette[3] |= mix(from[c], to[c], 2, 3) << 8 * c;
    }
    if (three_colours) palette[3] = 0;
    paint<2>(palette, word >> 32, block);
}

/// The levels between two ends that run from 0 to `Top`, stretched to bytes.
template <int Steps, int Top>
std::array<std::uint32_t, 8> channel_palette(int from, int to) {
    const auto level = [&](int step) { return mix(0, 255, from * (Steps - step) + to * step, Steps * Top); };
    std::array<std::uint32_t, 8> palette{level(0), level(Steps), 0, 0, 0, 0, 0, 255};
    for (int step = 1; step < Steps; ++step) palette[step + 1] = level(step);
    return palette;
}

/// Ends in rising order mean six levels, then the least and the greatest value.
template <bool Signed>
void read_channel(std::uint64_t word, int channel, DecodedBlock& block) {
    // Signed ends run from -127, which -128 also stands for.
    constexpr int top = Signed ? 254 : 255;
    const int first = Signed ? static_cast<std::int8_t>(word) + 127 : static_cast<std::uint8_t>(word);
    const int second = Signed ? static_cast<std::int8_t>(word >> 8) + 127 : static_cast<std::uint8_t>(word >> 8);
    const int from = std::max(first, 0);
    const int to = std::max(second, 0);
    auto palette = first > second ? channel_palette<7, top>(from, to) : channel_palette<5, top>(from, to);
    for (std::uint32_t& level : palette) level <<= 8 * channel;
    paint<3>(palette, word >> 16, block);
}

DecodedBlock decode_bc1_block(const std::uint8_t* bytes) {
    DecodedBlock block{};
    read_colours<true>(word_at(bytes), block);
    return block;
}

DecodedBlock decode_bc2_block(const std::uint8_t* bytes) {
    DecodedBlock block;
    for (int i = 0; i < 16; ++i) block[i] = (word_at(bytes) >> 4 * i & 15) * 0x11000000;
    read_colours<false>(word_at(bytes + 8), block);
    return block;
}

DecodedBlock decode_bc3_block(const std::uint8_t* bytes) {
    DecodedBlock block{};
    read_channel<false>(word_at(bytes), 3, block);
    read_colours<false>(word_at(bytes + 8), block);
    return block;
}

/// BC4 and BC5.
template <int Channels, bool Signed>
DecodedBlock decode_channel_blocks(const std::uint8_t* bytes) {
    DecodedBlock block;
    block.fill(opaque_black);
    for (int c = 0; c < Channels; ++c) read_channel<Signed>(word_at(bytes + 8 * c), c, block);
    return block;
}

auto block_decoder_for(Format format) -> DecodedBlock (*)(const std::uint8_t*) {
    switch (format) {
    case Format::Bc1:
    case Format::Bc1a: return decode_bc1_block;
    case Format::Bc2: return decode_bc2_block;
    case Format::Bc3: return decode_bc3_block;
    case Format::Bc4: return decode_channel_blocks<1, false>;
    case Format::Bc4s: return decode_channel_blocks<1, true>;
    case Format::Bc5: return decode_channel_blocks<2, false>;
    case Format::Bc5s: return decode_channel_blocks<2, true>;
    default: return decode_bc7_block;
    }
}

} // namespace

Bytes decode_bc(ByteView blocks, Format format, int width, int height) {
    const auto decode_block = block_decoder_for(format);
    const std::size_t block_bytes = info(format).block_bytes;
    const std::size_t across = (width + 3) / 4;
    const std::size_t pitch = std::size_t{4} * width;
    Bytes pixels(pitch * height);
    const std::size_t rows_per_task = std::max<std::size_t>(blocks_per_task / across, 1);
    parallel_for((height + 3) / 4, rows_per_task, [&](std::size_t begin, std::size_t end) {
        const std::uint8_t* next = &blocks[begin * across * block_bytes];
        for (std::size_t top = 4 * begin; top < 4 * end; top += 4) {
            const std::size_t rows = std::min<std::size_t>(height - top, 4);
            for (std::size_t offset = 0; offset < pitch; offset += 16, next += block_bytes) {
                const DecodedBlock block = decode_block(next);
                for (std::size_t y = 0; y < rows; ++y) {
                    std::uint8_t* to = &pixels[(top + y) * pitch + offset];
                    // A size that the compiler knows becomes a single move.
                    pitch - offset >= 16 ? std::memcpy(to, &block[4 * y], 16)
                                         : std::memcpy(to, &block[4 * y], pitch - offset);
                }
            }
        }
    });
    return pixels;
}

} // namespace smelt::texture
