#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace smelt::texture {

/// The transfer functions of IEC 61966-2-1, continued beyond 0 to 1. Every CPU gives the same bits.
float srgb_to_linear(float encoded);
float linear_to_srgb(float linear);

/// `srgb_to_linear` of every value of an 8-bit or 16-bit channel.
template <typename Channel>
std::span<const float> srgb_to_linear_table();

/// Finds the 8-bit sRGB code nearest to a linear value, exactly, with two look-ups.
class Srgb8Encoder {
public:
    static const Srgb8Encoder& instance();

    /// `linear` is from 0 to 1.
    std::uint8_t operator()(float linear) const {
        const std::uint8_t code = first_code_[static_cast<int>(linear * buckets)];
        return code + (linear >= next_code_starts_[code]);
    }

private:
    Srgb8Encoder();

    /// The closest codes are 1/3294 apart, so no bucket spans more than two.
    static constexpr int buckets = 4096;

    std::array<std::uint8_t, buckets + 1> first_code_{};
    std::array<float, 256> next_code_starts_{};
};

} // namespace smelt::texture
