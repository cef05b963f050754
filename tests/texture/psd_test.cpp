#include "base/byte_io.hpp"
#include "pictures.hpp"

#include <gmock/gmock.h>

namespace smelt::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

enum Mode { Bitmap = 0, Grey = 1, Indexed = 2, Rgb = 3, Cmyk = 4, Duotone = 8, Lab = 9 };

struct PsdSpec {
    Extent extent{1, 1};
    Mode mode = Rgb;
    int bits = 8;
    /// Says that the first extra channel is the layers' transparency.
    bool transparent = false;
    int compression = 0;
    bool large = false;
    std::vector<std::pair<int, Bytes>> resources;
    Bytes palette;
};

void put(Bytes& out, std::uint64_t number, int size) {
    while (size-- > 0) out.push_back(number >> 8 * size);
}

void put_section(Bytes& out, const Bytes& section, int count_size = 4) {
    put(out, section.size(), count_size);
    append(out, section);
}

Bytes layers_and_masks(const PsdSpec& spec) {
    const int count_size = spec.large ? 8 : 4;
    Bytes out;
    put_section(out, spec.bits > 8 ? Bytes{} : spec.transparent ? Bytes{0xff, 0xff} : Bytes{0, 1}, count_size);
    put_section(out, {});
    if (spec.bits > 8 && spec.transparent) {
        append(out, as_bytes(spec.bits == 16 ? "8BIMMt16" : "8BIMMt32"));
        put_section(out, {}, count_size);
    }
    return out;
}

/// `rows` are as the file has them: every row of one channel, then of the next.
Bytes write_psd(const PsdSpec& spec, const std::vector<Bytes>& rows) {
    Bytes file = to_bytes("8BPS");
    put(file, spec.large ? 2 : 1, 2);
    put(file, rows.size() / spec.extent.height, 8);
    put(file, spec.extent.height, 4);
    put(file, spec.extent.width, 4);
    put(file, spec.bits, 2);
    put(file, spec.mode, 2);
    put_section(file, spec.palette);

    Bytes resources;
    for (const auto& [id, data] : spec.resources) {
        append(resources, as_bytes("8BIM"));
        put(resources, id, 2);
        append(resources, Bytes{2, 'a', 'b', 0});
        put_section(resources, data);
        resources.resize(resources.size() + data.size() % 2);
    }
    put_section(file, resources);
    put_section(file, layers_and_masks(spec), spec.large ? 8 : 4);

    put(file, spec.compression, 2);
    for (const Bytes& row : rows) put(file, row.size(), spec.compression != 1 ? 0 : spec.large ? 4 : 2);
    for (const Bytes& row : rows) append(file, row);
    return file;
}

Bytes big_endian(float value) {
    Bytes bytes;
    put(bytes, std::bit_cast<std::uint32_t>(value), 4);
    return bytes;
}

