#pragma once

// Image files made by the libraries' own writers.

#include "pictures.hpp"

namespace smelt::test {

struct PngSpec {
    Extent extent;
    /// One of libpng's PNG_COLOR_TYPE values; this one is RGBA.
    int color_type = 6;
    int bits = 8;
    bool interlaced = false;
    /// libpng's mask of the filters to choose from; this one allows all.
    int filters = 0xf8;
    /// Whole chunks to put before the pixels, by name.
    std::vector<std::pair<std::string, Bytes>> chunks;
    Bytes palette;
};

/// `rows` are packed as the file has them. The data is split over many chunks.
Bytes write_png(const PngSpec& spec, ByteView rows);
Bytes write_png(const Image& image);

struct JpegSpec {
    enum class Colors { YCbCr, Rgb, Grey, Cmyk, Ycck };

    Colors colors = Colors::YCbCr;
    int quality = 95;
    bool progressive = false;
    bool arithmetic = false;
    Bytes exif;
};

/// For inks, the image's four channels are stored as they are, which makes alpha the inverse of black.
Bytes write_jpeg(const Image& image, const JpegSpec& spec = {});

} // namespace smelt::test
