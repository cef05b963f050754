#include "texture/codec/bc/solid.hpp"

#include "texture/codec/bits.hpp"

#include <algorithm>

namespace smelt::texture {
namespace {

constexpr int channel(std::uint32_t texel, int c) {
    return static_cast<int>(texel >> 8 * c & 255);
}

/// Two endpoints, a third of the way from `near` to `far` lying the value wanted.
struct Thirds {
    std::uint8_t near;
    std::uint8_t far;
};

/// For each byte, the endpoints that come nearest to it. Among equals the closest pair wins, because GPUs disagree
/// on where exactly a third is.
constexpr std::array<Thirds, 256> make_thirds(int bits) {
    constexpr int widest_gap = 4;
    std::array<Thirds, 256> table{};
    std::array<int, 256> least_miss{};
    least_miss.fill(3 * 255);
    for (int step = 0; step <= 2 * widest_gap; ++step) {
        const int gap = step % 2 ? (step + 1) / 2 : -step / 2;
        for (int near = std::max(0, -gap); near < (1 << bits) - std::max(0, gap); ++near) {
            const int tripled = 2 * expand_to_byte(near, bits) + expand_to_byte(near + gap, bits);
            for (int value = std::max(0, tripled / 3 - 2); value <= std::min(255, tripled / 3 + 2); ++value) {
                const int miss = std::max(tripled - 3 * value, 3 * value - tripled);
                if (miss >= least_miss[value]) continue;
                least_miss[value] = miss;
                table[value] = {static_cast<std::uint8_t>(near), static_cast<std::uint8_t>(near + gap)};
            }
        }
    }
    return table;
}

constexpr auto thirds_of_5_bits = make_thirds(5);
constexpr auto thirds_of_6_bits = make_thirds(6);

/// Equal endpoints, and every index 0.
std::uint64_t solid_channel(int value) {
    return value << 8 | value;
}

} // namespace

SolidBlock solid_bc1(std::uint32_t texel) {
    const Thirds red = thirds_of_5_bits[channel(texel, 0)];
    const Thirds green = thirds_of_6_bits[channel(texel, 1)];
    const Thirds blue = thirds_of_5_bits[channel(texel, 2)];
    const std::uint64_t near = red.near << 11 | green.near << 5 | blue.near;
    const std::uint64_t far = red.far << 11 | green.far << 5 | blue.far;
    // The greater endpoint must come first. Index 2 is the third next to it, and index 3 the other.
    constexpr std::uint64_t every_index = std::uint64_t{0x55555555} << 32;
    return {near >= far ? near | far << 16 | 2 * every_index : far | near << 16 | 3 * every_index};
}

SolidBlock solid_bc1a(std::uint32_t texel) {
    // Equal endpoints, and every index 3.
    constexpr std::uint64_t transparent = std::uint64_t{0xffffffff} << 32;
    return channel(texel, 3) < 128 ? SolidBlock{transparent} : solid_bc1(texel);
}

SolidBlock solid_bc2(std::uint32_t texel) {
    const std::uint64_t alpha = (channel(texel, 3) + 8) / 17;
    return {alpha * 0x1111'1111'1111'1111, solid_bc1(texel)[0]};
}

SolidBlock solid_bc3(std::uint32_t texel) {
    return {solid_channel(channel(texel, 3)), solid_bc1(texel)[0]};
}

SolidBlock solid_bc5(std::uint32_t texel) {
    return {solid_channel(channel(texel, 0)), solid_channel(channel(texel, 1))};
}

SolidBlock solid_bc5s(std::uint32_t texel) {
    // The signed range has one value fewer: 127 and 128 both become 0.
    const auto to_signed = [](int value) { return (value - 127 - value / 128) & 255; };
    return {solid_channel(to_signed(channel(texel, 0))), solid_channel(to_signed(channel(texel, 1)))};
}

SolidBlock solid_bc7(std::uint32_t texel) {
    // Mode 5 is exact: alpha has 8 bits, and index 1 between neighbouring 7-bit endpoints reaches the bytes they skip.
    std::uint64_t low = 1 << 5;
    for (int c = 0; c < 3; ++c) {
        const int near = channel(texel, c) >> 1;
        const int far = near + channel(texel, c) - expand_to_byte(near, 7);
        low |= static_cast<std::uint64_t>(near | far << 7) << (8 + 14 * c);
    }
    const std::uint64_t alphas = solid_channel(channel(texel, 3));
    // The first index is one bit short.
    constexpr std::uint64_t colour_indices = 0x55555555 >> 1 | 1;
    return {low | alphas << 50, alphas >> 14 | colour_indices << 2};
}

} // namespace smelt::texture
