#include "base/byte_io.hpp"
#include "pictures.hpp"

#include <gmock/gmock.h>

namespace smelt::test {
namespace {

using testing::HasSubstr;

enum : std::uint32_t { Plain = 0, Runs8 = 1, Runs4 = 2, Masks = 3, EmbeddedJpeg = 4 };

struct BmpSpec {
    Extent extent;
    std::uint16_t bits = 24;
    std::uint32_t compression = Plain;
    std::vector<std::uint32_t> masks;
    std::uint32_t header_size = 40;
};

/// In a file with a palette, entry `i` has red `i`.
Bytes write_bmp(const BmpSpec& spec, const Bytes& pixels) {
    const bool core = spec.header_size == 12;
    Bytes info;
    append_value(info, spec.header_size);
    for (const int side : {spec.extent.width, spec.extent.height}) {
        core ? append_value(info, static_cast<std::uint16_t>(side)) : append_value(info, side);
    }
    append_value(info, std::array<std::uint16_t, 2>{1, spec.bits});
    if (!core)
        append_value(info, std::array<std::uint32_t, 6>{spec.compression, static_cast<std::uint32_t>(pixels.size())});
    for (const std::uint32_t mask : spec.masks) append_value(info, mask);
    info.resize(std::max<std::size_t>(info.size(), spec.header_size));
    for (std::uint8_t i = 0; spec.bits <= 8 && i < std::min(1 << spec.bits, 16); ++i) {
        append(info, core ? Bytes{0, 0, i} : Bytes{0, 0, i, 0});
    }

    const auto offset = static_cast<std::uint32_t>(14 + info.size());
    Bytes file = to_bytes("BM");
    append_value(file, std::array{offset + static_cast<std::uint32_t>(pixels.size()), 0u, offset});
    append(file, info);
    append(file, pixels);
    return file;
}

TEST(Bmp, RowsArePaddedAndGoUpUnlessTheHeightIsNegative) {
    const Bytes rows{3, 2, 1, 0, 6, 5, 4, 0};
    for (const std::uint32_t size : {12, 40, 52, 56, 108, 124}) {
        EXPECT_EQ(pixels_in(write_bmp({.extent = {1, 2}, .header_size = size}, rows)),
                  (Pixels{{4, 5, 6, 255}, {1, 2, 3, 255}}));
    }
    EXPECT_EQ(reds_in(write_bmp({{1, -2}}, rows)), (Bytes{1, 4}));
}

TEST(Bmp, ReadsPalettesOfEveryWidth) {
    for (const std::uint32_t size : {12, 40, 124}) {
        EXPECT_EQ(reds_in(write_bmp({{3, 1}, 1, Plain, {}, size}, {0b1010'0000, 0, 0, 0})), (Bytes{1, 0, 1}));
        EXPECT_EQ(reds_in(write_bmp({{3, 1}, 4, Plain, {}, size}, {0xf2, 0x30, 0, 0})), (Bytes{15, 2, 3}));
        EXPECT_EQ(reds_in(write_bmp({{3, 1}, 8, Plain, {}, size}, {15, 2, 200, 0})), (Bytes{15, 2, 0}));
    }
}

TEST(Bmp, ChannelsFollowTheirMasks) {
    EXPECT_EQ(pixels_in(write_bmp({{1, 1}, 16}, {0x00, 0x7e, 0, 0})), (Pixels{{255, 132, 0, 255}}));
    EXPECT_EQ(pixels_in(write_bmp({{1, 1}, 16, Masks, {0xf800, 0x7e0, 0x1f}}, {0x1f, 0x04, 0, 0})),
              (Pixels{{0, 130, 255, 255}}));
    for (const std::uint32_t size : {56, 108, 124}) {
        EXPECT_EQ(pixels_in(write_bmp({{1, 1}, 32, Masks, {0xff000000, 0xff0000, 0xff00, 0xff}, size}, {4, 3, 2, 1})),
                  (Pixels{{1, 2, 3, 4}}));
    }
}

TEST(Bmp, AFourthByteIsAlphaUnlessItIsBlank) {
    EXPECT_EQ(pixels_in(write_bmp({{1, 1}, 32}, {3, 2, 1, 0})), (Pixels{{1, 2, 3, 255}}));
    EXPECT_EQ(pixels_in(write_bmp({{2, 1}, 32}, {3, 2, 1, 0, 3, 2, 1, 9})), (Pixels{{1, 2, 3, 0}, {1, 2, 3, 9}}));
}

TEST(Bmp, ExpandsRunsLiteralsAndSkips) {
    EXPECT_EQ(reds_in(write_bmp({{4, 3}, 8, Runs8}, {1, 7, 0, 3, 1, 2, 3, 0, 0, 0, 0, 2, 1, 1, 2, 9, 0, 1})),
              (Bytes{0, 9, 9, 0, 0, 0, 0, 0, 7, 1, 2, 3}));
    EXPECT_EQ(reds_in(write_bmp({{8, 1}, 4, Runs4}, {3, 0x12, 0, 5, 0x34, 0x56, 0x70, 0, 0, 1})),
              (Bytes{1, 2, 1, 3, 4, 5, 6, 7}));
}

TEST(Bmp, ARunStopsAtTheEndOfItsRow) {
    EXPECT_EQ(reds_in(write_bmp({{2, 2}, 8, Runs8}, {200, 7, 0, 1})), (Bytes{0, 0, 7, 7}));
}

TEST(Bmp, UnreadableFilesSayWhy) {
    EXPECT_THAT(error_reading(write_bmp({{1, -16385}}, {})), HasSubstr("over the limit"));
    EXPECT_THAT(error_reading(write_bmp({{-1, 1}}, {})), HasSubstr("no pixels"));
    EXPECT_THAT(error_reading(write_bmp({{16384, 16384}}, {1, 2, 3})), HasSubstr("truncated"));
    EXPECT_THAT(error_reading(write_bmp({{1, 1}, 24, EmbeddedJpeg}, {})), HasSubstr("compression 4"));
}

TEST(Bmp, EveryTruncationIsRefused) {
    for (const Bytes& file : {write_bmp({{3, 2}}, random_bytes(24)),
                              write_bmp({{2, 1}, 16, Masks, {0xf00, 0xf0, 0xf, 0xf000}, 56}, random_bytes(4)),
                              write_bmp({{2, 2}, 4, Runs4}, {2, 0x12, 0, 0, 2, 0x34, 0, 0, 0, 1})}) {
        expect_header_and_truncations_right(file);
        expect_survives_damage(file);
    }
}

} // namespace
} // namespace smelt::test
