#include "base/byte_io.hpp"
#include "pictures.hpp"

#include <gmock/gmock.h>

namespace smelt::test {
namespace {

enum : std::uint8_t { Indexed = 1, TrueColor = 2, Grey = 3, Runs = 8, RightToLeft = 0x10, TopDown = 0x20 };

struct TgaSpec {
    std::array<std::uint16_t, 2> size;
    std::uint8_t type = TrueColor;
    std::uint8_t bits = 24;
    std::uint8_t descriptor = TopDown;
    /// Of 32-bit entries.
    Bytes palette;
    std::uint16_t first_index = 0;
};

Bytes write_tga(const TgaSpec& spec, const Bytes& pixels) {
    const std::string_view id = "a name";
    Bytes file{static_cast<std::uint8_t>(id.size()), !spec.palette.empty(), spec.type};
    append_value(file, spec.first_index);
    append_value(file, static_cast<std::uint16_t>(spec.palette.size() / 4));
    append(file, Bytes{32, 0, 0, 0, 0});
    append_value(file, spec.size);
    append(file, Bytes{spec.bits, spec.descriptor});
    for (const ByteView part : {as_bytes(id), ByteView(spec.palette), ByteView(pixels)}) append(file, part);
    return file;
}

Bytes with_extension_area(Bytes file, std::uint8_t attributes_type) {
    const auto offset = static_cast<std::uint32_t>(file.size());
    append_value(file, std::uint16_t{495});
    file.resize(offset + 494);
    file.push_back(attributes_type);
    append_value(file, std::array{offset, 0u});
    append_value(file, std::to_array("TRUEVISION-XFILE."));
    return file;
}

TEST(Tga, ReadsEveryDepth) {
    EXPECT_EQ(pixels_in(write_tga({{1, 1}, TrueColor, 24}, {3, 2, 1})), (Pixels{{1, 2, 3, 255}}));
    EXPECT_EQ(pixels_in(write_tga({{1, 1}, TrueColor, 32, 8}, {3, 2, 1, 4})), (Pixels{{1, 2, 3, 4}}));
    EXPECT_EQ(pixels_in(write_tga({{1, 1}, TrueColor, 15}, {0x00, 0x7e})), (Pixels{{255, 132, 0, 255}}));
    EXPECT_EQ(pixels_in(write_tga({{1, 1}, Grey, 8}, {7})), (Pixels{{7, 7, 7, 255}}));
    EXPECT_EQ(pixels_in(write_tga({{1, 1}, Grey, 16, 8}, {7, 9})), (Pixels{{7, 7, 7, 9}}));
}

TEST(Tga, TheSixteenthBitIsAlphaOnlyIfDeclaredAndUsed) {
    const auto last_alpha = [](std::uint8_t alpha_bits, std::uint8_t first_high_byte) {
        return pixels_in(write_tga({{2, 1}, TrueColor, 16, alpha_bits}, {0, first_high_byte, 0, 0}))[1][3];
    };
    EXPECT_EQ(last_alpha(1, 0x80), 0);
    EXPECT_EQ(last_alpha(0, 0x80), 255);
    EXPECT_EQ(last_alpha(1, 0), 255);
}

TEST(Tga, AnUndeclaredFourthByteIsAlphaUnlessItIsBlank) {
    EXPECT_EQ(pixels_in(write_tga({{1, 1}, TrueColor, 32, 0}, {3, 2, 1, 0})), (Pixels{{1, 2, 3, 255}}));
    EXPECT_EQ(pixels_in(write_tga({{1, 1}, TrueColor, 32, 0}, {3, 2, 1, 4})), (Pixels{{1, 2, 3, 4}}));
    EXPECT_EQ(pixels_in(write_tga({{1, 1}, TrueColor, 32, 8}, {3, 2, 1, 0})), (Pixels{{1, 2, 3, 0}}));
}

TEST(Tga, TheExtensionAreaSaysWhatAlphaMeans) {
    const Bytes file = write_tga({{1, 1}, TrueColor, 32, 8}, {0, 20, 51, 51});
    EXPECT_EQ(pixels_in(with_extension_area(file, 0)), (Pixels{{51, 20, 0, 255}}));
    EXPECT_EQ(pixels_in(with_extension_area(file, 3)), (Pixels{{51, 20, 0, 51}}));
    EXPECT_EQ(pixels_in(with_extension_area(file, 4)), (Pixels{{255, 100, 0, 51}}));
}

TEST(Tga, AllFourOriginsAreHonoured) {
    const auto reds = [](std::uint8_t origin) { return reds_in(write_tga({{2, 2}, Grey, 8, origin}, {1, 2, 3, 4})); };
    EXPECT_EQ(reds(TopDown), (Bytes{1, 2, 3, 4}));
    EXPECT_EQ(reds(0), (Bytes{3, 4, 1, 2}));
    EXPECT_EQ(reds(TopDown | RightToLeft), (Bytes{2, 1, 4, 3}));
    EXPECT_EQ(reds(RightToLeft), (Bytes{4, 3, 2, 1}));
}

TEST(Tga, PacketsMayCrossRows) {
    EXPECT_EQ(reds_in(write_tga({{2, 3}, TrueColor | Runs}, {0x82, 0, 0, 7, 0x01, 0, 0, 8, 0, 0, 9, 0xff, 0, 0, 5})),
              (Bytes{7, 7, 7, 8, 9, 5}));
}

TEST(Tga, APaletteStartsAtItsFirstIndexAndKeepsAlpha) {
    TgaSpec spec{{2, 1}, Indexed, 8, 8, {3, 2, 1, 4, 7, 6, 5, 8}, 10};
    const Pixels expected{{5, 6, 7, 8}, {1, 2, 3, 4}};
    EXPECT_EQ(pixels_in(write_tga(spec, {11, 10})), expected);
    spec.bits = 16;
    spec.first_index = 0x100;
    EXPECT_EQ(pixels_in(write_tga(spec, {1, 1, 0, 1})), expected);
}

TEST(Tga, AnUnusedPaletteIsSkipped) {
    EXPECT_EQ(pixels_in(write_tga({.size = {1, 1}, .palette = {9, 9, 9, 9}}, {3, 2, 1})), (Pixels{{1, 2, 3, 255}}));
}

TEST(Tga, HugeHeadersAreRefused) {
    EXPECT_THAT(error_reading(write_tga({{16385, 1}}, {})), testing::HasSubstr("over the limit"));
    EXPECT_THAT(error_reading(write_tga({{16384, 16384}}, {1, 2, 3})), testing::HasSubstr("truncated"));
}

TEST(Tga, EveryTruncationIsRefused) {
    for (const Bytes& file : {write_tga({{3, 2}}, random_bytes(18)),
                              write_tga({{3, 2}, Indexed | Runs, 8, 0, random_bytes(8)}, {0x83, 1, 0x01, 0, 1})}) {
        expect_header_and_truncations_right(file);
        expect_survives_damage(file);
    }
}

} // namespace
} // namespace smelt::test
