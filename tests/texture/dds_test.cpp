#include "base/byte_io.hpp"
#include "pictures.hpp"
#include "texture/container/dds_formats.hpp"
#include "texture_files.hpp"

#include <gmock/gmock.h>

namespace smelt::test {
namespace {

using namespace texture;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

/// Offsets in a file.
enum : std::size_t {
    // clang-format off
    Flags = 8, Height = 12, Width = 16, Pitch = 20, VolumeDepth = 24, MipCount = 28, Reserved = 32, PixelFlags = 80,
    Code = 84, Caps = 108, Caps2 = 112, LegacyTexels = 128, Dxgi = 128, Dimension = 132, MiscFlags = 136,
    ArraySize = 140, AlphaWord = 144, Dx10Texels = 148,
    // clang-format on
};

constexpr ContainerOptions legacy{.legacy_header = true};

Layout square(Format format, int side, int levels = 1) {
    return {.format = format, .extent = {side, side}, .levels = levels};
}

/// With as little in its header as a careless writer would put there. `pixel_format` starts at its flags.
Bytes bare_dds(const std::vector<std::uint32_t>& pixel_format, const Bytes& texels, std::uint32_t side = 1) {
    Bytes file = with_words(Bytes(LegacyTexels), 0, {four_cc("DDS "), 124, 0, side, side});
    append(file, texels);
    return with_words(file, PixelFlags, pixel_format);
}

Bytes bare_dx10(std::uint32_t dxgi_format, const Bytes& texels) {
    Bytes rest = with_words(Bytes(Dx10Texels - Dxgi), 0, {dxgi_format, 3});
    append(rest, texels);
    return bare_dds({4, four_cc("DX10")}, rest);
}

Bytes floats(const std::vector<float>& values) {
    Bytes bytes;
    for (const float value : values) append_value(bytes, value);
    return bytes;
}

void expect_reads_as(const Bytes& file, Format format, const std::vector<float>& pixel) {
    EXPECT_EQ(info(read_texture(file).layout.format).name, info(format).name);
    EXPECT_THAT(first_image_values(file), Pointwise(FloatNear(0.002f), pixel)) << info(format).name;
}

TEST(DdsFile, HoldsAllButTheMobileFormats) {
    for (const FormatInfo& format : all_formats()) {
        EXPECT_EQ(can_hold(Container::Dds, format.format),
                  format.family == Family::Plain || format.family == Family::Bc);
    }
}

TEST(DdsFile, EveryFormatAndShapeSurvivesWritingAndReading) {
    for (const FormatInfo& format : all_formats()) {
        if (!can_hold(Container::Dds, format.format) || is_luminance(format.format)) continue;
        for (Layout layout : every_shape(format.format)) {
            SCOPED_TRACE(format.name);
            const Bytes file = random_texture(layout, {});
            EXPECT_EQ(file.size(), Dx10Texels + layout.total_size());
            // Only a transparent texel tells the two kinds of BC1 apart, and a single random one may not be.
            if (format.format == Format::Bc1a && layout.levels == 1) layout.format = read_texture(file).layout.format;
            expect_holds_random_texture(file, layout);
        }
    }
}

TEST(DdsFile, TheLegacyHeaderIsUsedWhereItCanDescribeTheTexture) {
    const std::array without{Format::Bc6h, Format::Bc7, Format::R8, Format::Rg8, Format::Rgb9e5};
    for (const FormatInfo& format : all_formats()) {
        if (!can_hold(Container::Dds, format.format)) continue;
        for (Layout layout : every_shape(format.format)) {
            SCOPED_TRACE(format.name);
            const Bytes file = random_texture(layout, legacy);
            if (layout.layers > 1 || std::ranges::count(without, format.format)) {
                EXPECT_EQ(file, random_texture(layout, {}));
                continue;
            }
            EXPECT_EQ(file.size(), LegacyTexels + layout.total_size());
            layout.colorspace = Colorspace::Linear;
            layout.alpha = AlphaMode::Unknown;
            if (format.format != Format::Bc1) expect_holds_random_texture(file, layout);
        }
    }
}

TEST(DdsFile, LuminanceNeedsTheLegacyHeaderSoItsArraysAreRedAndGreen) {
    for (const auto& [format, stand_in] : {std::pair(Format::L8, Format::R8), {Format::La8, Format::Rg8}}) {
        Layout layout = square(format, 4);
        EXPECT_EQ(random_texture(layout, {}), random_texture(layout, legacy));
        layout.layers = 2;
        EXPECT_EQ(read_texture(random_texture(layout, {})).layout.format, stand_in);
    }
}

TEST(DdsFile, TheHeaderIsAsDirect3dDefinesIt) {
    const Layout layout{Format::Bc7, Colorspace::Srgb, AlphaMode::Premultiplied, {8, 8}, 2, 3, true};
    const Bytes file = random_texture(layout, {});
    for (const auto& [offset, word] : std::vector<std::pair<std::size_t, std::uint32_t>>{{Flags, 0xa1007},
                                                                                         {Pitch, 64},
                                                                                         {MipCount, 2},
                                                                                         {Caps, 0x401008},
                                                                                         {Caps2, 0xfe00},
                                                                                         {Dxgi, 99},
                                                                                         {Dimension, 3},
                                                                                         {MiscFlags, 4},
                                                                                         {ArraySize, 3},
                                                                                         {AlphaWord, 2}}) {
        EXPECT_EQ(word_in(file, offset), word) << offset;
    }
    // Each face has all its levels before the next face starts.
    EXPECT_EQ(word_in(file, Dx10Texels + 64), word_in(random_image(layout, 1, 0), 0));
    EXPECT_EQ(word_in(file, Dx10Texels + 80), word_in(random_image(layout, 0, 1), 0));

    const Bytes plain = random_texture({.format = Format::Rgba16f, .extent = {5, 3}}, legacy);
    EXPECT_EQ(word_in(plain, Flags), 0x2100f);
    EXPECT_EQ(word_in(plain, Pitch), 40);
    EXPECT_EQ(word_in(plain, Code), 113);
}

TEST(DdsFile, MetadataHasTheDocumentedBytes) {
    const Bytes file = random_texture(square(Format::Bc1, 4), {});
    Bytes expected{'S', 'M', 'L', 'T', 1, 2, 3, 1, 16, 1, 2, 4, 255, 0, 51, 153};
    append(expected, floats({0.25f, 0.5f, 300, 1, 0, 0, 0}));
    EXPECT_EQ(Bytes(&file[Reserved], &file[Reserved + 44]), expected);

    EXPECT_FALSE(read_metadata(with_words(file, Reserved, {four_cc("GIMP")})));
    EXPECT_FALSE(read_metadata(with_words(file, Reserved + 4, {2}))) << "a later version";
    EXPECT_FALSE(read_metadata(with_words(file, Reserved + 4, {0x0901}))) << "no such wrap";
}

TEST(DdsFile, ReadsOtherSpellingsOfOurFormats) {
    const auto layout_of = [](const char* code) {
        return read_texture(bare_dds({4, four_cc(code), 32, 7}, Bytes(16))).layout;
    };
    EXPECT_EQ(layout_of("BC4U").format, Format::Bc4);
    EXPECT_EQ(layout_of("BC5U").format, Format::Bc5);
    EXPECT_EQ(layout_of("DXT2"), (Layout{Format::Bc2, Colorspace::Linear, AlphaMode::Premultiplied, {1, 1}}));
    EXPECT_EQ(layout_of("DXT4"), (Layout{Format::Bc3, Colorspace::Linear, AlphaMode::Premultiplied, {1, 1}}));
    for (const auto& [typeless, format] :
         {std::pair(27, Format::Rgba8), {70, Format::Bc1}, {82, Format::Bc5}, {97, Format::Bc7}}) {
        EXPECT_EQ(read_texture(bare_dx10(typeless, Bytes(16))).layout.format, format);
    }
    expect_reads_as(bare_dds({0x20001, 0, 8, 0xff, 0, 0, 0xff00}, {51, 102}), Format::La8, {0.2f, 0.2f, 0.2f, 0.4f});
    expect_reads_as(bare_dds({0x20000, 0, 8, 0xff0000, 0xff0000, 0xff0000}, {51}), Format::L8, {0.2f, 0.2f, 0.2f, 1});
}

TEST(DdsFile, MaskedTexelsBecomeTheNearestFormat) {
    const Bytes bytes{51, 102, 153, 204};
    expect_reads_as(bare_dds({0x40, 0, 24, 0xff0000, 0xff00, 0xff}, bytes), Format::Rgba8, {0.6f, 0.4f, 0.2f, 1});
    expect_reads_as(bare_dds({0x40, 0, 32, 0xff0000, 0xff00, 0xff, 0xff000000}, bytes), Format::Rgba8,
                    {0.6f, 0.4f, 0.2f, 1});
    expect_reads_as(bare_dds({0x40, 0, 16, 0xf800, 0x7e0, 0x1f}, {0xa0, 0xfa}), Format::Rgba8, {1, 1 / 3.0f, 0, 1});
    expect_reads_as(bare_dds({0x41, 0, 16, 0x7c00, 0x3e0, 0x1f, 0x8000}, {0xe0, 0x03}), Format::Rgba8, {0, 1, 0, 0});
    expect_reads_as(bare_dds({0x41, 0, 16, 0xf00, 0xf0, 0xf, 0xf000}, {0x63, 0xc9}), Format::Rgba8,
                    {0.6f, 0.4f, 0.2f, 0.8f});
    expect_reads_as(bare_dds({0x2, 0, 8, 0, 0, 0, 0xff}, bytes), Format::Rgba8, {0, 0, 0, 0.2f});
    expect_reads_as(bare_dds({0x20001, 0, 8, 0xf, 0, 0, 0xf0}, {0x63}), Format::Rgba8, {0.2f, 0.2f, 0.2f, 0.4f});
    expect_reads_as(bare_dds({0x80000, 0, 16, 0xff, 0xff00}, {0x80, 0x7f}), Format::Rg8, {0, 1, 0, 1});
}

TEST(DdsFile, OtherDxgiTexelsAndFloatsBecomeTheNearestFormat) {
    const Bytes values = floats({0.5f, 2, 1000, 0.25f});
    expect_reads_as(bare_dds({4, 116}, values), Format::Rgba16f, {0.5f, 2, 1000, 0.25f});
    expect_reads_as(bare_dx10(6, values), Format::Rgba16f, {0.5f, 2, 1000, 1});
    expect_reads_as(bare_dx10(16, values), Format::Rg16f, {0.5f, 2, 0, 1});
    expect_reads_as(bare_dx10(41, values), Format::R16f, {0.5f, 0, 0, 1});
    expect_reads_as(bare_dx10(24, with_words(Bytes(4), 0, {1023 | 341 << 10 | 2U << 30})), Format::Rgba16,
                    {1, 1 / 3.0f, 0, 2 / 3.0f});
    expect_reads_as(bare_dx10(26, with_words(Bytes(4), 0, {0x3c0 | 0x420 << 11 | 0x1c0 << 22})), Format::Rgba16f,
                    {1, 3, 0.5f, 1});
    EXPECT_EQ(read_texture(bare_dx10(93, Bytes(4))).layout,
              (Layout{Format::Rgba8, Colorspace::Srgb, AlphaMode::Opaque, {1, 1}}));
}

TEST(DdsFile, ConvertsEveryFaceAndLevel) {
    Bytes texels;
    for (std::uint8_t i = 0; i < 6; ++i) texels.insert(texels.end(), 3 * (4 + 1), i);
    const Bytes file = bare_dds({0x40, 0, 24, 0xff, 0xff00, 0xff0000}, texels, 2);
    const TextureFile texture = read_texture(with_words(with_words(file, MipCount, {2}), Caps2, {0xfe00}));
    EXPECT_THAT(texture.image(1, 4), testing::ElementsAre(4, 4, 4, 255));
}

TEST(DdsFile, Dxt1HasAlphaIfATexelInTheImageIsTransparent) {
    const auto format_of = [](const Bytes& block, int side) {
        return read_texture(bare_dds({4, four_cc("DXT1")}, block, side)).layout.format;
    };
    EXPECT_EQ(format_of({1, 0, 2, 0, 0, 0, 0, 0xc0}, 4), Format::Bc1a);
    EXPECT_EQ(format_of({1, 0, 2, 0, 0xc0, 0, 0, 0xff}, 3), Format::Bc1) << "only the padding is";
    EXPECT_EQ(format_of({1, 0, 2, 0, 0x66, 0x99, 0, 0}, 4), Format::Bc1);
    EXPECT_EQ(format_of({2, 0, 1, 0, 0xff, 0, 0, 0}, 4), Format::Bc1) << "the block has four colours";
}

TEST(DdsFile, BytesAfterTheTexelsAreIgnored) {
    const Layout layout = square(Format::Bc3, 8, 4);
    Bytes file = random_texture(layout, {});
    append(file, as_bytes("CExtAttC"));
    expect_holds_random_texture(file, layout);
}

TEST(DdsFile, UnreadableFilesSayWhy) {
    const Bytes file = random_texture(square(Format::Bc7, 8), {});
    const Bytes old = random_texture(square(Format::Bc3, 8), legacy);
    for (const auto& [broken, complaint] : std::vector<std::pair<Bytes, std::string>>{
             {with_words(file, 4, {100}), "header is damaged"},
             {with_words(file, Width, {16385}), "over the limit"},
             {with_words(file, Height, {16384, 16384}), "truncated"},
             {with_words(file, MipCount, {5}), "5 levels"},
             {with_words(file, ArraySize, {2049}), "2049 layers"},
             {with_words(file, Dxgi, {96}), "signed BC6H"},
             {with_words(file, Dxgi, {103}), "DXGI format 103"},
             {with_words(with_words(file, VolumeDepth, {2}), Dimension, {4}), "volume"},
             {with_words(with_words(old, VolumeDepth, {2}), Caps2, {0x200000}), "volume"},
             {with_words(with_words(file, Width, {4}), MiscFlags, {4}), "not square"},
             {with_words(old, Caps2, {0x600}), "only some faces"},
             {with_words(old, Code, {four_cc("YUY2")}), "'YUY2'"},
             {with_words(old, PixelFlags, {0x20, 0, 8}), "pixel format"},
             {with_words(old, PixelFlags, {0x40, 0, 16, 0xff0000, 0xff00, 0xff}), "pixel format"}}) {
        EXPECT_THAT(error_reading_texture(broken), HasSubstr(complaint));
    }
}

TEST(DdsFile, EveryTruncationIsRefusedAndDamageIsSurvived) {
    expect_broken_copies_handled(random_texture(every_shape(Format::Bc1a).back(), {}));
    expect_broken_copies_handled(random_texture(square(Format::Bgra8, 3, 2), legacy));
    expect_broken_copies_handled(random_texture(square(Format::La8, 3, 2), legacy));
}

} // namespace
} // namespace smelt::test
