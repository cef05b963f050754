#include "writers.hpp"

#include <gmock/gmock.h>

namespace smelt::test {
namespace {

using Colors = JpegSpec::Colors;
using testing::HasSubstr;

constexpr int coding_error = 4;

Bytes exif_with_orientation(std::uint8_t orientation) {
    return {'E', 'x', 'i', 'f', 0, 0, 'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1, 1, 18, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0};
}

TEST(Jpeg, EveryCodingGivesThePicture) {
    const Image image = gradient({45, 37});
    for (const JpegSpec& spec : {JpegSpec{}, {.progressive = true}, {.arithmetic = true}, {Colors::Rgb}}) {
        EXPECT_LE(largest_difference(pixels_in(write_jpeg(image, spec)), pixels_of(image.view())), coding_error);
    }
}

TEST(Jpeg, GreyFillsAllThreeColours) {
    const Image image = flat({9, 9}, {80, 80, 80, 255});
    EXPECT_EQ(pixels_in(write_jpeg(image, {Colors::Grey})), pixels_of(image.view()));
}

TEST(Jpeg, AdobesInvertedInksBecomeColours) {
    for (const Colors colors : {Colors::Cmyk, Colors::Ycck}) {
        const Pixels pixels = pixels_in(write_jpeg(flat({8, 8}, {200, 100, 0, 128}), {colors}));
        EXPECT_LE(largest_difference(pixels, Pixels(64, {100, 50, 0, 255})), 1);
    }
}

TEST(Jpeg, ExifOrientationTurnsThePicture) {
    const Image stored = gradient({32, 16});
    const Pixels rows = pixels_in(write_jpeg(stored));
    const Image clockwise = paint({16, 32}, [&](int x, int y) { return rows[(15 - x) * 32 + y]; });
    EXPECT_EQ(pixels_in(write_jpeg(stored, {.exif = exif_with_orientation(6)})), pixels_of(clockwise.view()));
}

TEST(Jpeg, BrokenExifDataIsIgnored) {
    const Image image = gradient({32, 16});
    Bytes cut = exif_with_orientation(6);
    cut.resize(18);
    for (const Bytes& exif : {cut, exif_with_orientation(0), exif_with_orientation(9)}) {
        EXPECT_EQ(pixels_in(write_jpeg(image, {.exif = exif})), pixels_in(write_jpeg(image)));
    }
}

TEST(Jpeg, MissingDataIsAnErrorEvenWithAnEndMarker) {
    Bytes file = write_jpeg(noise({32, 32}));
    file.erase(file.end() - 200, file.end() - 2);
    EXPECT_THAT(error_reading(file), HasSubstr("premature end"));
}

TEST(Jpeg, AnOversizedImageIsRefused) {
    EXPECT_THAT(error_reading(write_jpeg(flat({16385, 1}, {}))), HasSubstr("over the limit"));
}

TEST(Jpeg, EveryTruncationIsRefused) {
    expect_header_and_truncations_right(write_jpeg(noise({17, 9}), {.exif = exif_with_orientation(3)}));
    expect_header_and_truncations_right(write_jpeg(noise({17, 9}), {.progressive = true}));
    expect_survives_damage(write_jpeg(noise({9, 9})));
}

} // namespace
} // namespace smelt::test
