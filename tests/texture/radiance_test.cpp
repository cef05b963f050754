#include "base/byte_io.hpp"
#include "pictures.hpp"
#include "support/seeds.hpp"

#include <gmock/gmock.h>

namespace smelt::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// With this exponent a channel's value is its byte.
constexpr std::uint8_t whole = 136;

Bytes write_radiance(const std::string& size, const Bytes& scanlines,
                     const std::string& header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n") {
    Bytes file = to_bytes(header + size + '\n');
    append(file, scanlines);
    return file;
}

std::vector<float> float_reds_in(ByteView file) {
    keep_seed("hdr", file);
    const std::vector<float> values = values_of(texture::read_image(file).image.view());
    std::vector<float> reds;
    for (std::size_t i = 0; i < values.size(); i += 4) reds.push_back(values[i]);
    return reds;
}

Bytes channel_runs() {
    return write_radiance("-Y 1 +X 8", {2, 2, 0, 8, 2, 1, 2, 134, 9, 136, 0, 136, 0, 136, whole});
}

TEST(Radiance, FlatPixelsAreLinearLight) {
    const auto source = texture::read_image(write_radiance("-Y 1 +X 3", {128, 64, 0, 129, 128, 0, 1, 140, 9, 9, 9, 0}));
    EXPECT_THAT(values_of(source.image.view()), ElementsAre(1, 0.5f, 0, 1, 2048, 0, 16, 1, 0, 0, 0, 1));
    EXPECT_TRUE(source.linear_light);
}

TEST(Radiance, ExpandsRunsOfChannels) {
    EXPECT_THAT(float_reds_in(channel_runs()), ElementsAre(1, 2, 9, 9, 9, 9, 9, 9));
}

TEST(Radiance, ExpandsRunsOfPixels) {
    std::vector<float> expected(1 + 2 + 256, 200);
    expected.insert(expected.end(), 2, 130);
    const Bytes scanline{200, 0, 0, whole, 1, 1, 1, 2, 1, 1, 1, 1, 130, 0, 0, whole, 1, 1, 1, 1};
    EXPECT_EQ(float_reds_in(write_radiance("-Y 1 +X 261", scanline)), expected);
}

TEST(Radiance, EveryOrientationGivesTheSamePicture) {
    for (const auto& [size, order] : std::vector<std::pair<std::string, Bytes>>{{"-Y 2 +X 3", {1, 2, 3, 4, 5, 6}},
                                                                                {"-Y 2 -X 3", {3, 2, 1, 6, 5, 4}},
                                                                                {"+Y 2 +X 3", {4, 5, 6, 1, 2, 3}},
                                                                                {"+Y 2 -X 3", {6, 5, 4, 3, 2, 1}},
                                                                                {"+X 3 -Y 2", {1, 4, 2, 5, 3, 6}},
                                                                                {"+X 3 +Y 2", {4, 1, 5, 2, 6, 3}},
                                                                                {"-X 3 -Y 2", {3, 6, 2, 5, 1, 4}},
                                                                                {"-X 3 +Y 2", {6, 3, 5, 2, 4, 1}}}) {
        Bytes scanlines;
        for (const std::uint8_t red : order) append(scanlines, Bytes{red, 0, 0, whole});
        EXPECT_THAT(float_reds_in(write_radiance(size, scanlines)), ElementsAre(1, 2, 3, 4, 5, 6)) << size;
    }
}

TEST(Radiance, TheHeaderMayHaveCrlfCommentsAndNoFormat) {
    for (const char* header : {"#?RGBE\r\n# by hand\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n", "#?AUTOPANO\nEXPOSURE=2\n\n"}) {
        EXPECT_THAT(float_reds_in(write_radiance("-Y 1 +X 1\r", {'\n', 0, 0, whole}, header)), ElementsAre(10));
    }
}

TEST(Radiance, UnreadableFilesSayWhy) {
    EXPECT_THAT(error_reading(write_radiance("-Y 1 +X 1", Bytes(4), "#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n")),
                HasSubstr("RGBE"));
    EXPECT_THAT(error_reading(write_radiance("-Y 1 +Y 1", Bytes(4))), HasSubstr("size is damaged"));
    EXPECT_THAT(error_reading(write_radiance("-Y 1 +X 16385", Bytes(4))), HasSubstr("over the limit"));
    EXPECT_THAT(error_reading(write_radiance("-Y 16384 +X 16384", Bytes(4))), HasSubstr("truncated"));
    EXPECT_THAT(error_reading(write_radiance("-Y 1 +X 8", {2, 2, 0, 9})), HasSubstr("wrong length"));
    EXPECT_THAT(error_reading(write_radiance("-Y 1 +X 8", {2, 2, 0, 8, 137, 0})), HasSubstr("doesn't fit"));
    EXPECT_THAT(error_reading(write_radiance("-Y 1 +X 2", {1, 1, 1, 2})), HasSubstr("doesn't fit"));
}

TEST(Radiance, EveryTruncationIsRefused) {
    for (const Bytes& file : {channel_runs(), write_radiance("+Y 2 +X 2", random_bytes(16))}) {
        expect_header_and_truncations_right(file);
        expect_survives_damage(file);
    }
}

} // namespace
} // namespace smelt::test
