#include "base/parallel.hpp"
#include "pictures.hpp"
#include "support/mesa.hpp"
#include "support/psnr.hpp"
#include "texture/codec/decode.hpp"

#include <gtest/gtest.h>

namespace smelt::test {
namespace {

using texture::Format;
using texture::Quality;

std::vector<Format> astc_formats() {
    std::vector<Format> formats;
    for (const texture::FormatInfo& format : texture::all_formats()) {
        if (format.family == texture::Family::Astc) formats.push_back(format.format);
    }
    return formats;
}

Bytes through_mesa(const Picture& picture, Format format, const texture::EncodeOptions& options = {}) {
    return mesa_decode(encoded(picture, format, options), format, picture.width, picture.height);
}

class Astc : public testing::TestWithParam<Format> {};

INSTANTIATE_TEST_SUITE_P(Formats, Astc, testing::ValuesIn(astc_formats()), testing::PrintToStringParamName());

TEST_P(Astc, DecodesAsMesaDoes) {
    const Bytes blocks = encoded(patchwork(41, 31), GetParam());
    EXPECT_LE(largest_difference(texture::decode(blocks, GetParam(), 41, 31), mesa_decode(blocks, GetParam(), 41, 31)),
              1);
}

TEST_P(Astc, RandomBytesDecode) {
    const Bytes blocks = random_bytes(texture::encoded_size(GetParam(), 400, 400));
    EXPECT_EQ(texture::decode(blocks, GetParam(), 400, 400).size(), 4 * 400 * 400);
}

TEST_P(Astc, AnOpaqueImageStaysOpaque) {
    for (const Picture& picture : {made_opaque(patchwork(48, 48)), made_opaque(artwork(48, 48))}) {
        const Picture decoded{48, 48, through_mesa(picture, GetParam())};
        EXPECT_TRUE(decoded.pixels == made_opaque(decoded).pixels);
    }
}

TEST_P(Astc, EverySmallSizeKeepsARampInPlace) {
    for (const int height : {1, 2, 7, 13}) {
        for (const int width : {1, 3, 5, 13}) {
            const Picture picture = paint(width, height, [](int x, int y) {
                const int grey = 6 * x + 12 * y;
                return Rgba{grey, grey, grey, 255};
            });
            EXPECT_GE(test::psnr(picture.pixels, round_trip(picture, GetParam()), 3), 29) << width << 'x' << height;
        }
    }
}

TEST(AstcEncode, ThreadCountDoesNotChangeTheBytes) {
    const Picture picture = artwork(203, 250);
    ThreadLimit limit(1);
    const Bytes alone = encoded(picture, Format::Astc6x5, {Quality::Fast});
    limit.set(4);
    EXPECT_TRUE(encoded(picture, Format::Astc6x5, {Quality::Fast}) == alone);
    EXPECT_GE(test::psnr(picture.pixels, mesa_decode(alone, Format::Astc6x5, 203, 250), 4), 33);
}

TEST(AstcEncode, EarlierImagesLeaveNoTrace) {
    const Picture picture = artwork(33, 33);
    const Bytes first = encoded(picture, Format::Astc5x5);
    encoded(noise(20, 20), Format::Astc5x5);
    encoded(picture, Format::Astc5x5, {.weights = texture::Weights::Luminance, .srgb = true});
    EXPECT_TRUE(encoded(picture, Format::Astc5x5) == first);
}

TEST(AstcEncode, EachQualityBeatsTheOneBefore) {
    const Picture picture = artwork(48, 48);
    double before = 37;
    for (const Quality quality : {Quality::Fast, Quality::Normal, Quality::Best}) {
        const double psnr = test::psnr(picture.pixels, through_mesa(picture, Format::Astc4x4, {quality}), 4);
        EXPECT_GT(psnr, before);
        before = psnr;
    }
}

TEST(AstcEncode, LuminanceWeightsFavourGreenOverBlue) {
    const Picture picture = made_opaque(noise(32, 32));
    const Bytes uniform = through_mesa(picture, Format::Astc4x4);
    const Bytes weighted = through_mesa(picture, Format::Astc4x4, {.weights = texture::Weights::Luminance});
    EXPECT_GT(test::psnr(picture.pixels, weighted, 2), test::psnr(picture.pixels, uniform, 2) + 1);
}

} // namespace
} // namespace smelt::test