TEST(Psd, ReadsEachColourMode) {
    EXPECT_EQ(pixels_in(write_psd({{1, 2}}, {{1}, {2}, {3}, {4}, {5}, {6}})), (Pixels{{1, 3, 5, 255}, {2, 4, 6, 255}}));
    EXPECT_EQ(pixels_in(write_psd({.mode = Grey}, {{9}})), (Pixels{{9, 9, 9, 255}}));
    EXPECT_EQ(pixels_in(write_psd({.mode = Duotone}, {{9}})), (Pixels{{9, 9, 9, 255}}));
    EXPECT_EQ(pixels_in(write_psd({.mode = Cmyk}, {{255}, {100}, {0}, {51}})), (Pixels{{51, 20, 0, 255}}));
    EXPECT_EQ(reds_in(write_psd({{3, 1}, Bitmap, 1}, {{0b1010'0000}})), (Bytes{0, 255, 0}));
}

TEST(Psd, APaletteMayHaveATransparentIndex) {
    const Bytes palette = random_bytes(768);
    const Bytes file =
        write_psd({.extent = {2, 1}, .mode = Indexed, .resources = {{1047, {0, 7}}}, .palette = palette}, {{3, 7}});
    EXPECT_EQ(pixels_in(file),
              (Pixels{{palette[3], palette[259], palette[515], 255}, {palette[7], palette[263], palette[519], 0}}));
}

TEST(Psd, KeepsSixteenBitsAndFloats) {
    auto deep = texture::read_image(write_psd({.mode = Grey, .bits = 16}, {{0x12, 0x34}}));
    EXPECT_EQ(deep.image.row<std::uint16_t>(0)[1], 0x1234);
    EXPECT_FALSE(deep.linear_light);

    const auto hdr = texture::read_image(write_psd({.bits = 32}, {big_endian(0.1f), big_endian(2), big_endian(900)}));
    EXPECT_THAT(values_of(hdr.image.view()), ElementsAre(0.1f, 2, 900, 1));
    EXPECT_TRUE(hdr.linear_light);
}

TEST(Psd, ExpandsRunsInPsdAndPsb) {
    for (const bool large : {false, true}) {
        const PsdSpec spec{.extent = {5, 2}, .mode = Grey, .compression = 1, .large = large};
        EXPECT_EQ(reds_in(write_psd(spec, {{0xfe, 7, 0x80, 1, 8, 9}, {0xfc, 1}})),
                  (Bytes{7, 7, 7, 8, 9, 1, 1, 1, 1, 1}));
    }
}

TEST(Psd, TransparencyLosesItsWhiteMatte) {
    for (const bool large : {false, true}) {
        EXPECT_EQ(pixels_in(write_psd({.transparent = true, .large = large}, {{255}, {224}, {204}, {51}})),
                  (Pixels{{255, 100, 0, 51}}));
        const Bytes hdr = write_psd({.mode = Grey, .bits = 32, .transparent = true, .large = large},
                                    {big_endian(2.75f), big_endian(0.25f)});
        EXPECT_THAT(values_of(texture::read_image(hdr).image.view()), ElementsAre(8, 8, 8, 0.25f));
    }
    EXPECT_EQ(pixels_in(write_psd({.mode = Grey, .bits = 16, .transparent = true}, {{0xcc, 0xcc}, {0x33, 0x33}})),
              (Pixels{{0, 0, 0, 51}}));
    EXPECT_EQ(pixels_in(write_psd({.mode = Cmyk, .transparent = true}, {{255}, {204}, {255}, {224}, {51}})),
              (Pixels{{100, 0, 100, 51}}));
}

TEST(Psd, ColourTooDarkForAMatteShowsThatThereIsNone) {
    EXPECT_EQ(reds_in(write_psd({{2, 1}, Grey, 8, true}, {{224, 100}, {51, 51}})), (Bytes{224, 100}));
}

TEST(Psd, ASavedChannelIsAlphaAndLeavesColourAlone) {
    EXPECT_EQ(pixels_in(write_psd({}, {{10}, {20}, {30}, {51}})), (Pixels{{10, 20, 30, 51}}));
    EXPECT_EQ(pixels_in(write_psd({}, {{10}, {20}, {30}, {0}})), (Pixels{{10, 20, 30, 255}})) << "never painted";
}

TEST(Psd, TransparencyBeatsASavedChannelUnlessItIsOpaque) {
    const PsdSpec spec{.mode = Grey, .transparent = true};
    EXPECT_EQ(pixels_in(write_psd(spec, {{204}, {51}, {9}})), (Pixels{{0, 0, 0, 51}}));
    EXPECT_EQ(pixels_in(write_psd(spec, {{204}, {255}, {9}})), (Pixels{{204, 204, 204, 9}}));
}

TEST(Psd, ASpotColourIsNotAlpha) {
    Bytes kinds(4 + 2 * 13);
    kinds[4 + 12] = 2;
    const PsdSpec spec{.mode = Grey, .resources = {{1000, {1, 2, 3}}, {1077, kinds}}};
    EXPECT_EQ(pixels_in(write_psd(spec, {{1}, {2}})), (Pixels{{1, 1, 1, 255}}));
    EXPECT_EQ(pixels_in(write_psd(spec, {{1}, {2}, {3}})), (Pixels{{1, 1, 1, 3}}));
}

TEST(Psd, UnreadableFilesSayWhy) {
    const auto error = [](const PsdSpec& spec, const Bytes& row = {0}) {
        return error_reading(write_psd(spec, {row, row, row}));
    };
    EXPECT_THAT(error({.resources = {{1057, {0, 0, 0, 1, 0}}}}), HasSubstr("Maximize Compatibility"));
    EXPECT_THAT(error({.mode = Lab}), HasSubstr("Lab"));
    EXPECT_THAT(error({.mode = Cmyk}), HasSubstr("header is damaged"));
    EXPECT_THAT(error({.mode = Indexed}), HasSubstr("palette is missing"));
    EXPECT_THAT(error({.compression = 2}), HasSubstr("compression 2"));
    EXPECT_THAT(error({.compression = 1}, {0xfe, 7}), HasSubstr("doesn't fit"));
    EXPECT_THAT(error({.extent = {2, 1}, .compression = 1}, {0, 7}), HasSubstr("too short"));
    EXPECT_THAT(error({{16385, 1}}), HasSubstr("over the limit"));
}

TEST(Psd, EveryTruncationIsRefused) {
    for (const Bytes& file :
         {write_psd({{2, 1}, Grey, 16, true}, {random_bytes(4), random_bytes(4), random_bytes(4)}),
          write_psd({{3, 1}, Grey, 8, true, 1, true, {{1077, Bytes(17)}}}, {{0xfe, 7}, {2, 1, 2, 3}})}) {
        expect_header_and_truncations_right(file);
        expect_survives_damage(file);
    }
}

} // namespace
} // namespace smelt::test
