#include "texture/codec/half.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

namespace smelt::texture {
namespace {

using Limits = std::numeric_limits<float>;

TEST(Half, HasNoUseForNanOrInfinity) {
    EXPECT_EQ(to_half(Limits::quiet_NaN()), 0);
    EXPECT_EQ(to_half(-Limits::quiet_NaN()), 0);
    for (const float huge : {65504.0F, 65520.0F, Limits::max(), Limits::infinity()}) {
        EXPECT_EQ(to_half(huge), 0x7bff);
        EXPECT_EQ(to_half(-huge), 0xfbff);
    }
}

#ifdef __FLT16_MAX__

float compilers_float(std::uint16_t half) {
    return static_cast<float>(std::bit_cast<_Float16>(half));
}

TEST(Half, EveryHalfWidensAsTheCompilersDoes) {
    for (int half = 0; half <= 0xffff; ++half) {
        const float expected = compilers_float(half);
        if (std::isnan(expected)) {
            ASSERT_TRUE(std::isnan(from_half(half))) << half;
        } else {
            ASSERT_EQ(std::bit_cast<std::uint32_t>(from_half(half)), std::bit_cast<std::uint32_t>(expected)) << half;
        }
    }
}

TEST(Half, RoundsAsTheCompilerDoesAroundEveryHalfAndEveryTie) {
    for (int half = 0; half < 0x7bff; ++half) {
        const float exact = compilers_float(half);
        const float tie = (exact + compilers_float(half + 1)) / 2;
        for (const float middle : {exact, -exact, tie, -tie}) {
            for (const float value : {std::nextafter(middle, -1e9F), middle, std::nextafter(middle, 1e9F)}) {
                ASSERT_EQ(to_half(value), std::bit_cast<std::uint16_t>(static_cast<_Float16>(value))) << value;
            }
        }
    }
}

#endif

} // namespace
} // namespace smelt::texture
