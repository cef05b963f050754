#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "pictures.hpp"
#include "texture/container/layout.hpp"
#include "texture/filter/mips.hpp"
#include "texture/filter/srgb.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace smelt::test {
namespace {

using namespace texture;
using testing::Each;

constexpr Filtering color{Colorspace::Srgb, true};
constexpr Filtering data{Colorspace::Linear, false};
constexpr Filtering normals{Colorspace::Linear, false, true};

std::vector<Image> chain(const Image& top, const Filtering& filtering, Depth depth = Depth::U8) {
    std::vector<Image> levels = make_mips(top.view(), full_level_count(top.extent()), filtering, depth);
    levels.insert(levels.begin(), convert_depth(top.view(), depth));
    return levels;
}

Pixels level_of(const Image& top, const Filtering& filtering, int level) {
    return pixels_of(chain(top, filtering).at(level).view());
}

Image stripes(Pixel8 even, Pixel8 odd) {
    return paint({8, 8}, [&](int x, int) { return x % 2 ? odd : even; });
}

/// The mean of the area that each new texel covers, straight from that definition.
std::vector<float> area_means(const std::vector<float>& values, Extent from, Extent to) {
    const auto share = [](int old, int fresh, double ratio) {
        return std::max(0.0, std::min(old + 1.0, (fresh + 1) * ratio) - std::max(1.0 * old, fresh * ratio)) / ratio;
    };
    const double across = 1.0 * from.width / to.width, down = 1.0 * from.height / to.height;
    std::vector<float> means(4 * to.area());
    for (std::size_t i = 0; i < means.size(); ++i) {
        const int x = i / 4 % to.width, y = i / 4 / to.width;
        for (int v = y * down; v < std::min<double>(from.height, (y + 1) * down); ++v) {
            for (int u = x * across; u < std::min<double>(from.width, (x + 1) * across); ++u) {
                means[i] += share(u, x, across) * share(v, y, down) * values[4 * (v * from.width + u) + i % 4];
            }
        }
    }
    return means;
}

TEST(Mips, BlackAndWhiteStripesAverageInLinearLight) {
    const Image image = stripes({0, 0, 0, 255}, {255, 255, 255, 255});
    EXPECT_THAT(level_of(image, color, 1), Each(Pixel8{188, 188, 188, 255}));
    EXPECT_THAT(level_of(image, data, 1), Each(Pixel8{128, 128, 128, 255}));
}

TEST(Mips, TheTopLevelIsUntouched) {
    const Image image = noise({9, 5});
    for (const auto& filtering : {color, data, normals})
        EXPECT_EQ(level_of(image, filtering, 0), pixels_of(image.view()));
}

TEST(Mips, AFlatColourStaysExactlyThatColour) {
    for (int value = 0; value < 256; ++value) {
        const auto code = static_cast<std::uint8_t>(value);
        const Pixel8 pixel{code, static_cast<std::uint8_t>(255 - code), 77, static_cast<std::uint8_t>(code * 7)};
        for (const Depth depth : {Depth::U8, Depth::U16, Depth::F32}) {
            const Image image = convert_depth(flat({23, 7}, pixel).view(), depth);
            for (const auto& filtering : {color, data}) {
                for (const Image& level : chain(image, filtering)) ASSERT_THAT(pixels_of(level.view()), Each(pixel));
            }
        }
    }
}

TEST(Mips, EachTexelIsTheMeanOfTheAreaItCoversAtAnySize) {
    for (const Extent extent : {Extent{64, 64}, {5, 3}, {1, 17}, {30, 1}, {23, 599}, {12, 398}}) {
        const auto levels = chain(noise(extent), data, Depth::F32);
        EXPECT_EQ(levels.back().extent(), (Extent{1, 1}));
        for (std::size_t i = 1; i < levels.size(); ++i) {
            const auto expected =
                area_means(values_of(levels[i - 1].view()), levels[i - 1].extent(), levels[i].extent());
            EXPECT_THAT(values_of(levels[i].view()), testing::Pointwise(testing::FloatNear(1e-5f), expected));
        }
    }
}

TEST(Mips, ResizingTakesTheMeanOfAreasToo) {
    const Image image = convert_depth(noise({50, 71}).view(), Depth::F32);
    for (const Extent extent : {Extent{49, 70}, {7, 10}, {50, 1}}) {
        const auto expected = area_means(values_of(image.view()), image.extent(), extent);
        EXPECT_THAT(values_of(resize(image.view(), extent, data).view()),
                    testing::Pointwise(testing::FloatNear(1e-5f), expected));
    }
}

TEST(Mips, ACutOutOnTransparentBlackHasNoDarkFringe) {
    const Image leaf = paint(
        {37, 29}, [](int x, int y) { return std::hypot(x - 18, y - 14) < 9 ? Pixel8{60, 200, 30, 255} : Pixel8{}; });
    for (const Image& level : chain(leaf, color)) {
        for (const Pixel8& pixel : pixels_of(level.view())) {
            EXPECT_TRUE(pixel[3] == 0 || pixel == (Pixel8{60, 200, 30, pixel[3]})) << testing::PrintToString(pixel);
        }
    }
}

TEST(Mips, ColourPaintedUnderTransparencySurvives) {
    EXPECT_THAT(level_of(stripes({0, 50, 0, 0}, {255, 50, 0, 0}), color, 2), Each(Pixel8{188, 50, 0, 0}));
}

TEST(Mips, DataChannelsAreIndependent) {
    EXPECT_THAT(level_of(stripes({10, 20, 30, 0}, {30, 60, 90, 200}), data, 1), Each(Pixel8{20, 40, 60, 100}));
}

TEST(Mips, NormalsComeBackToUnitLength) {
    const auto levels = chain(bumps({40, 40}), normals);
    for (const Image& level : levels) {
        for (const Pixel8& p : pixels_of(level.view())) {
            EXPECT_NEAR(std::hypot(p[0] / 127.5 - 1, p[1] / 127.5 - 1, p[2] / 127.5 - 1), 1, 0.008);
        }
    }
}

TEST(Mips, NormalsThatCancelPointStraightOut) {
    EXPECT_THAT(level_of(stripes({0, 128, 128, 9}, {255, 128, 128, 9}), normals, 1), Each(Pixel8{128, 128, 255, 9}));
}

TEST(Mips, SixteenBitsReachASixteenBitLevel) {
    Image image({2, 1}, Depth::U16);
    std::ranges::copy(std::array{1000, 2, 65535, 65535, 1002, 2, 65535, 65535}, image.row<std::uint16_t>(0));
    for (const auto& filtering : {color, data}) {
        auto levels = chain(image, filtering, Depth::U16);
        EXPECT_THAT(std::vector(levels[1].row<std::uint16_t>(0), levels[1].row<std::uint16_t>(1)),
                    testing::ElementsAre(1001, 2, 65535, 65535));
    }
}

TEST(Mips, FloatsThatAreNoColoursSpoilNothing) {
    Image image({2, 1}, Depth::F32);
    std::ranges::copy(std::array{NAN, INFINITY, -INFINITY, 1.0f, 1.0f, 0.0f, 1.0f, 1.0f}, image.row<float>(0));
    EXPECT_EQ(level_of(image, color, 0)[0], (Pixel8{0, 255, 0, 255}));
    EXPECT_EQ(level_of(image, color, 1)[0], (Pixel8{188, 255, 0, 255}));
}

TEST(Mips, TheThreadCountChangesNothing) {
    const Image image = noise({67, 1031});
    const auto with_threads = [&](int threads) {
        const ThreadLimit limit(threads);
        std::vector<std::vector<float>> values;
        for (const Image& level : chain(image, color, Depth::F32)) values.push_back(values_of(level.view()));
        return values;
    };
    EXPECT_TRUE(with_threads(1) == with_threads(4));
}

TEST(PortableMath, AnglesMatchTheLibrarys) {
    for (int i = -300; i <= 300; ++i) {
        const double x = i * 0.0173, y = (i * 37 % 101) * 0.02;
        EXPECT_NEAR(portable_sin_pi(x), std::sin(x * M_PI), 1e-12);
        EXPECT_NEAR(portable_cos_pi(x), std::cos(x * M_PI), 1e-12);
        EXPECT_NEAR(portable_atan2_pi(y, x), std::atan2(y, x) / M_PI, 1e-12);
    }
}

TEST(Srgb, ThePortablePowerMatchesTheLibrarys) {
    for (int i = -400; i <= 400; ++i) {
        for (const double exponent : {2.4, 1 / 2.4, -1.0}) {
            const double base = std::exp(i * 0.037);
            EXPECT_NEAR(portable_pow(base, exponent) / std::pow(base, exponent), 1, 1e-11);
        }
    }
}

TEST(Srgb, TheEncoderFindsTheNearestCode) {
    for (std::int32_t fixed = 0; fixed <= Srgb8Encoder::one; fixed += 1 << 11) {
        const double linear = 1.0 * fixed / Srgb8Encoder::one;
        const double exact = linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
        ASSERT_NEAR(Srgb8Encoder::instance()(Integers{} + fixed)[(fixed >> 11) % 4], 255 * exact, 0.5001) << fixed;
    }
}

} // namespace
} // namespace smelt::test
