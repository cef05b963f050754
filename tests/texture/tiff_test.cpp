#include "pictures.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>
#include <tiffio.h>

#include <cstring>

namespace smelt::test {
namespace {

using namespace texture;
using testing::ElementsAre;
using testing::HasSubstr;

struct TiffSpec {
    Extent extent;
    int photometric = PHOTOMETRIC_RGB;
    int samples = 3;
    int bits = 8;
    int format = SAMPLEFORMAT_UINT;
    std::vector<std::uint16_t> extra;
    bool planar = false;
    bool tiled = false;
    int compression = COMPRESSION_NONE;
    int orientation = ORIENTATION_TOPLEFT;
    /// With 'b' for big-endian and '8' for BigTIFF.
    const char* mode = "w";
    std::function<void(TIFF*)> more_tags = [](TIFF*) {};
};

void set_tags(TIFF* tiff, const TiffSpec& spec, int block_side) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, spec.extent.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, spec.extent.height);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, spec.photometric);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, spec.samples);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, spec.bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, spec.format);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, spec.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, spec.compression);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, spec.orientation);
    TIFFSetField(tiff, spec.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, block_side);
    if (spec.tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, block_side);
    if (!spec.extra.empty()) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, spec.extra.size(), spec.extra.data());
    spec.more_tags(tiff);
}

/// libtiff takes whole bytes in the machine's order, and other widths from the high bit down.
void put_sample(std::uint8_t* row, std::size_t index, int bits, std::uint64_t value) {
    if (bits % 8 == 0) {
        std::memcpy(row + index * bits / 8, &value, bits / 8);
        return;
    }
    for (std::size_t at = index * bits, bit = bits; bit > 0; ++at) row[at / 8] |= (value >> --bit & 1) << (7 - at % 8);
}

/// `samples` go pixel by pixel, whatever the file's arrangement.
Bytes write_tiff(const TiffSpec& spec, const std::vector<std::uint64_t>& samples) {
    constexpr int side = 16;
    const TempFolder folder;
    TIFF* tiff = TIFFOpen((folder / "image").c_str(), spec.mode);
    set_tags(tiff, spec, side);
    const auto [width, height] = spec.extent;
    const int block_width = spec.tiled ? side : width, per_pixel = spec.planar ? 1 : spec.samples;
    const int pitch = (block_width * per_pixel * spec.bits + 7) / 8;
    const auto write_block = [&](int plane, int left, int top) {
        const int rows = std::min(side, height - top), columns = std::min(block_width, width - left);
        Bytes block(pitch * side);
        for (int y = 0; y < rows; ++y) {
            for (int i = 0; i < columns * per_pixel; ++i) {
                const int pixel = (top + y) * width + left + i / per_pixel;
                put_sample(&block[y * pitch], i, spec.bits, samples.at(pixel * spec.samples + plane + i % per_pixel));
            }
        }
        return spec.tiled ? TIFFWriteTile(tiff, block.data(), left, top, 0, plane)
                          : TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block.data(), rows * pitch);
    };
    for (int plane = 0; plane < spec.samples / per_pixel; ++plane) {
        for (int top = 0; top < height; top += side) {
            for (int left = 0; left < width; left += block_width) EXPECT_GT(write_block(plane, left, top), 0);
        }
    }
    TIFFClose(tiff);
    return load(folder / "image");
}

std::vector<std::uint64_t> samples_of(const Image& image, int channels, int scale = 1) {
    std::vector<std::uint64_t> samples;
    for (const Pixel8& pixel : pixels_of(image.view())) {
        for (int c = 0; c < channels; ++c) samples.push_back(pixel[c] * scale);
    }
    return samples;
}

std::vector<float> values_in(ByteView file) {
    return values_of(read_image(file).image.view());
}

TEST(Tiff, EveryArrangementGivesTheSamePixels) {
    const Image image = noise({37, 21});
    for (const char* mode : {"w", "wb", "w8", "wb8"}) {
        for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE}) {
            for (int flags = 0; flags < 8; ++flags) {
                const bool planar = flags & 1, tiled = flags & 2, deep = flags & 4;
                TiffSpec spec{image.extent(),           PHOTOMETRIC_RGB, 4,     deep ? 16 : 8, SAMPLEFORMAT_UINT,
                              {EXTRASAMPLE_UNASSALPHA}, planar,          tiled, compression};
                spec.mode = mode;
                EXPECT_EQ(pixels_in(write_tiff(spec, samples_of(image, 4, deep ? 257 : 1))), pixels_of(image.view()))
                    << mode << ' ' << compression << ' ' << flags;
            }
        }
    }
}

