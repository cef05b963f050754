#include "texture/read/readers.hpp"
#include "writers.hpp"

#include <gmock/gmock.h>
#include <png.h>
#include <zlib.h>

namespace smelt::test {
namespace {

using namespace texture;
using testing::HasSubstr;

Bytes random_png(const PngSpec& spec) {
    return write_png(spec, random_bytes(spec.extent.area() * 8));
}

/// Changes a byte of the first chunk called `name`, leaving its checksum right.
void patch_chunk(Bytes& file, std::string_view name, std::size_t offset, std::uint8_t value) {
    std::uint8_t* chunk = &file[as_text(file).find(name)];
    const std::size_t checked = 4 + png_get_uint_32(chunk - 4);
    chunk[4 + offset] = value;
    png_save_uint_32(chunk + checked, crc32(0, chunk, checked));
}

void expect_both_paths_agree(const Bytes& file) {
    const auto quick = read_plain_png(file);
    ASSERT_TRUE(quick);
    const SourceImage reference = read_any_png(file);
    EXPECT_EQ(quick->bits, reference.bits);
    EXPECT_EQ(values_of(quick->image.view()), values_of(reference.image.view()));
}

TEST(Png, TheQuickPathAgreesWithLibpngOnEveryFilterAndLayout) {
    for (const int type : {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA}) {
        for (const int filters :
             {PNG_FILTER_NONE, PNG_FILTER_SUB, PNG_FILTER_UP, PNG_FILTER_AVG, PNG_FILTER_PAETH, PNG_ALL_FILTERS}) {
            for (const Extent extent : {Extent{1, 1}, {1, 9}, {2, 3}, {37, 11}}) {
                SCOPED_TRACE(testing::Message() << type << ' ' << filters << ' ' << extent.width);
                for (const int bits : {8, 16})
                    expect_both_paths_agree(random_png({extent, type, bits, false, filters}));
            }
        }
    }
}

TEST(Png, TheQuickPathBreaksPaethsTiesAsLibpngDoes) {
    Bytes rows = random_bytes(4 * 64 * 64);
    for (auto& byte : rows) byte %= 7;
    expect_both_paths_agree(write_png({.extent = {64, 64}, .filters = PNG_FILTER_PAETH}, rows));
}

TEST(Png, KeepsAllSixteenBits) {
    const auto source = read_image(write_png({{2, 1}, PNG_COLOR_TYPE_GRAY, 16}, Bytes{0x12, 0x34, 0xff, 0xfe}));
    ASSERT_EQ(source.image.depth(), Depth::U16);
    EXPECT_THAT(std::vector(source.image.view().row<std::uint16_t>(0), source.image.view().row<std::uint16_t>(1)),
                testing::ElementsAre(0x1234, 0x1234, 0x1234, 0xffff, 0xfffe, 0xfffe, 0xfffe, 0xffff));
}

TEST(Png, GreyOfFewBitsReachesWhite) {
    for (const int bits : {1, 2, 4}) {
        const Bytes row{static_cast<std::uint8_t>(0xff >> bits)};
        EXPECT_EQ(pixels_in(write_png({{2, 1}, PNG_COLOR_TYPE_GRAY, bits}, row)),
                  (Pixels{{0, 0, 0, 255}, {255, 255, 255, 255}}));
    }
}

TEST(Png, InterlacingChangesNothing) {
    for (const int bits : {8, 16}) {
        EXPECT_EQ(pixels_in(random_png({{13, 9}, PNG_COLOR_TYPE_RGB, bits, true})),
                  pixels_in(random_png({{13, 9}, PNG_COLOR_TYPE_RGB, bits, false})));
    }
}

TEST(Png, KeepsAPalettesTransparency) {
    PngSpec spec{.extent = {2, 1}, .color_type = PNG_COLOR_TYPE_PALETTE, .chunks = {{"tRNS", {70}}}};
    spec.palette = {1, 2, 3, 4, 5, 6};
    const Pixels expected{{1, 2, 3, 70}, {4, 5, 6, 255}};
    EXPECT_EQ(pixels_in(write_png(spec, Bytes{0, 1})), expected);
    expect_both_paths_agree(write_png(spec, Bytes{0, 1}));
    spec.bits = 1;
    EXPECT_EQ(pixels_in(write_png(spec, Bytes{0b0100'0000})), expected);
}

TEST(Png, KeepsAColourKey) {
    const PngSpec spec{.extent = {2, 1}, .color_type = PNG_COLOR_TYPE_RGB, .chunks = {{"tRNS", {0, 1, 0, 2, 0, 3}}}};
    EXPECT_EQ(pixels_in(write_png(spec, Bytes{1, 2, 3, 1, 2, 4})), (Pixels{{1, 2, 3, 0}, {1, 2, 4, 255}}));
}

TEST(Png, GammaAndProfilesShiftNothing) {
    for (const bool interlaced : {false, true}) {
        PngSpec spec{{5, 5}, PNG_COLOR_TYPE_RGB, 16, interlaced};
        const auto plain = values_of(read_image(random_png(spec)).image.view());
        spec.chunks = {{"gAMA", {0, 1, 0x86, 0xa0}}, {"iCCP", to_bytes("not even a profile")}};
        EXPECT_EQ(values_of(read_image(random_png(spec)).image.view()), plain);
    }
}

TEST(Png, AWrongChecksumFailsOnlyWhereThePixelsDependOnIt) {
    const auto error_with_damaged = [](std::string_view name) {
        Bytes file = random_png({.extent = {4, 4},
                                 .color_type = PNG_COLOR_TYPE_GRAY,
                                 .chunks = {{"tRNS", {0, 9}}, {"tEXt", {'a', 0, 'b'}}}});
        std::uint8_t* chunk = &file[as_text(file).find(name)];
        chunk[4 + png_get_uint_32(chunk - 4)] ^= 1;
        return error_reading(file);
    };
    EXPECT_THAT(error_with_damaged("IDAT"), HasSubstr("IDAT: CRC error"));
    EXPECT_THAT(error_with_damaged("tRNS"), HasSubstr("tRNS: CRC error"));
    EXPECT_EQ(error_with_damaged("tEXt"), "");
}

TEST(Png, TheQuickPathTakesNoDamagedFile) {
    const Bytes file = write_png(noise({6, 6}));
    for (std::size_t at = 0; at < file.size(); ++at) {
        Bytes damaged = file;
        damaged[at] ^= 0x10;
        error_of([&] { EXPECT_FALSE(read_plain_png(damaged)) << at; });
    }
}

TEST(Png, AHeaderThatPromisesMoreThanTheDataHoldsIsAnError) {
    Bytes file = write_png(noise({4, 4}));
    patch_chunk(file, "IHDR", 6, 0x3f);
    EXPECT_THAT(error_reading(file), HasSubstr("Not enough image data"));
}

TEST(Png, TheSizeLimitIsExact) {
    EXPECT_EQ(error_reading(random_png({{max_side, 1}})), "");
    EXPECT_THAT(error_reading(random_png({{1, max_side + 1}})), HasSubstr("1x16385, over the limit of 16384"));
}

TEST(Png, EveryTruncationIsRefused) {
    expect_header_and_truncations_right(random_png({{7, 6}}));
    expect_header_and_truncations_right(random_png({{5, 4}, PNG_COLOR_TYPE_RGB, 16, true}));
    expect_survives_damage(random_png({{7, 6}}));
}

TEST(Images, FilesOfOtherKindsAreToldApart) {
    EXPECT_THAT(error_reading({}), HasSubstr("empty"));
    EXPECT_THAT(error_reading(as_bytes("BMW owners' club newsletter")), HasSubstr("isn't a PNG, JPEG"));
    EXPECT_THAT(error_reading(as_bytes("version https://git-lfs.github.com/spec/v1\n")), HasSubstr("git lfs pull"));
    EXPECT_FALSE(image_container(Bytes(100)));
}

TEST(Images, PeekingSwallowsAFailedRead) {
    EXPECT_FALSE(peek_image([](std::uint64_t, std::size_t) -> Bytes { throw Error("unreadable"); }));
}

} // namespace
} // namespace smelt::test
