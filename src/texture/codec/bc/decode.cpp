#include "texture/codec/codecs.hpp"

#include "texture/codec/bc7_format.hpp"
#include "texture/codec/bits.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace smelt::texture {
namespace {

using Texel = std::array<int, 4>;
using Block = std::array<Texel, 16>;

/// Reads fields from the lowest bit of the first byte up.
class BitReader {
public:
    explicit BitReader(ByteView bytes) : bytes_(bytes) {}

    int take(int width) {
        int value = 0;
        for (int bit = 0; bit < width; ++bit, ++position_) value |= (bytes_[position_ / 8] >> position_ % 8 & 1) << bit;
        return value;
    }

private:
    ByteView bytes_;
    int position_ = 0;
};

/// The value `step` of `steps` along the way from `from` to `to`, rounded.
int mix(int from, int to, int step, int steps) {
    return (from * (steps - step) + to * step + steps / 2) / steps;
}

Texel mix(const Texel& from, const Texel& to, int step, int steps) {
    Texel mixed;
    for (int c = 0; c < 4; ++c) mixed[c] = mix(from[c], to[c], step, steps);
    return mixed;
}

Texel from_565(int colour) {
    return {expand_to_byte(colour >> 11, 5), expand_to_byte(colour >> 5 & 63, 6), expand_to_byte(colour & 31, 5), 255};
}

/// In BC1 alone, endpoints in rising order mean three colours and transparent black.
void read_colours(BitReader& bits, Format format, Block& block) {
    const int first = bits.take(16);
    const int second = bits.take(16);
    std::array<Texel, 4> palette{from_565(first), from_565(second)};
    if (format == Format::Bc1 && first <= second) {
        palette[2] = mix(palette[0], palette[1], 1, 2);
    } else {
        palette[2] = mix(palette[0], palette[1], 1, 3);
        palette[3] = mix(palette[0], palette[1], 2, 3);
    }
    for (Texel& texel : block) {
        std::copy_n(palette[bits.take(2)].begin(), format == Format::Bc1 ? 4 : 3, texel.begin());
    }
}

/// Endpoints in rising order mean six levels, then 0 and 255.
void read_channel(BitReader& bits, int channel, Block& block) {
    std::array<int, 8> palette{bits.take(8), bits.take(8), 0, 0, 0, 0, 0, 255};
    const int steps = palette[0] > palette[1] ? 7 : 5;
    for (int step = 1; step < steps; ++step) palette[step + 1] = mix(palette[0], palette[1], step, steps);
    for (Texel& texel : block) texel[channel] = palette[bits.take(3)];
}

/// Two for each subset.
std::array<Texel, 6> read_bc7_endpoints(BitReader& bits, const bc7::Mode& mode) {
    const Texel widths{mode.colour_bits, mode.colour_bits, mode.colour_bits, mode.alpha_bits};
    std::array<Texel, 6> ends{};
    for (int c = 0; c < 4; ++c) {
        for (int end = 0; end < 2 * mode.subsets; ++end) ends[end][c] = bits.take(widths[c]);
    }
    const int p_width = mode.p_bits == bc7::PBits::None ? 0 : 1;
    int p_bit = 0;
    for (int end = 0; end < 2 * mode.subsets; ++end) {
        if (end % 2 == 0 || mode.p_bits == bc7::PBits::PerEndpoint) p_bit = bits.take(p_width);
        for (int c = 0; c < 4; ++c) {
            ends[end][c] = widths[c] ? expand_to_byte(ends[end][c] << p_width | p_bit, widths[c] + p_width) : 255;
        }
    }
    return ends;
}

int bc7_subset(int subsets, int partition, int texel) {
    if (subsets == 3) return static_cast<int>(bc7::three_subsets[partition] >> 2 * texel & 3);
    return subsets == 2 ? bc7::two_subsets[partition] >> texel & 1 : 0;
}

bool is_bc7_anchor(int subsets, int partition, int texel) {
    if (texel == 0) return true;
    if (subsets == 2) return texel == bc7::second_of_two_anchors[partition];
    return subsets == 3 &&
           (texel == bc7::second_of_three_anchors[partition] || texel == bc7::third_of_three_anchors[partition]);
}

/// Each texel's place between its endpoints, in 64ths.
std::array<int, 16> read_bc7_weights(BitReader& bits, int width, int subsets, int partition) {
    std::array<int, 16> weights;
    for (int i = 0; i < 16; ++i) {
        weights[i] = mix(0, 64, bits.take(width - is_bc7_anchor(subsets, partition, i)), (1 << width) - 1);
    }
    return weights;
}

Block decode_bc7(ByteView bytes) {
    // The reserved mode decodes as transparent black.
    if (bytes[0] == 0) return {};
    const int number = std::countr_zero(bytes[0]);
    const bc7::Mode& mode = bc7::modes[number];
    BitReader bits(bytes);
    bits.take(number + 1);
    const int partition = bits.take(mode.partition_bits);
    const int rotation = bits.take(mode.rotation_bits);
    const int selector = bits.take(mode.selector_bits);
    const auto ends = read_bc7_endpoints(bits, mode);
    auto colour_weights = read_bc7_weights(bits, mode.index_bits, mode.subsets, partition);
    auto alpha_weights = mode.second_index_bits ? read_bc7_weights(bits, mode.second_index_bits, 1, 0) : colour_weights;
    if (selector) std::swap(colour_weights, alpha_weights);

    Block block;
    for (int i = 0; i < 16; ++i) {
        const Texel* line = &ends[2 * bc7_subset(mode.subsets, partition, i)];
        block[i] = mix(line[0], line[1], colour_weights[i], 64);
        block[i][3] = mix(line[0][3], line[1][3], alpha_weights[i], 64);
        if (rotation) std::swap(block[i][rotation - 1], block[i][3]);
    }
    return block;
}

Block decode_block(ByteView bytes, Format format) {
    if (format == Format::Bc7) return decode_bc7(bytes);
    BitReader bits(bytes);
    Block block;
    block.fill({0, 0, 0, 255});
    if (format == Format::Bc3) read_channel(bits, 3, block);
    if (format == Format::Bc1 || format == Format::Bc3) read_colours(bits, format, block);
    if (format == Format::Bc4 || format == Format::Bc5) read_channel(bits, 0, block);
    if (format == Format::Bc5) read_channel(bits, 1, block);
    return block;
}

} // namespace

Bytes decode_bc(ByteView blocks, Format format, int width, int height) {
    const std::size_t block_bytes = info(format).block_bytes;
    Bytes pixels(std::size_t{4} * width * height);
    for (int top = 0; top < height; top += 4) {
        for (int left = 0; left < width; left += 4, blocks = blocks.subspan(block_bytes)) {
            const Block block = decode_block(blocks.first(block_bytes), format);
            for (int i = 0; i < 16; ++i) {
                const int x = left + i % 4;
                const int y = top + i / 4;
                if (x < width && y < height) std::ranges::copy(block[i], &pixels[4 * (std::size_t{1} * y * width + x)]);
            }
        }
    }
    return pixels;
}

} // namespace smelt::texture
