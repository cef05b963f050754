#pragma once

#include "texture/filter/working_range.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <span>

namespace smelt::texture {

/// The transfer functions of IEC 61966-2-1, continued beyond 0 to 1. Every CPU gives the same bits.
float srgb_to_linear(float encoded);
float linear_to_srgb(float linear);

/// `srgb_to_linear` of every value of an 8-bit or 16-bit channel.
template <typename Channel>
std::span<const float> srgb_to_linear_table();

/// Finds the 8-bit sRGB code nearest to a linear value with one look-up.
class Srgb8Encoder {
public:
    /// 1 in the fixed point that it takes, which is far finer than the gap between any two codes.
    static constexpr std::int32_t one = 1 << 28;

    static const Srgb8Encoder& instance();

    /// Each lane is from 0 to `one`.
    Integers operator()(Integers linear) const {
        // From memory, each bucket's number is one load.
        static_assert(bucket_bits == 16 && std::endian::native == std::endian::little);
        const volatile auto halves = std::bit_cast<Shorts>(linear);
        const Integers offsets{offsets_[halves[1]], offsets_[halves[3]], offsets_[halves[5]], offsets_[halves[7]]};
        return (offsets + linear) >> bucket_bits;
    }

private:
    Srgb8Encoder();

    /// This makes 4096 buckets. The closest codes are 1/3294 apart, so the code changes at most once in each.
    static constexpr int bucket_bits = 16;

    /// Added to a value in its bucket, each leaves the first code in the high bits, and carries just where the next
    /// code starts.
    std::array<std::int32_t, (one >> bucket_bits) + 1> offsets_{};
};

} // namespace smelt::texture
