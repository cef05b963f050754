#include "texture/codec/encode.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace smelt::texture {
namespace {

using Colour = std::array<int, 4>;

Colour block_mean(PixelView pixels, int left, int top) {
    Colour sum{};
    for (int i = 0; i < 16; ++i) {
        const auto* row = pixels.row<std::uint8_t>(std::min(top + i / 4, pixels.height - 1));
        for (int c = 0; c < 4; ++c) sum[c] += row[4 * std::min(left + i % 4, pixels.width - 1) + c];
    }
    for (int& channel : sum) channel = (channel + 8) / 16;
    return sum;
}

std::array<std::uint64_t, 2> solid_block(Format format, const Colour& colour) {
    const auto [r, g, b, a] = colour;
    const std::uint64_t bc1 = (r >> 3 << 11 | g >> 2 << 5 | b >> 3) * 0x10001ULL;
    if (format == Format::Bc1) return {bc1};
    if (format == Format::Bc3) return {a * 0x101ULL, bc1};
    if (format != Format::Bc7) return {r * 0x101ULL, g * 0x101ULL};
    const std::uint64_t rgb = (r >> 1) * 0x81ULL | (g >> 1) * 0x81ULL << 14 | (b >> 1) * 0x81ULL << 28;
    return {0x20 | rgb << 8 | a * 0x101ULL << 50, a * 1ULL >> 6};
}

} // namespace

void encode(PixelView pixels, Format format, const EncodeOptions&, std::span<std::uint8_t> out) {
    std::uint8_t* next = out.data();
    if (format == Format::Rgba8) return void(std::memcpy(next, pixels.data, out.size()));
    const int bytes = info(format).block_bytes;
    for (int y = 0; y < pixels.height; y += 4) {
        for (int x = 0; x < pixels.width; x += 4, next += bytes) {
            std::memcpy(next, solid_block(format, block_mean(pixels, x, y)).data(), bytes);
        }
    }
}

} // namespace smelt::texture
