#include "texture/codec/decode.hpp"

#include "pictures.hpp"
#include "support/mesa.hpp"

#include <gtest/gtest.h>

namespace smelt::test {
namespace {

using texture::Format;

/// Only BC7 specifies its rounding.
void expect_agreement_with_mesa(ByteView blocks, Format format, int width, int height) {
    const Bytes ours = texture::decode(blocks, format, width, height);
    EXPECT_LE(largest_difference(ours, mesa_decode(blocks, format, width, height)), format == Format::Bc7 ? 0 : 2);
}

class Decode : public testing::TestWithParam<Format> {};

INSTANTIATE_TEST_SUITE_P(Formats, Decode, testing::ValuesIn(block_formats), testing::PrintToStringParamName());

TEST_P(Decode, AgreesWithMesaOnRandomBlocks) {
    expect_agreement_with_mesa(random_bytes(texture::encoded_size(GetParam(), 127, 126)), GetParam(), 127, 126);
}

TEST_P(Decode, AgreesWithMesaOnWhatWeEncode) {
    const Picture picture = patchwork(125, 99);
    for (const texture::Quality quality : qualities) {
        expect_agreement_with_mesa(encoded(picture, GetParam(), {quality}), GetParam(), picture.width, picture.height);
    }
}

TEST(DecodeBc7, AgreesWithMesaOnEveryModeAndPartition) {
    constexpr int side = 256;
    Bytes blocks = random_bytes(texture::encoded_size(Format::Bc7, side, side));
    for (std::size_t block = 0; block < blocks.size() / 16; ++block) {
        // The six bits after the mode's hold the partition, or the rotation and the selector.
        const std::size_t mode = block % 8;
        const std::size_t head = (block / 8 % 64 << 1 | 1) << mode;
        blocks[16 * block] = (blocks[16 * block] & 0xff << (mode + 7)) | head;
        blocks[16 * block + 1] = (blocks[16 * block + 1] & 0xff80 << mode >> 8) | head >> 8;
    }
    expect_agreement_with_mesa(blocks, Format::Bc7, side, side);
}

TEST(DecodeBc7, ReservedModeIsTransparentBlack) {
    Bytes block(16, 0xff);
    block[0] = 0;
    EXPECT_EQ(texture::decode(block, Format::Bc7, 4, 4), Bytes(64, 0));
}

} // namespace
} // namespace smelt::test