TEST(Tiff, IntegersOfAnyWidthSpanZeroToOne) {
    for (int bits = 1; bits <= 32; ++bits) {
        const std::uint64_t greatest = (std::uint64_t{1} << bits) - 1, middle = greatest / 3;
        const auto source = read_image(write_tiff({{3, 1}, PHOTOMETRIC_MINISBLACK, 1, bits}, {greatest, middle, 0}));
        const auto values = values_of(source.image.view());
        EXPECT_EQ(source.bits, bits);
        EXPECT_EQ(values[0], 1);
        EXPECT_NEAR(values[4], 1.0 * middle / greatest, bits <= 8 ? 2e-3 : bits <= 16 ? 8e-6 : 3e-8) << bits;
        EXPECT_EQ(values[8], 0);
    }
}

TEST(Tiff, SignedIntegersSpanZeroToOne) {
    EXPECT_THAT(values_in(write_tiff({{1, 1}, PHOTOMETRIC_RGB, 3, 16, SAMPLEFORMAT_INT}, {0x8000, 0x7fff, 0})),
                ElementsAre(0, 1, 32768.0f / 65535, 1));
}

TEST(Tiff, FloatsOfAnyWidthKeepTheirRange) {
    const auto values = [](int bits, const std::vector<std::uint64_t>& samples) {
        return values_in(write_tiff({{1, 1}, PHOTOMETRIC_RGB, 3, bits, SAMPLEFORMAT_IEEEFP}, samples));
    };
    EXPECT_THAT(values(16, {0x4500, 0xb400, 0x0001}), ElementsAre(5, -0.25f, 0x1p-24f, 1));
    EXPECT_THAT(values(24, {0x414000, 0xbd0000, 0}), ElementsAre(5, -0.25f, 0, 1));
    EXPECT_THAT(values(32, {0x40a00000, 0xbe800000, 0}), ElementsAre(5, -0.25f, 0, 1));
    EXPECT_THAT(values(64, {0x4014ull << 48, 0xbfd0ull << 48, 0}), ElementsAre(5, -0.25f, 0, 1));
}

TEST(Tiff, MinIsWhiteInvertsGreyButNotAlpha) {
    const TiffSpec spec{{1, 1}, PHOTOMETRIC_MINISWHITE, 2, 8, SAMPLEFORMAT_UINT, {EXTRASAMPLE_UNASSALPHA}};
    EXPECT_EQ(pixels_in(write_tiff(spec, {55, 10})), (Pixels{{200, 200, 200, 10}}));
}

TEST(Tiff, PalettesAreReadHoweverTheirColoursWereWidened) {
    for (const int scale : {1, 256, 257}) {
        TiffSpec spec{{2, 1}, PHOTOMETRIC_PALETTE, 1, 2};
        spec.more_tags = [&](TIFF* tiff) {
            std::array<std::uint16_t, 12> map{0, 10, 0, 255, 0, 20, 0, 254, 0, 30, 0, 253};
            for (auto& value : map) value *= scale;
            TIFFSetField(tiff, TIFFTAG_COLORMAP, &map[0], &map[4], &map[8]);
        };
        EXPECT_EQ(pixels_in(write_tiff(spec, {3, 1})), (Pixels{{255, 254, 253, 255}, {10, 20, 30, 255}}));
    }
}

TEST(Tiff, InksBecomeColours) {
    for (const bool planar : {false, true}) {
        const TiffSpec spec{{1, 1}, PHOTOMETRIC_SEPARATED, 5, 8, SAMPLEFORMAT_UINT, {EXTRASAMPLE_UNASSALPHA}, planar};
        EXPECT_EQ(pixels_in(write_tiff(spec, {55, 155, 255, 127, 9})), (Pixels{{100, 50, 0, 9}}));
    }
}

TEST(Tiff, PremultipliedAlphaMatchesItsStraightTwin) {
    const TiffSpec spec{{3, 1}, PHOTOMETRIC_RGB, 4, 8, SAMPLEFORMAT_UINT, {EXTRASAMPLE_ASSOCALPHA}};
    EXPECT_EQ(pixels_in(write_tiff(spec, {51, 20, 0, 51, 1, 2, 3, 255, 0, 0, 0, 0})),
              (Pixels{{255, 100, 0, 51}, {1, 2, 3, 255}, {0, 0, 0, 0}}));
}

