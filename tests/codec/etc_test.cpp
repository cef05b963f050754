#include "base/parallel.hpp"
#include "pictures.hpp"
#include "support/mesa.hpp"
#include "support/psnr.hpp"
#include "texture/codec/decode.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <map>

namespace smelt::test {
namespace {

using texture::EncodeOptions;
using texture::Format;
using texture::Quality;
using texture::Weights;

constexpr std::array all_qualities{Quality::Fast, Quality::Normal, Quality::Best};

using Deep = std::vector<std::uint16_t>;

Bytes encoded_deep(const Deep& pixels, int width, int height, Format format, const EncodeOptions& options) {
    Bytes blocks(texture::encoded_size(format, width, height));
    texture::encode({reinterpret_cast<const std::uint8_t*>(pixels.data()), width, height, texture::Depth::U16}, format,
                    options, blocks);
    return blocks;
}

Deep as_deep(const Bytes& bytes) {
    Deep pixels(bytes.size() / 2);
    std::memcpy(pixels.data(), bytes.data(), bytes.size());
    return pixels;
}

bool is_deep(Format format) {
    return texture::info(format).depth == texture::Depth::U16;
}

/// Widens the picture first if the format takes 16 bits.
Bytes blocks_of(const Picture& picture, Format format, const EncodeOptions& options = {}) {
    if (!is_deep(format)) return encoded(picture, format, options);
    Deep pixels;
    for (const int value : picture.pixels) pixels.push_back(value * 257);
    return encoded_deep(pixels, picture.width, picture.height, format, options);
}

/// At 8 bits, whatever the format.
Bytes through_mesa(const Picture& picture, Format format, const EncodeOptions& options = {}) {
    Bytes decoded = mesa_decode(blocks_of(picture, format, options), format, picture.width, picture.height);
    if (!is_deep(format)) return decoded;
    Bytes narrowed;
    for (const int value : as_deep(decoded)) narrowed.push_back((value + 128) / 257);
    return narrowed;
}

int channels_of(Format format) {
    return texture::info(format).channels;
}

class Etc : public testing::TestWithParam<Format> {};

INSTANTIATE_TEST_SUITE_P(Formats, Etc, testing::Values(Format::Etc2, Format::Etc2a, Format::EacR, Format::EacRg),
                         testing::PrintToStringParamName());

TEST_P(Etc, RandomBlocksDecodeExactlyAsInMesa) {
    const Bytes blocks = random_bytes(texture::encoded_size(GetParam(), 510, 509));
    EXPECT_TRUE(texture::decode(blocks, GetParam(), 510, 509) == mesa_decode(blocks, GetParam(), 510, 509));
}

TEST_P(Etc, EveryInstructionSetGivesTheSameBytes) {
    for (const Picture& picture : {patchwork(103, 90), artwork(50, 50)}) {
        for (EncodeOptions options : {EncodeOptions{Quality::Fast}, EncodeOptions{Quality::Best},
                                      EncodeOptions{Quality::Normal, Weights::Luminance}}) {
            const Bytes expected = blocks_of(picture, GetParam(), options);
            for (const texture::InstructionSet set : texture::supported_instruction_sets()) {
                options.instruction_set = set;
                EXPECT_TRUE(blocks_of(picture, GetParam(), options) == expected) << static_cast<int>(set);
            }
        }
    }
}

TEST_P(Etc, ThreadCountDoesNotChangeTheBytes) {
    const Picture picture = patchwork(400, 300);
    ThreadLimit limit(1);
    const Bytes alone = blocks_of(picture, GetParam());
    limit.set(4);
    EXPECT_TRUE(blocks_of(picture, GetParam()) == alone);
}

TEST_P(Etc, ABlockDoesNotDependOnItsNeighbours) {
    const Picture column = patchwork(4, 400);
    Bytes one_by_one;
    for (auto texel = column.pixels.begin(); texel != column.pixels.end(); texel += 64) {
        const Bytes block = blocks_of({4, 4, Bytes(texel, texel + 64)}, GetParam(), {Quality::Best});
        one_by_one.insert(one_by_one.end(), block.begin(), block.end());
    }
    EXPECT_TRUE(blocks_of(column, GetParam(), {Quality::Best}) == one_by_one);
}

TEST_P(Etc, EverySmallSizeKeepsItsTexelsInPlace) {
    const auto pattern = [](int x, int y) {
        return (x * x + 3 * y) % 5 < 2 ? Rgba{51, 51, 204, 0} : Rgba{221, 170, 34, 255};
    };
    for (int height = 1; height <= 9; ++height) {
        for (int width = 1; width <= 9; ++width) {
            const Picture picture = paint(width, height, pattern);
            EXPECT_LE(largest_difference(picture.pixels, through_mesa(picture, GetParam()), channels_of(GetParam())), 3)
                << width << 'x' << height;
        }
    }
}

TEST_P(Etc, EachQualityBeatsTheOneBeforeAndItsBound) {
    // In dB, at the fast quality, for each of `pictures`.
    const std::map<Format, std::array<double, 3>> bounds{{Format::Etc2, {36.4, 16.7, 14.5}},
                                                         {Format::Etc2a, {37.5, 18.0, 15.7}},
                                                         {Format::EacR, {43.2, 36.0, 30.0}},
                                                         {Format::EacRg, {43.4, 36.0, 29.9}}};
    const std::array pictures{artwork(128, 128), patchwork(128, 128), noise(64, 64)};
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        double before = bounds.at(GetParam())[i];
        for (const Quality quality : all_qualities) {
            const Bytes decoded = through_mesa(pictures[i], GetParam(), {quality});
            const double psnr = test::psnr(pictures[i].pixels, decoded, channels_of(GetParam()));
            EXPECT_GT(psnr, before) << "picture " << i << ", quality " << static_cast<int>(quality);
            before = psnr;
        }
    }
}

enum class Mode { Individual, Differential, T, H, Planar };

Mode mode_of(const std::uint8_t* block) {
    if ((block[3] & 2) == 0) return Mode::Individual;
    for (int c = 0; c < 3; ++c) {
        const int second = (block[c] >> 3) + (block[c] & 3) - (block[c] & 4);
        if (second < 0 || second > 31) return std::array{Mode::T, Mode::H, Mode::Planar}[c];
    }
    return Mode::Differential;
}

TEST(EtcColour, MostRandomBlocksOfEveryModeAreFoundAgainExactly) {
    constexpr int count = 4000;
    const Bytes blocks = random_bytes(std::size_t{8} * count);
    const Picture picture{4, 4 * count, mesa_decode(blocks, Format::Etc2, 4, 4 * count)};
    const Bytes again = through_mesa(picture, Format::Etc2, {Quality::Best});
    std::map<Mode, int> seen;
    std::map<Mode, int> exact;
    for (std::size_t i = 0; i < count; ++i) {
        const Mode mode = mode_of(&blocks[8 * i]);
        ++seen[mode];
        exact[mode] += std::memcmp(&picture.pixels[64 * i], &again[64 * i], 64) == 0 ? 1 : 0;
    }
    for (const auto& [mode, percent] : {std::pair{Mode::Individual, 80},
                                        {Mode::Differential, 80},
                                        {Mode::T, 78},
                                        {Mode::H, 52},
                                        {Mode::Planar, 80}}) {
        EXPECT_GT(100 * exact[mode], percent * seen[mode]) << static_cast<int>(mode);
    }
}

TEST(EtcColour, SolidBlocksAreClose) {
    const Bytes inks = random_bytes(std::size_t{3} * 1024);
    const Picture picture = paint(4 * 1024, 4, [&](int x, int) {
        const std::uint8_t* ink = &inks[x / 4 * 3];
        return Rgba{ink[0], ink[1], ink[2], 255};
    });
    for (const Quality quality : all_qualities) {
        EXPECT_LE(largest_difference(picture.pixels, through_mesa(picture, Format::Etc2, {quality})), 3);
    }
}

TEST(EtcColour, BlackAndWhiteAreExact) {
    const Bytes dice = random_bytes(std::size_t{64} * 64);
    const Picture picture = paint(64, 64, [&](int x, int y) {
        const int grey = dice[64 * y + x] % 60 < x - 2 ? 255 : 0;
        return Rgba{grey, grey, grey, 255};
    });
    EXPECT_EQ(largest_difference(picture.pixels, through_mesa(picture, Format::Etc2)), 0);
}

TEST(EtcColour, LuminanceWeightsLowerTheWeightedError) {
    const Picture picture = made_opaque(patchwork(128, 128));
    const auto weighted_error = [&](Weights weights) {
        const Bytes decoded = through_mesa(picture, Format::Etc2, {.weights = weights});
        double sum = 0;
        for (std::size_t i = 0; i < decoded.size(); ++i) {
            const int miss = decoded[i] - picture.pixels[i];
            sum += std::array{0.299, 0.587, 0.114, 0.0}[i % 4] * miss * miss;
        }
        return sum;
    };
    EXPECT_LT(weighted_error(Weights::Luminance), 0.85 * weighted_error(Weights::Uniform));
}

TEST(Eac, TheEndsOfTheScaleAreExact) {
    for (const Picture& picture : {patchwork(128, 128), artwork(128, 128), noise(128, 128)}) {
        for (const Quality quality : all_qualities) {
            const Bytes alpha = through_mesa(picture, Format::Etc2a, {quality});
            const Deep red = as_deep(mesa_decode(blocks_of(picture, Format::EacR, {quality}), Format::EacR, 128, 128));
            for (std::size_t i = 0; i < alpha.size(); i += 4) {
                ASSERT_TRUE(picture.pixels[i + 3] % 255 != 0 || alpha[i + 3] == picture.pixels[i + 3]);
                ASSERT_TRUE(picture.pixels[i] % 255 != 0 || red[i] == 257 * picture.pixels[i]);
            }
        }
    }
}

TEST(Eac, SolidAlphaIsExact) {
    const Picture picture = paint(4 * 256, 4, [](int x, int) { return Rgba{0, 0, 0, x / 4}; });
    EXPECT_TRUE(through_mesa(picture, Format::Etc2a, {Quality::Fast}) == picture.pixels);
}

TEST(Eac, AGentleRampKeepsElevenBits) {
    constexpr int width = 8192;
    Deep ramp;
    for (int i = 0; i < 4 * width; ++i) {
        const auto value = static_cast<std::uint16_t>(i % width * 8);
        ramp.insert(ramp.end(), {value, static_cast<std::uint16_t>(65535 - value), 0, 65535});
    }
    const Deep decoded = as_deep(mesa_decode(encoded_deep(ramp, width, 4, Format::EacRg, {}), Format::EacRg, width, 4));
    int largest = 0;
    for (std::size_t i = 0; i < ramp.size(); ++i) largest = std::max(largest, std::abs(ramp[i] - decoded[i]));
    // One step of 11 bits is 32.
    EXPECT_LE(largest, 48);
}

} // namespace
} // namespace smelt::test
