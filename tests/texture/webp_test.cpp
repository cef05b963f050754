#include "base/byte_io.hpp"
#include "pictures.hpp"
#include "texture_files.hpp"

#include <gmock/gmock.h>
#include <webp/encode.h>

namespace smelt::test {
namespace {

using testing::HasSubstr;

Bytes write_webp(const Image& image, bool lossless) {
    const auto [pixels, width, height, depth] = image.view();
    std::uint8_t* data = nullptr;
    const std::size_t size = lossless ? WebPEncodeLosslessRGBA(pixels, width, height, 4 * width, &data)
                                      : WebPEncodeRGBA(pixels, width, height, 4 * width, 95, &data);
    Bytes file(data, data + size);
    WebPFree(data);
    return file;
}

/// The extended form of a lossless file, with these flags and a last chunk of EXIF data.
Bytes write_extended_webp(const Image& image, std::uint32_t flags, std::uint8_t orientation) {
    const Bytes simple = write_webp(image, true);
    Bytes file = to_bytes("RIFF....WEBPVP8X");
    append_value(file, std::array<std::uint32_t, 2>{10, flags});
    for (const int side : {image.width(), image.height()})
        append(file, Bytes{static_cast<std::uint8_t>(side - 1), 0, 0});
    append(file, ByteView(simple).subspan(12));
    append(file, as_bytes("EXIF"));
    append(file,
           Bytes{22, 0, 0, 0, 'I', 'I', 42, 0, 8, 0, 0, 0, 1, 0, 0x12, 1, 3, 0, 1, 0, 0, 0, orientation, 0, 0, 0});
    return with_words(file, 4, {static_cast<std::uint32_t>(file.size() - 8)});
}

constexpr std::uint32_t is_animated = 0x2, has_exif = 0x8;

Image numbered(Extent extent) {
    return paint(extent,
                 [&](int x, int y) { return Pixel8{static_cast<std::uint8_t>(y * extent.width + x), 0, 0, 255}; });
}

TEST(Webp, LosslessPixelsAreExactWithStraightAlpha) {
    Image image = noise({13, 7});
    // The encoder changes the colour of invisible pixels.
    for (std::size_t i = 3; i < image.bytes().size(); i += 4) image.bytes()[i] |= 1;
    EXPECT_EQ(pixels_in(write_webp(image, true)), pixels_of(image.view()));
}

TEST(Webp, LossyPixelsAreCloseWithOrWithoutAlpha) {
    for (const Image& image : {gradient({33, 17}), flat({5, 3}, {200, 100, 50, 77})}) {
        EXPECT_LE(largest_difference(pixels_in(write_webp(image, false)), pixels_of(image.view())), 6);
    }
}

TEST(Webp, TheExifOrientationIsApplied) {
    EXPECT_EQ(reds_in(write_extended_webp(numbered({3, 2}), has_exif, 6)), (Bytes{3, 0, 4, 1, 5, 2}));
}

TEST(Webp, UnreadableFilesSayWhy) {
    const Bytes file = write_extended_webp(numbered({3, 2}), has_exif, 1);
    EXPECT_THAT(error_reading(write_extended_webp(numbered({3, 2}), is_animated, 1)), HasSubstr("animation"));
    EXPECT_THAT(error_reading(with_words(file, 24, {16384})), HasSubstr("over the limit"));
    EXPECT_THAT(error_reading(with_words(file, 38, {0})), HasSubstr("damaged"));
}

TEST(Webp, EveryTruncationIsRefused) {
    for (const Bytes& file : {write_webp(noise({5, 3}), false), write_webp(gradient({5, 3}), false),
                              write_extended_webp(numbered({3, 2}), has_exif, 3)}) {
        expect_header_and_truncations_right(file);
        expect_survives_damage(file);
    }
}

} // namespace
} // namespace smelt::test
