#include "base/parallel.hpp"
#include "pictures.hpp"
#include "support/mesa.hpp"
#include "support/psnr.hpp"
#include "texture/codec/decode.hpp"
#include "texture/codec/rdo/block.hpp"

#include <gtest/gtest.h>
#include <zstd.h>

#include <algorithm>

namespace smelt::test {
namespace {

using namespace texture;

std::size_t packed_size(ByteView bytes) {
    Bytes packed(ZSTD_compressBound(bytes.size()));
    return ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 19);
}

Rgba pixel_at(const Picture& picture, int x, int y) {
    const std::uint8_t* pixel = &picture.pixels[4 * (y * picture.width + x)];
    return {pixel[0], pixel[1], pixel[2], pixel[3]};
}

Rgba sky_at(int x, int y) {
    return {60 + (x + 2 * y) / 3, 110 + (x * x + y * y) / 300, 240 - y / 4, 255};
}

class Rdo : public testing::TestWithParam<Format> {
protected:
    static Picture decoded(const Picture& picture, const EncodeOptions& options) {
        const Bytes blocks = encoded(picture, GetParam(), options);
        return {picture.width, picture.height, mesa_decode(blocks, GetParam(), picture.width, picture.height)};
    }

    /// The most dB that `options.rdo` costs, by either decoder and with or without alpha.
    static double loss(const Picture& picture, EncodeOptions options) {
        const Bytes traded = encoded(picture, GetParam(), options);
        options.rdo = 0;
        const Bytes plain = encoded(picture, GetParam(), options);
        double most = 0;
        for (const auto decoder : {decode, mesa_decode}) {
            const Bytes before = decoder(plain, GetParam(), picture.width, picture.height);
            const Bytes after = decoder(traded, GetParam(), picture.width, picture.height);
            for (const int channels : {3, info(GetParam()).channels}) {
                const double from = psnr(picture.pixels, before, channels);
                const double to = psnr(picture.pixels, after, channels);
                if (to < from) most = std::max(most, from - to);
            }
        }
        return most;
    }

