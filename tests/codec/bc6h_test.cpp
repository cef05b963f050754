#include "base/parallel.hpp"
#include "pictures.hpp"
#include "support/mesa.hpp"
#include "texture/codec/decode.hpp"
#include "texture/codec/half.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <set>

namespace smelt::texture {
namespace {

using test::Picture;
using Light = std::array<float, 3>;
using Errors = std::array<double, 3>;

constexpr int largest_half_bits = 0x7bff;
constexpr std::array every_quality{Quality::Fast, Quality::Normal, Quality::Best};

Picture paint_light(int width, int height, const std::function<Light(int x, int y)>& light_at) {
    Picture picture{width, height, Bytes(bytes_per_pixel(Depth::F32) * width * height)};
    for (int i = 0; i < width * height; ++i) {
        const Light light = light_at(i % width, i / width);
        const std::array<float, 4> pixel{light[0], light[1], light[2], 1};
        std::memcpy(&picture.pixels[sizeof pixel * i], pixel.data(), sizeof pixel);
    }
    return picture;
}

/// Grainy gradients under hard-edged discs, over eight stops.
Picture scenery(int width, int height) {
    const Picture art = test::artwork(width, height);
    return paint_light(width, height, [&](int x, int y) {
        const auto light = [&](int c) { return std::exp2(art.pixels[4 * (y * width + x) + c] / 32.0F - 4); };
        return Light{light(0), light(1), light(2)};
    });
}

/// Noisy edges and clean ramps. Each block has its own brightness, from black to the brightest, and its own contrast.
Picture every_contrast(int width, int height) {
    return paint_light(width, height, [&](int x, int y) {
        std::mt19937 block(y / 4 * width + x / 4);
        std::minstd_rand grain(block() + 7919 * (4 * y + x % 4));
        const int contrast = 2 << block() % 15;
        const int middle = static_cast<int>(block() % largest_half_bits);
        const bool beyond_edge = static_cast<int>(block() % 4) <= x % 4;
        const bool is_ramp = block() % 4 == 0;
        Light light;
        for (float& value : light) {
            const int jump = static_cast<int>(block() % contrast) - contrast / 2;
            const int noise = static_cast<int>(grain() % (contrast / 8 + 1));
            const int bits = middle + (is_ramp ? jump * (x % 4 + y % 4 * 4) / 15 : beyond_edge * jump + noise);
            value = from_half(std::clamp(bits, 0, largest_half_bits));
        }
        return light;
    });
}

Bytes compress(const Picture& picture, const EncodeOptions& options = {}) {
    Bytes blocks(encoded_size(Format::Bc6h, picture.width, picture.height));
    encode({picture.pixels.data(), picture.width, picture.height, Depth::F32}, Format::Bc6h, options, blocks);
    return blocks;
}

Bytes through_mesa(const Picture& picture, const EncodeOptions& options = {}) {
    return test::mesa_decode(compress(picture, options), Format::Bc6h, picture.width, picture.height);
}

int half_at(const Bytes& pixels, int index) {
    float value = 0;
    std::memcpy(&value, &pixels[sizeof value * index], sizeof value);
    return to_half(value);
}

/// For each block, each channel's sum of squared differences in the bits of half floats.
std::vector<Errors> block_errors(const Picture& picture, const EncodeOptions& options) {
    const Bytes decoded = through_mesa(picture, options);
    const int across = (picture.width + 3) / 4;
    std::vector<Errors> errors(across * ((picture.height + 3) / 4));
    for (int i = 0; i < picture.width * picture.height; ++i) {
        for (int c = 0; c < 3; ++c) {
            const double miss = half_at(picture.pixels, 4 * i + c) - half_at(decoded, 4 * i + c);
            errors[i / picture.width / 4 * across + i % picture.width / 4][c] += miss * miss;
        }
    }
    return errors;
}

double weighted(const Errors& errors, const Errors& weights = {1, 1, 1}) {
    return errors[0] * weights[0] + errors[1] * weights[1] + errors[2] * weights[2];
}

double half_psnr(const Picture& picture, const EncodeOptions& options = {}, const Errors& weights = {1, 1, 1}) {
    double sum = 0;
    for (const Errors& errors : block_errors(picture, options)) sum += weighted(errors, weights);
    const double mean = sum / weighted({1, 1, 1}, weights) / (picture.width * picture.height);
    return 20 * std::log10(largest_half_bits / std::sqrt(mean));
}

TEST(Bc6hDecoder, AgreesWithMesaOnRandomBlocksOfEveryMode) {
    const int width = 254, height = 257;
    Bytes blocks = test::random_bytes(encoded_size(Format::Bc6h, width, height));
    EXPECT_TRUE(decode(blocks, Format::Bc6h, width, height) == test::mesa_decode(blocks, Format::Bc6h, width, height));

    // Ends with all bits clear or all set have rules of their own.
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        const std::uint8_t chance = i % 16 == 0 ? 31 : i % 16 > 8 ? 255 : 0;
        blocks[i] = i / 16 % 2 ? blocks[i] & chance : blocks[i] | ~chance;
    }
    EXPECT_TRUE(decode(blocks, Format::Bc6h, width, height) == test::mesa_decode(blocks, Format::Bc6h, width, height));
}

TEST(Bc6hEncoder, UsesAllFourteenModes) {
    const Bytes blocks = compress(every_contrast(256, 128));
    std::set<int> tags;
    for (std::size_t i = 0; i < blocks.size(); i += 16) tags.insert(blocks[i] & (blocks[i] & 2 ? 31 : 1));
    EXPECT_EQ(tags, (std::set{0, 1, 2, 3, 6, 7, 10, 11, 14, 15, 18, 22, 26, 30}));
}

TEST(Bc6hEncoder, ReachesItsQualityAsMesaDecodes) {
    const Picture smooth = scenery(128, 128);
    const Picture harsh = every_contrast(128, 128);
    constexpr std::array least_smooth{54.9, 55.3, 56.5};
    constexpr std::array least_harsh{45.9, 45.9, 46.3};
    for (std::size_t q = 0; q < every_quality.size(); ++q) {
        EXPECT_GT(half_psnr(smooth, {.quality = every_quality[q]}), least_smooth[q]);
        EXPECT_GT(half_psnr(harsh, {.quality = every_quality[q]}), least_harsh[q]);
    }
}

TEST(Bc6hEncoder, NoBlockGetsWorseAtAHigherQuality) {
    const Picture picture = every_contrast(128, 128);
    const auto fast = block_errors(picture, {.quality = Quality::Fast});
    const auto normal = block_errors(picture, {.quality = Quality::Normal});
    const auto best = block_errors(picture, {.quality = Quality::Best});
    // The encoder sums errors in floats.
    constexpr double rounding = 1.00001;
    for (std::size_t b = 0; b < fast.size(); ++b) {
        ASSERT_LE(weighted(normal[b]), weighted(fast[b]) * rounding) << "block " << b;
        ASSERT_LE(weighted(best[b]), weighted(normal[b]) * rounding) << "block " << b;
    }
}

TEST(Bc6hEncoder, LuminanceWeightsTradeBlueForGreen) {
    const Picture picture = scenery(64, 64);
    const auto gain = [&](const Errors& weights) {
        return half_psnr(picture, {.weights = Weights::Luminance}, weights) - half_psnr(picture, {}, weights);
    };
    EXPECT_GT(gain({0.2126, 0.7152, 0.0722}), 0.5);
    EXPECT_GT(gain({0, 1, 0}), 1);
    EXPECT_LT(gain({0, 0, 1}), 0);
}

TEST(Bc6hEncoder, EverySolidHalfIsExact) {
    constexpr int across = 104;
    const Picture picture = paint_light(4 * across, 4 * across, [](int x, int y) {
        const auto light = [&](int c) { return from_half((y / 4 * across + x / 4 + c * across * across) % 0x7c00); };
        return Light{light(0), light(1), light(2)};
    });
    static_assert(3 * across * across > largest_half_bits);
    EXPECT_TRUE(through_mesa(picture, {.quality = Quality::Fast}) == picture.pixels);
    EXPECT_TRUE(through_mesa(picture, {.weights = Weights::Luminance}) == picture.pixels);
}

TEST(Bc6hEncoder, RoundsFloatsToTheNearestHalf) {
    // Just below, at and just above the tie between two halves.
    const auto near_tie = [](int x, int) {
        const int bits = x / 4 * 31;
        const float tie = (from_half(bits) + from_half(bits + 1)) / 2;
        return Light{std::nextafter(tie, 0.0F), tie, std::nextafter(tie, largest_half)};
    };
    for (const Errors& errors : block_errors(paint_light(4096, 1, near_tie), {})) ASSERT_EQ(errors, Errors{});
}

TEST(Bc6hEncoder, ValuesThatItCannotHoldCountAsZeroOrTheLargestHalf) {
    using Limits = std::numeric_limits<float>;
    const std::vector<std::pair<float, float>> cases{
        {Limits::quiet_NaN(), 0},  {-Limits::quiet_NaN(), 0},   {-Limits::infinity(), 0}, {-2.5F, 0},    {-0.0F, 0},
        {Limits::denorm_min(), 0}, {Limits::infinity(), 65504}, {Limits::max(), 65504},   {65520, 65504}};
    const auto speckled = [](float value) {
        return paint_light(8, 4, [&](int x, int y) { return Light{x > y ? value : 0.5F, 1.0F + y, value}; });
    };
    for (const InstructionSet set : supported_instruction_sets()) {
        for (const auto& [given, meant] : cases) {
            EXPECT_EQ(compress(speckled(given), {.instruction_set = set}), compress(speckled(meant))) << given;
        }
    }
}

TEST(Bc6hEncoder, BlackBesideTheBrightestStaysExact) {
    const Picture stars = paint_light(16, 16, [](int x, int y) {
        const float value = (x * x + 3 * y) % 5 == 0 ? largest_half : 0;
        return Light{value, value, value};
    });
    for (const Quality quality : every_quality) EXPECT_TRUE(through_mesa(stars, {.quality = quality}) == stars.pixels);
}

TEST(Bc6hEncoder, TakesAnySizeFromOneTexel) {
    for (const int width : {1, 2, 3, 4, 5, 7, 33, 63, 64, 65, 130}) {
        for (const int height : {1, 2, 3, 4, 6, 9}) {
            const Picture ramp = paint_light(width, height, [](int x, int y) {
                return Light{from_half(9000 + 60 * x + 90 * y), from_half(20000 - 40 * x - 60 * y), 2};
            });
            EXPECT_GT(half_psnr(ramp), 68) << width << "x" << height;
            EXPECT_TRUE(decode(compress(ramp), Format::Bc6h, width, height) == through_mesa(ramp));
        }
    }
}

TEST(Bc6hEncoder, BytesAreEqualOnEveryInstructionSet) {
    for (const Picture& picture : {every_contrast(150, 61), scenery(70, 50)}) {
        for (const Quality quality : every_quality) {
            for (const Weights weights : {Weights::Uniform, Weights::Luminance}) {
                const Bytes expected = compress(picture, {.quality = quality, .weights = weights});
                for (const InstructionSet set : supported_instruction_sets()) {
                    EXPECT_TRUE(compress(picture, {.quality = quality, .weights = weights, .instruction_set = set}) ==
                                expected);
                }
            }
        }
    }
}

TEST(Bc6hEncoder, BytesAreEqualAtAnyThreadCount) {
    const Picture picture = scenery(270, 250);
    const Bytes threaded = compress(picture);
    const ThreadLimit one_thread(1);
    EXPECT_TRUE(compress(picture) == threaded);
}

} // namespace
} // namespace smelt::texture
