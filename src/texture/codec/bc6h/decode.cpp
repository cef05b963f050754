#include "texture/codec/codecs.hpp"

#include "base/parallel.hpp"
#include "texture/codec/bc6h/modes.hpp"
#include "texture/codec/bc7_format.hpp"
#include "texture/codec/half.hpp"

#include <algorithm>
#include <cstring>

namespace smelt::texture {
namespace {

constexpr std::size_t blocks_per_task = 4096;

using Ends = std::array<std::array<int, 3>, 4>;
using Texel = std::array<float, 4>;
using Block = std::array<Texel, 16>;

/// Hands out a block's bits from the lowest up.
class BlockBits {
public:
    explicit BlockBits(const std::uint8_t* block) { std::memcpy(words_.data(), block, bc6h::block_bytes); }

    int peek(int width) const { return static_cast<int>(words_[0] & ((1U << width) - 1)); }

    int take(int width) {
        const int value = peek(width);
        words_ = {words_[0] >> width | words_[1] << (64 - width), words_[1] >> width};
        return value;
    }

private:
    std::array<std::uint64_t, 2> words_;
};

/// Stretched to 16 bits: the middle of the range that it stands for, except that the extremes stay extreme.
int expand(int value, int bits) {
    if (value == 0) return 0;
    if (value == (1 << bits) - 1) return 0xffff;
    return (2 * value + 1) << (16 - bits) >> 1;
}

Ends read_ends(BlockBits& bits, const bc6h::Mode& mode) {
    Ends ends{};
    for (const bc6h::Run run : mode.layout.runs()) ends[run.end][run.channel] |= bits.take(run.width) << run.first_bit;
    for (int c = 0; c < 3; ++c) {
        const int sign = 1 << (mode.other_bits[c] - 1);
        for (int end = 1; end < 4 && mode.has_differences(); ++end) {
            ends[end][c] = (ends[0][c] + (ends[end][c] ^ sign) - sign) & ((1 << mode.end_bits) - 1);
        }
        for (auto& end : ends) end[c] = expand(end[c], mode.end_bits);
    }
    return ends;
}

Block decode_block(BlockBits bits) {
    Block block;
    block.fill({0, 0, 0, 1});
    const auto mode =
        std::ranges::find_if(bc6h::modes, [&](const auto& m) { return bits.peek(m.tag_bits()) == m.tag; });
    // Reserved modes decode as black.
    if (mode == bc6h::modes.end()) return block;

    bits.take(mode->tag_bits());
    const Ends ends = read_ends(bits, *mode);
    const bool split = mode->regions == 2;
    const int partition = split ? bits.take(bc6h::partition_bits) : 0;
    const int second_region = split ? bc7::two_subsets[partition] : 0;
    const int second_anchor = split ? bc7::second_of_two_anchors[partition] : 0;
    const int index_bits = bc6h::index_bits(mode->regions);
    const int top_index = (1 << index_bits) - 1;
    for (int i = 0; i < 16; ++i) {
        const int index = bits.take(index_bits - (i == 0 || i == second_anchor));
        const int weight = (64 * index + top_index / 2) / top_index;
        const auto* line = &ends[2 * (second_region >> i & 1)];
        for (int c = 0; c < 3; ++c) {
            const int mixed = (line[0][c] * (64 - weight) + line[1][c] * weight + 32) / 64;
            block[i][c] = from_half(mixed * 31 / 64);
        }
    }
    return block;
}

} // namespace

Bytes decode_bc6h(ByteView blocks, int width, int height) {
    const std::size_t across = (width + 3) / 4;
    Bytes pixels(sizeof(Texel) * width * height);
    parallel_for(blocks.size() / bc6h::block_bytes, blocks_per_task, [&](std::size_t begin, std::size_t end) {
        for (std::size_t b = begin; b < end; ++b) {
            const Block block = decode_block(BlockBits(&blocks[b * bc6h::block_bytes]));
            const std::size_t left = b % across * 4;
            const std::size_t top = b / across * 4;
            const std::size_t row_bytes = sizeof(Texel) * std::min<std::size_t>(4, width - left);
            for (std::size_t y = 0; y < std::min<std::size_t>(4, height - top); ++y) {
                std::memcpy(&pixels[sizeof(Texel) * ((top + y) * width + left)], &block[4 * y], row_bytes);
            }
        }
    });
    return pixels;
}

} // namespace smelt::texture