    static double saving(const Picture& picture, double rdo) {
        const auto plain = static_cast<double>(packed_size(encoded(picture, GetParam())));
        return 1 - static_cast<double>(packed_size(encoded(picture, GetParam(), {.rdo = rdo}))) / plain;
    }
};

INSTANTIATE_TEST_SUITE_P(Formats, Rdo, testing::Values(Format::Bc1, Format::Bc7), testing::PrintToStringParamName());

TEST_P(Rdo, NeverLosesMoreThanAllowed) {
    for (const Picture& picture : {artwork(70, 50), patchwork(64, 64), noise(33, 31), paint(96, 64, sky_at)}) {
        for (const Quality quality : qualities) {
            for (const Weights weights : {Weights::Uniform, Weights::Luminance}) {
                for (const double rdo : {0.01, 0.7, 20.}) {
                    EXPECT_LE(loss(picture, {.quality = quality, .weights = weights, .rdo = rdo}), rdo);
                }
            }
        }
    }
}

TEST_P(Rdo, KeepsToTheLimitAtEverySmallSize) {
    for (const int width : {1, 2, 3, 4, 5, 9, 41}) {
        for (const int height : {1, 2, 3, 4, 7, 22}) {
            EXPECT_LE(loss(artwork(width, height), {.rdo = 2}), 2) << width << "x" << height;
        }
    }
}

TEST_P(Rdo, SpendsNearlyAllThatIsAllowedOverSeveralRuns) {
    const double lost = loss(made_opaque(artwork(601, 499)), {.rdo = 1});
    EXPECT_GT(lost, 0.95);
    EXPECT_LE(lost, 1);
}

TEST_P(Rdo, MoreLossPacksSmaller) {
    const Picture picture = artwork(192, 192);
    const double modest = saving(picture, 0.5);
    EXPECT_GT(modest, 0.05);
    EXPECT_GT(saving(picture, 3), modest + 0.1);
}

TEST_P(Rdo, AnExactImageStaysExact) {
    const Picture picture = paint(40, 40, [](int x, int y) { return Rgba{x / 4 % 2 * 255, y / 4 % 2 * 255, 0, 255}; });
    EXPECT_EQ(decoded(picture, {.rdo = 20}).pixels, picture.pixels);
}

TEST_P(Rdo, OpaqueBlocksStayOpaqueBesideNearlyOpaqueOnes) {
    const Picture art = artwork(96, 96);
    const auto is_opaque = [](int x) { return GetParam() == Format::Bc1 || x / 4 % 2 == 0; };
    const Picture picture = paint(96, 96, [&](int x, int y) {
        const Rgba colour = pixel_at(art, x, y);
        // Dark texels would be well served by BC1's transparent black.
        return Rgba{colour[0] - 60, colour[1] - 90, colour[2] - 170, is_opaque(x) ? 255 : 254 - y % 3};
    });
    for (const Quality quality : qualities) {
        const Picture result = decoded(picture, {.quality = quality, .rdo = 10});
        for (int y = 0; y < 96; ++y) {
            for (int x = 0; x < 96; ++x) ASSERT_TRUE(!is_opaque(x) || pixel_at(result, x, y)[3] == 255);
        }
    }
}

TEST_P(Rdo, ASkyStaysSmoothAboveRoughGround) {
    const Picture ground = made_opaque(artwork(128, 64));
    const Picture picture =
        paint(128, 128, [&](int x, int y) { return y < 64 ? sky_at(x, y) : pixel_at(ground, x, y - 64); });
    const std::size_t sky_bytes = picture.pixels.size() / 2;
    const auto worst_in_sky = [&](double rdo) {
        const Picture result = decoded(picture, {.rdo = rdo});
        return largest_difference(ByteView(picture.pixels).first(sky_bytes), ByteView(result.pixels).first(sky_bytes));
    };
    EXPECT_LE(worst_in_sky(2), worst_in_sky(0) + 3);
}

TEST_P(Rdo, ARepeatedTileStaysRepeated) {
    const Picture tile = artwork(200, 100);
    const Bytes blocks =
        encoded(paint(200, 1500, [&](int x, int y) { return pixel_at(tile, x, y % 100); }), GetParam(), {.rdo = 2});
    const std::size_t tile_bytes = encoded_size(GetParam(), 200, 100);
    EXPECT_TRUE(std::ranges::equal(ByteView(blocks).first(tile_bytes), ByteView(blocks).last(tile_bytes)));
    EXPECT_LT(packed_size(blocks), packed_size(encoded(tile, GetParam())) * 9 / 10);
}

TEST_P(Rdo, LuminanceWeightsSpareGreenAtTheCostOfBlue) {
    const Picture picture = made_opaque(artwork(128, 128));
    const auto gained = [&](Weights weights, int channel) {
        const Picture before = decoded(picture, {.weights = weights});
        const Picture after = decoded(picture, {.weights = weights, .rdo = 3});
        double sum = 0;
        for (std::size_t i = channel; i < picture.pixels.size(); i += 4) {
            const int was = before.pixels[i] - picture.pixels[i];
            const int is = after.pixels[i] - picture.pixels[i];
            sum += is * is - was * was;
        }
        return sum;
    };
    const auto green_to_blue = [&](Weights weights) { return gained(weights, 1) / gained(weights, 2); };
    EXPECT_LT(green_to_blue(Weights::Luminance), 0.7 * green_to_blue(Weights::Uniform));
}

TEST_P(Rdo, ThreadCountDoesNotChangeTheBytes) {
    const Picture picture = patchwork(601, 499);
    ThreadLimit limit(1);
    const Bytes alone = encoded(picture, GetParam(), {.rdo = 1});
    limit.set(4);
    EXPECT_TRUE(encoded(picture, GetParam(), {.rdo = 1}) == alone);
}

TEST_P(Rdo, InstructionSetDoesNotChangeTheBytes) {
    for (const Picture& picture : {patchwork(90, 90), artwork(90, 90)}) {
        for (const Weights weights : {Weights::Uniform, Weights::Luminance}) {
            const Bytes expected = encoded(picture, GetParam(), {.weights = weights, .rdo = 3});
            for (const InstructionSet set : supported_instruction_sets()) {
                EXPECT_TRUE(encoded(picture, GetParam(), {.weights = weights, .rdo = 3, .instruction_set = set}) ==
                            expected);
            }
        }
    }
}

TEST(RdoBlock, EveryBc7ModeIsReadAsMesaReadsItAndWrittenBackUnchanged) {
    constexpr int count = 2048;
    Bytes blocks = random_bytes(16 * count);
    for (int n = 0; n < count; ++n) blocks[16 * n] = (blocks[16 * n] | 1) << n % 8;
    const Bytes expected = mesa_decode(blocks, Format::Bc7, 4, 4 * count);
    for (int n = 0; n < count; ++n) {
        const rdo::Bits block = rdo::load_bits(&blocks[16 * n], 16);
        const rdo::Lines lines = rdo::read_lines(Format::Bc7, block);
        const rdo::Levels levels = rdo::read_levels(Format::Bc7, lines, block);
        ASSERT_TRUE(rdo::write_block(Format::Bc7, lines, levels) == block);
        for (int i = 0; i < 64; ++i) {
            const int texel = i / 4;
            const int c = i % 4;
            const int set = c == lines.lone;
            const int rise = (lines.drop[c][texel] * lines.ladders[set].fraction(levels[set][texel]) + 16384) >> 15;
            ASSERT_EQ(lines.start[c][texel] + rise, expected[64 * n + i]) << "mode " << n % 8;
        }
    }
}

} // namespace
} // namespace smelt::test
