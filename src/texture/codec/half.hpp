#pragma once

// IEEE 754 half floats in integer arithmetic, so that every CPU gives the same bits.

#include <bit>
#include <cstdint>

namespace smelt::texture {

constexpr float largest_half = 65504;

/// Rounds to the nearest, ties to even. Textures have no use for NaN and infinity, which spread through every filter
/// that touches them: NaN gives 0, and whatever is too large gives the largest finite value of its sign.
constexpr std::uint16_t to_half(float value) {
    if (value != value) return 0;
    const std::uint32_t sign = std::bit_cast<std::uint32_t>(value) >> 16 & 0x8000;
    const float size = sign ? -value : value;
    if (size >= largest_half) return sign | 0x7bff;
    // Below the smallest normal half, adding 0.5 leaves the rounded fraction in the float's lowest bits.
    if (size < 0x1p-14f) return sign | (std::bit_cast<std::uint32_t>(size + 0.5f) & 0x7ff);
    const std::uint32_t rebased = std::bit_cast<std::uint32_t>(size) - ((127 - 15) << 23);
    return sign | (rebased + 0xfff + (rebased >> 13 & 1)) >> 13;
}

constexpr float from_half(std::uint16_t half) {
    const std::uint32_t sign = std::uint32_t{half & 0x8000U} << 16;
    const std::uint32_t shifted = std::uint32_t{half & 0x7fffU} << 13;
    const bool is_finite = (half & 0x7c00) != 0x7c00;
    // Scaling rebases the exponent, and makes subnormal halves normal.
    const std::uint32_t size =
        is_finite ? std::bit_cast<std::uint32_t>(std::bit_cast<float>(shifted) * 0x1p112f) : shifted | 0x7f800000;
    return std::bit_cast<float>(sign | size);
}

} // namespace smelt::texture
