#include "base/parallel.hpp"
#include "pictures.hpp"
#include "support/mesa.hpp"
#include "support/psnr.hpp"
#include "texture/codec/decode.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace smelt::test {
namespace {

using texture::Format;
using texture::Quality;
using texture::Weights;

int channels_of(Format format) {
    return texture::info(format).channels;
}

double psnr_of(const Picture& picture, Format format, Quality quality) {
    const Bytes decoded = mesa_decode(encoded(picture, format, {quality}), format, picture.width, picture.height);
    return test::psnr(picture.pixels, decoded, channels_of(format));
}

std::vector<texture::EncodeOptions> every_quality_and_weighting() {
    std::vector<texture::EncodeOptions> all;
    for (const Quality quality : qualities) {
        for (const Weights weights : {Weights::Uniform, Weights::Luminance}) all.push_back({quality, weights});
    }
    return all;
}

/// With Rec. 709's shares for red, green and blue.
double luminance_error(const Picture& picture, Format format, const texture::EncodeOptions& options) {
    constexpr std::array shares{0.2126, 0.7152, 0.0722, 0.0};
    const Bytes decoded = mesa_decode(encoded(picture, format, options), format, picture.width, picture.height);
    double sum = 0;
    for (std::size_t i = 0; i < decoded.size(); ++i) {
        const int difference = decoded[i] - picture.pixels[i];
        sum += shares[i % 4] * difference * difference;
    }
    return sum;
}

class Encode : public testing::TestWithParam<Format> {};

INSTANTIATE_TEST_SUITE_P(Formats, Encode, testing::ValuesIn(block_formats), testing::PrintToStringParamName());

TEST_P(Encode, EveryInstructionSetGivesTheSameBytes) {
    for (const Picture& picture : {patchwork(131, 110), artwork(60, 60)}) {
        for (texture::EncodeOptions options : every_quality_and_weighting()) {
            const Bytes expected = encoded(picture, GetParam(), options);
            for (const texture::InstructionSet set : texture::supported_instruction_sets()) {
                options.instruction_set = set;
                EXPECT_TRUE(encoded(picture, GetParam(), options) == expected) << static_cast<int>(set);
            }
        }
    }
}

TEST_P(Encode, ThreadCountDoesNotChangeTheBytes) {
    const Picture picture = patchwork(300, 300);
    for (const texture::EncodeOptions& options : every_quality_and_weighting()) {
        ThreadLimit limit(1);
        const Bytes alone = encoded(picture, GetParam(), options);
        limit.set(4);
        EXPECT_TRUE(encoded(picture, GetParam(), options) == alone);
    }
}

TEST_P(Encode, ABlockDoesNotDependOnItsNeighbours) {
    const Picture column = patchwork(4, 800);
    for (const texture::EncodeOptions& options : every_quality_and_weighting()) {
        Bytes one_by_one;
        for (auto texel = column.pixels.begin(); texel != column.pixels.end(); texel += 64) {
            const Bytes block = encoded({4, 4, Bytes(texel, texel + 64)}, GetParam(), options);
            one_by_one.insert(one_by_one.end(), block.begin(), block.end());
        }
        EXPECT_TRUE(encoded(column, GetParam(), options) == one_by_one);
    }
}

TEST_P(Encode, AnOpaqueImageStaysOpaque) {
    const Picture picture = made_opaque(patchwork(200, 200));
    for (const texture::EncodeOptions& options : every_quality_and_weighting()) {
        const Picture decoded{200, 200, mesa_decode(encoded(picture, GetParam(), options), GetParam(), 200, 200)};
        EXPECT_TRUE(decoded.pixels == made_opaque(decoded).pixels);
    }
}

TEST_P(Encode, EverySmallSizeKeepsItsTexelsInPlace) {
    // Two greys that every format can store, in a pattern that shows any shift.
    const auto pattern = [](int x, int y) {
        return (x * x + 3 * y) % 5 < 2 ? Rgba{49, 49, 49, 255} : Rgba{231, 231, 231, 255};
    };
    for (int height = 1; height <= 9; ++height) {
        for (int width = 1; width <= 9; ++width) {
            const Picture picture = paint(width, height, pattern);
            for (const Quality quality : qualities) {
                const Bytes decoded = round_trip(picture, GetParam(), quality);
                EXPECT_LE(largest_difference(picture.pixels, decoded, channels_of(GetParam())), 1)
                    << width << 'x' << height;
            }
        }
    }
}

TEST_P(Encode, SolidBlocksAreAsExactAsTheFormatAllows) {
    const Format format = GetParam();
    const Picture picture = paint(4 * 256, 4, [&](int x, int) {
        const int alpha = format == Format::Bc1a ? 255 : format == Format::Bc2 ? x / 4 % 16 * 17 : x / 4 * 3 % 256;
        return Rgba{x / 4, 255 - x / 4, x / 4 * 7 % 256, alpha};
    });
    const int allowed = format == Format::Bc4 || format == Format::Bc5 || format == Format::Bc7 ? 0 : 1;
    EXPECT_LE(largest_difference(picture.pixels, round_trip(picture, format), channels_of(format)), allowed);
}

TEST_P(Encode, NormalIsNoWorseThanFast) {
    const Picture picture = GetParam() == Format::Bc1a ? made_opaque(patchwork(128, 128)) : patchwork(128, 128);
    EXPECT_GE(psnr_of(picture, GetParam(), Quality::Normal), psnr_of(picture, GetParam(), Quality::Fast));
}

TEST_P(Encode, BestIsNoWorseThanNormalInAnyBlock) {
    // Signed values are fitted before they are stretched to bytes, which moves them by up to a half.
    const double slack = is_signed(GetParam()) ? 0.6 : 0;
    for (const Picture& column : {patchwork(4, 8000), artwork(4, 400)}) {
        const Bytes normal = round_trip(column, GetParam(), Quality::Normal);
        const Bytes best = round_trip(column, GetParam(), Quality::Best);
        for (std::size_t start = 0; start < normal.size(); start += 64) {
            const auto deviation = [&](const Bytes& decoded) {
                const double psnr = test::psnr(ByteView(column.pixels).subspan(start, 64),
                                               ByteView(decoded).subspan(start, 64), channels_of(GetParam()));
                return 255 * std::pow(10, -psnr / 20);
            };
            ASSERT_LE(deviation(best), deviation(normal) + slack) << "block " << start / 64;
        }
    }
}

TEST(EncodeWeights, LuminanceLowersTheErrorInLuminance) {
    for (const Format format : {Format::Bc1, Format::Bc1a, Format::Bc2, Format::Bc3, Format::Bc7}) {
        for (const Picture& picture : {made_opaque(artwork(96, 96)), made_opaque(noise(32, 32))}) {
            for (const Quality quality : qualities) {
                EXPECT_LT(luminance_error(picture, format, {quality, Weights::Luminance}),
                          0.9 * luminance_error(picture, format, {quality, Weights::Uniform}))
                    << texture::info(format).name << ", quality " << static_cast<int>(quality);
            }
        }
    }
}

TEST(EncodeWeights, LuminanceLeavesDataFormatsAlone) {
    const Picture picture = artwork(32, 32);
    EXPECT_EQ(encoded(picture, Format::Bc5, {.weights = Weights::Luminance}), encoded(picture, Format::Bc5));
}

TEST(EncodeQuality, StaysAboveItsBounds) {
    struct Bounds {
        Format format;
        Quality quality;
        /// In dB, for each of `pictures`.
        std::array<double, 4> least;
    };
    const std::array pictures{made_opaque(artwork(128, 128)), artwork(128, 128), patchwork(128, 128), noise(64, 64)};
    for (const auto& [format, quality, least] : std::initializer_list<Bounds>{
             {Format::Bc1, Quality::Fast, {34.5, 34.5, 16.5, 13.5}},
             {Format::Bc1, Quality::Normal, {34.7, 34.7, 16.5, 13.5}},
             {Format::Bc1, Quality::Best, {34.8, 34.8, 16.5, 13.5}},
             {Format::Bc3, Quality::Normal, {35.8, 35.7, 17.8, 14.7}},
             {Format::Bc4, Quality::Normal, {40.8, 40.8, 37.3, 30.1}},
             {Format::Bc4s, Quality::Normal, {40.7, 40.7, 37.2, 30.0}},
             {Format::Bc5s, Quality::Normal, {41.3, 41.3, 37.1, 29.9}},
             {Format::Bc5, Quality::Normal, {41.4, 41.4, 37.2, 30.0}},
             {Format::Bc5, Quality::Best, {42.0, 42.0, 37.8, 30.6}},
             {Format::Bc7, Quality::Fast, {39.9, 37.5, 19.8, 15.3}},
             {Format::Bc7, Quality::Normal, {46.0, 41.1, 19.8, 15.4}},
             {Format::Bc7, Quality::Best, {46.8, 41.3, 20.0, 15.5}},
         }) {
        for (std::size_t i = 0; i < pictures.size(); ++i) {
            EXPECT_GE(psnr_of(pictures[i], format, quality), least[i])
                << texture::info(format).name << ", picture " << i;
        }
    }
}

TEST(EncodeBc1, NeverUsesTheTransparentIndex) {
    const Picture picture = artwork(64, 64);
    const Picture decoded{64, 64, round_trip(picture, Format::Bc1)};
    EXPECT_TRUE(decoded.pixels == made_opaque(decoded).pixels);
}

TEST(EncodeBc1, BestUsesThreeLevelsWhereTheyFit) {
    const Picture picture = paint(4, 4, [](int x, int) { return Rgba{x % 3 * 66, 0, x % 3 * 33, 255}; });
    EXPECT_EQ(round_trip(picture, Format::Bc1, Quality::Best), picture.pixels);
}

TEST(EncodeBc1a, AlphaBelowAHalfIsTransparent) {
    const Picture picture = patchwork(128, 128);
    for (const Quality quality : qualities) {
        const Bytes decoded = mesa_decode(encoded(picture, Format::Bc1a, {quality}), Format::Bc1a, 128, 128);
        for (std::size_t i = 3; i < decoded.size(); i += 4) ASSERT_EQ(decoded[i], picture.pixels[i] < 128 ? 0 : 255);
    }
}

TEST(EncodeBc1a, HiddenColoursHaveNoSay) {
    const Bytes dice = random_bytes(12);
    const auto with_hidden = [](const auto& hidden) {
        return paint(4, 4, [&](int x, int y) { return x == y ? hidden(x) : Rgba{x % 2 * 255, 130, 66, 128}; });
    };
    const Picture noisy = with_hidden([&](int x) { return Rgba{dice[x], dice[x + 4], dice[x + 8], 127}; });
    const Picture expected = with_hidden([](int) { return Rgba{}; });
    for (const Quality quality : qualities) {
        const Bytes decoded = mesa_decode(encoded(noisy, Format::Bc1a, {quality}), Format::Bc1a, 4, 4);
        EXPECT_EQ(largest_difference(decoded, expected.pixels, 3), 0);
    }
}

TEST(EncodeBc2, AlphaTakesTheNearestOfSixteenValues) {
    const Picture picture = paint(16, 16, [](int x, int y) { return Rgba{x, y, 0, 16 * y + x}; });
    const Bytes decoded = mesa_decode(encoded(picture, Format::Bc2), Format::Bc2, 16, 16);
    for (int alpha = 0; alpha < 256; ++alpha) EXPECT_EQ(decoded[4 * alpha + 3], (alpha + 8) / 17 * 17);
}

TEST(EncodeBc5s, AFlatNormalIsZero) {
    // The second block isn't solid, so a kernel encodes it.
    const Picture picture = paint(8, 4, [](int x, int) { return Rgba{128, 128, x < 4 ? 255 : x, 255}; });
    for (const Quality quality : qualities) EXPECT_EQ(encoded(picture, Format::Bc5s, {quality}), Bytes(32, 0));
}

TEST(EncodeBc4s, NeverWritesTheEndThatHasNoValueOfItsOwn) {
    for (const Quality quality : qualities) {
        const Bytes blocks = encoded(patchwork(200, 200), Format::Bc4s, {quality});
        for (std::size_t i = 0; i < blocks.size(); i += 8) ASSERT_TRUE(blocks[i] != 0x80 && blocks[i + 1] != 0x80);
    }
}

TEST(EncodeBc4, EightAdjacentValuesAreExact) {
    const Bytes grain = random_bytes(std::size_t{4} * 256 * 4 * 8);
    const Picture picture =
        paint(4 * 256, 4 * 8, [&](int x, int y) { return Rgba{x / 4 + grain[y * 4 * 256 + x] % (y / 4 + 1)}; });
    EXPECT_EQ(largest_difference(picture.pixels, round_trip(picture, Format::Bc4), 1), 0);
}

TEST(EncodeBc4, TheEdgeOfACutOutIsExact) {
    const Picture picture = paint(4, 4, [](int x, int y) { return Rgba{x == 0 ? 0 : x == 3 ? 255 : 100 + y}; });
    EXPECT_EQ(largest_difference(picture.pixels, round_trip(picture, Format::Bc4), 1), 0);
}

TEST(EncodeBc7, AChannelMayVaryApartFromTheOthers) {
    for (int lone = 0; lone < 4; ++lone) {
        const Picture picture = paint(4, 4, [&](int x, int y) {
            Rgba colour{30 + 60 * x, 200 - 50 * x, 40 * x, lone == 3 ? 0 : 255};
            colour[lone] = 20 + 70 * y;
            return colour;
        });
        EXPECT_LE(largest_difference(picture.pixels, round_trip(picture, Format::Bc7)), 2) << lone;
    }
}

TEST(EncodeBc7, ThreeBandsGetALineEach) {
    // Rows of red, green and blue ramps, which no two lines can hold.
    const Picture picture = paint(4, 4, [](int x, int y) {
        Rgba colour{0, 0, 0, 255};
        colour[std::max(y - 1, 0)] = 132 + 41 * x;
        return colour;
    });
    for (const Quality quality : {Quality::Normal, Quality::Best}) {
        const Bytes decoded = mesa_decode(encoded(picture, Format::Bc7, {quality}), Format::Bc7, 4, 4);
        EXPECT_LE(largest_difference(picture.pixels, decoded), 2);
    }
}

TEST(EncodeBc7, TwoColouredBlocksKeepTheirContrast) {
    const Bytes dice = random_bytes(std::size_t{128} * 128);
    for (const bool opaque : {true, false}) {
        const Picture picture = paint(128, 128, [&](int x, int y) {
            const int block = y / 4 * 32 + x / 4;
            // From one texel in sixteen to all of them take the second colour.
            const std::uint8_t* ink = &dice[8 * block + (dice[128 * y + x] % 16 <= block % 16 ? 4 : 0)];
            return Rgba{ink[0], ink[1], ink[2], opaque ? 255 : ink[3]};
        });
        for (const Quality quality : qualities) {
            EXPECT_LE(largest_difference(picture.pixels, round_trip(picture, Format::Bc7, quality)), 3);
        }
    }
}

TEST(EncodeRgba8, KeepsEveryByte) {
    const Picture picture = noise(7, 5);
    EXPECT_EQ(encoded(picture, Format::Rgba8), picture.pixels);
    EXPECT_EQ(round_trip(picture, Format::Rgba8), picture.pixels);
}

} // namespace
} // namespace smelt::test