TEST(Tiff, AnUnlabelledChannelIsAlphaUnlessAnotherIsLabelled) {
    TiffSpec spec{{1, 1}, PHOTOMETRIC_RGB, 5, 8, SAMPLEFORMAT_UINT, {EXTRASAMPLE_UNSPECIFIED, EXTRASAMPLE_UNSPECIFIED}};
    EXPECT_EQ(pixels_in(write_tiff(spec, {1, 2, 3, 4, 5})), (Pixels{{1, 2, 3, 4}}));
    spec.extra[1] = EXTRASAMPLE_UNASSALPHA;
    EXPECT_EQ(pixels_in(write_tiff(spec, {1, 2, 3, 4, 5})), (Pixels{{1, 2, 3, 5}}));
}

TEST(Tiff, JpegCompressedYCbCrBecomesRgb) {
    const Image image = gradient({48, 32});
    for (const bool tiled : {false, true}) {
        TiffSpec spec{image.extent(), PHOTOMETRIC_YCBCR};
        spec.tiled = tiled;
        spec.compression = COMPRESSION_JPEG;
        spec.more_tags = [](TIFF* tiff) {
            TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
            TIFFSetField(tiff, TIFFTAG_JPEGQUALITY, 100);
        };
        EXPECT_LE(largest_difference(pixels_in(write_tiff(spec, samples_of(image, 3))), pixels_of(image.view())), 4);
    }
}

TEST(Tiff, AllEightOrientationsAreHonoured) {
    // What TIFF 6.0 says that the stored rows "abc" and "def" look like.
    constexpr std::array seen{"abcdef", "cbafed", "fedcba", "defabc", "adbecf", "daebfc", "fcebda", "cfbead"};
    for (const int photometric : {PHOTOMETRIC_RGB, PHOTOMETRIC_YCBCR}) {
        std::vector<std::uint64_t> samples;
        for (const std::uint64_t letter : as_bytes(seen[0])) samples.insert(samples.end(), {letter, 128, 128});
        for (int orientation = 1; orientation <= 8; ++orientation) {
            TiffSpec spec{.extent = {3, 2}, .photometric = photometric, .orientation = orientation};
            spec.more_tags = [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 1, 1); };
            const Image image = read_image(write_tiff(spec, samples)).image;
            std::string letters;
            for (const Pixel8& pixel : pixels_of(image.view())) letters += static_cast<char>(pixel[0]);
            EXPECT_EQ(letters, seen[orientation - 1]);
            EXPECT_EQ(image.width(), orientation <= 4 ? 3 : 2);
        }
    }
}

TEST(Tiff, UnreadableFilesSayWhy) {
    EXPECT_THAT(error_reading(write_tiff({{16385, 1}, PHOTOMETRIC_MINISBLACK, 1}, std::vector<std::uint64_t>(16385))),
                HasSubstr("over the limit"));
    EXPECT_THAT(error_reading(write_tiff({{1, 1}, PHOTOMETRIC_MINISBLACK, 1, 64}, {0})), HasSubstr("64 bits"));
    Bytes damaged = write_tiff({.extent = {1, 1}, .compression = COMPRESSION_ADOBE_DEFLATE}, {1, 2, 3});
    damaged[8] = 0;
    EXPECT_THAT(error_reading(damaged), HasSubstr("Decoding error"));
}

TEST(Tiff, AHeaderThatPromisesMoreThanTheDataHoldsIsAnError) {
    const auto error_for = [](int photometric) {
        TiffSpec spec{.extent = {1, 1}, .photometric = photometric, .compression = COMPRESSION_LZW};
        spec.more_tags = [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 1, 1); };
        Bytes file = write_tiff(spec, {1, 2, 3});
        for (const int tag : {TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH, TIFFTAG_ROWSPERSTRIP}) {
            const Bytes entry{static_cast<std::uint8_t>(tag), 1, TIFF_SHORT, 0, 1, 0, 0, 0};
            std::ranges::copy(Bytes{0x00, 0x40}, std::ranges::search(file, entry).end());
        }
        return error_reading(file);
    };
    EXPECT_THAT(error_for(PHOTOMETRIC_RGB), HasSubstr("Not enough data"));
    EXPECT_THAT(error_for(PHOTOMETRIC_YCBCR), HasSubstr("too short"));
}

TEST(Tiff, EveryTruncationIsRefused) {
    const Image image = noise({3, 20});
    for (const TiffSpec& spec : {TiffSpec{image.extent()},
                                 {.extent = image.extent(), .bits = 16, .planar = true, .mode = "wb8"},
                                 {.extent = image.extent(), .tiled = true, .compression = COMPRESSION_LZW}}) {
        expect_header_and_truncations_right(write_tiff(spec, samples_of(image, 3)));
        expect_survives_damage(write_tiff(spec, samples_of(image, 3)));
    }
}

} // namespace
} // namespace smelt::test
