#include "texture/codec/bc/decode_bc7.hpp"

#include "texture/codec/bc7_format.hpp"
#include "texture/codec/bits.hpp"

#include <bit>
#include <cstring>
#include <utility>

namespace smelt::texture {
namespace {

/// Reads fields of fewer than 64 bits, from the lowest bit of the first byte up.
class BitReader {
public:
    explicit BitReader(const std::uint8_t* bytes) {
        std::memcpy(&low_, bytes, 8);
        std::memcpy(&high_, bytes + 8, 8);
    }

    std::uint64_t take(int width) {
        if (width == 0) return 0;
        const std::uint64_t value = low_ & ((std::uint64_t{1} << width) - 1);
        low_ = low_ >> width | high_ << (64 - width);
        high_ >>= width;
        return value;
    }

private:
    std::uint64_t low_;
    std::uint64_t high_;
};

/// RGBA with 16 bits to a channel, so that one multiplication weighs all four.
using WideColour = std::uint64_t;

constexpr WideColour each_channel = 0x0001'0001'0001'0001;

/// Two for each subset.
template <bc7::Mode Mode>
auto read_ends(BitReader& bits) {
    constexpr int p_width = Mode.p_bits == bc7::PBits::None ? 0 : 1;
    constexpr std::array widths{Mode.colour_bits, Mode.colour_bits, Mode.colour_bits, Mode.alpha_bits};
    constexpr int count = 2 * Mode.subsets;
    std::array<std::array<int, 4>, count> codes;
    for (int c = 0; c < 4; ++c) {
        for (auto& code : codes) code[c] = static_cast<int>(bits.take(widths[c]));
    }
    std::array<WideColour, count> ends{};
    int p_bit = 0;
    for (int end = 0; end < count; ++end) {
        if (end % 2 == 0 || Mode.p_bits == bc7::PBits::PerEndpoint) p_bit = static_cast<int>(bits.take(p_width));
        for (int c = 0; c < 4; ++c) {
            const int value = widths[c] ? expand_to_byte(codes[end][c] << p_width | p_bit, widths[c] + p_width) : 255;
            ends[end] |= static_cast<WideColour>(value) << 16 * c;
        }
    }
    return ends;
}

/// Sixteen indices of `width` bits, with the top bit that each anchor lacks put back. `anchors` has a bit a texel.
std::uint64_t read_indices(BitReader& bits, int width, int subsets, unsigned anchors) {
    std::uint64_t indices = bits.take(16 * width - subsets);
    for (; anchors != 0; anchors &= anchors - 1) {
        const std::uint64_t above = ~std::uint64_t{0} << ((std::countr_zero(anchors) + 1) * width - 1);
        indices += indices & above;
    }
    return indices;
}

unsigned anchors_of(int subsets, std::size_t partition) {
    if (subsets == 1) return 1;
    if (subsets == 2) return 1U | 1U << bc7::second_of_two_anchors[partition];
    return 1U | 1U << bc7::second_of_three_anchors[partition] | 1U << bc7::third_of_three_anchors[partition];
}

unsigned subset_of(int subsets, std::size_t partition, int texel) {
    if (subsets == 3) return bc7::three_subsets[partition] >> 2 * texel & 3;
    return subsets == 2 ? bc7::two_subsets[partition] >> texel & 1 : 0;
}

/// The colour of a texel's index, on the line between two `ends`.
template <int Width>
std::uint32_t colour_at(const WideColour* ends, std::uint64_t indices, int texel) {
    constexpr int last = (1 << Width) - 1;
    static constexpr auto sixty_fourths = [] {
        std::array<std::uint8_t, last + 1> weights{};
        for (int index = 0; index <= last; ++index) weights[index] = (64 * index + last / 2) / last;
        return weights;
    }();
    const WideColour weight = sixty_fourths[indices >> Width * texel & last];
    const WideColour mixed = (ends[0] * (64 - weight) + ends[1] * weight + 32 * each_channel) >> 6 & 255 * each_channel;
    const WideColour pairs = mixed | mixed >> 8;
    return static_cast<std::uint32_t>((pairs & 0xffff) | (pairs >> 16 & 0xffff0000));
}

/// Rotations 1 to 3 swap alpha with red, green or blue.
std::uint32_t rotated(std::uint32_t texel, int rotation) {
    const int shift = 8 * ((rotation + 3) % 4);
    const std::uint32_t difference = (texel >> shift ^ texel >> 24) & 255;
    return texel ^ difference << shift ^ difference << 24;
}

template <int Number>
[[gnu::flatten]] DecodedBlock decode_mode(BitReader bits) {
    constexpr bc7::Mode mode = bc7::modes[Number];
    bits.take(Number + 1);
    const std::size_t partition = bits.take(mode.partition_bits);
    const auto rotation = static_cast<int>(bits.take(mode.rotation_bits));
    const std::uint32_t from_second = bits.take(mode.selector_bits) ? 0x00ffffff : 0xff000000;
    const auto ends = read_ends<mode>(bits);
    const std::uint64_t first = read_indices(bits, mode.index_bits, mode.subsets, anchors_of(mode.subsets, partition));

    DecodedBlock block;
    for (int i = 0; i < 16; ++i) {
        block[i] = colour_at<mode.index_bits>(&ends[2 * subset_of(mode.subsets, partition, i)], first, i);
    }
    if constexpr (mode.second_index_bits != 0) {
        const std::uint64_t second = read_indices(bits, mode.second_index_bits, 1, 1);
        for (int i = 0; i < 16; ++i) {
            const std::uint32_t other = colour_at<mode.second_index_bits>(ends.data(), second, i);
            block[i] = rotated((block[i] & ~from_second) | (other & from_second), rotation);
        }
    }
    return block;
}

} // namespace

DecodedBlock decode_bc7_block(const std::uint8_t* bytes) {
    static constexpr std::array decoders{decode_mode<0>, decode_mode<1>, decode_mode<2>, decode_mode<3>,
                                         decode_mode<4>, decode_mode<5>, decode_mode<6>, decode_mode<7>};
    return bytes[0] == 0 ? DecodedBlock{} : decoders[std::countr_zero(bytes[0])](BitReader(bytes));
}

} // namespace smelt::texture
