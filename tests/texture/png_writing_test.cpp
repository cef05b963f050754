#include "base/parallel.hpp"
#include "pictures.hpp"
#include "texture/codec/encode.hpp"
#include "texture/read/readers.hpp"
#include "texture_files.hpp"
#include "writers.hpp"

#include <gmock/gmock.h>

namespace smelt::test {
namespace {

using namespace texture;

constexpr std::size_t color_type_offset = 25;

Bytes as_png(const Image& image, Format format, Colorspace colorspace = Colorspace::Linear) {
    TextureWriter writer({.format = format, .colorspace = colorspace, .extent = image.extent()}, {Container::Png});
    encode(convert_depth(image.view(), info(format).depth).view(), format, {}, writer.image(0, 0));
    return std::move(writer).finish(sample_metadata);
}

std::vector<float> values_by_libpng(ByteView file) {
    return values_of(read_any_png(file).image.view());
}

TEST(PngWriting, LibpngReadsBackEveryFormat) {
    int formats = 0;
    for (const FormatInfo& format : all_formats()) {
        if (!can_hold(Container::Png, format.format)) continue;
        ++formats;
        for (const Extent extent : {Extent{1, 1}, {37, 13}}) {
            // KTX2 keeps the same texels as they are.
            const Layout layout{.format = format.format, .extent = extent};
            std::vector<float> expected = first_image_values(random_texture(layout, {Container::Ktx2}));
            for (std::size_t i = 0; format.channels == 1 && i < expected.size(); i += 4) {
                expected[i + 1] = expected[i + 2] = expected[i];
            }
            EXPECT_EQ(values_by_libpng(random_texture(layout, {Container::Png})), expected) << format.name;
        }
    }
    EXPECT_EQ(formats, 6);
}

TEST(PngWriting, AnOpaqueImageHasNoAlphaChannel) {
    Image image = bumps({9, 5});
    for (const Format format : {Format::Rgba8, Format::Rgba16}) {
        EXPECT_EQ(as_png(image, format)[color_type_offset], 2);
        EXPECT_EQ(pixels_in(as_png(image, format)), pixels_of(image.view()));
    }
    EXPECT_EQ(as_png(image, Format::La8)[color_type_offset], 0);
    image.bytes().back() = 254;
    EXPECT_EQ(as_png(image, Format::Rgba8)[color_type_offset], 6);
    EXPECT_EQ(as_png(image, Format::La8)[color_type_offset], 4);
}

TEST(PngWriting, ALargeImageIsSmallAndTheSameOnAnyNumberOfThreads) {
    const Image image = bumps({700, 200});
    const Bytes file = as_png(image, Format::Rgba8);
    EXPECT_TRUE(pixels_of(read_any_png(file).image.view()) == pixels_of(image.view()));
    EXPECT_LT(file.size(), write_png(image).size());
    const ThreadLimit limit(1);
    EXPECT_TRUE(as_png(image, Format::Rgba8) == file);
}

TEST(PngWriting, CarriesMetadataAndTheColourSpace) {
    const Image image = flat({2, 2}, {1, 2, 3, 4});
    EXPECT_EQ(read_metadata(as_png(image, Format::Rgba8)), sample_metadata);
    EXPECT_FALSE(read_metadata(write_png(image)));
    EXPECT_THAT(as_text(as_png(image, Format::Rgba8, Colorspace::Srgb)), testing::HasSubstr("sRGB"));
    EXPECT_THAT(as_text(as_png(image, Format::Rgba8)), testing::Not(testing::HasSubstr("sRGB")));
}

} // namespace
} // namespace smelt::test
