#include "writers.hpp"

#include "base/byte_io.hpp"

#include <png.h>

#include <jpeglib.h>

namespace smelt::test {

Bytes write_png(const PngSpec& spec, ByteView rows) {
    Bytes file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto write = [](png_structp from, png_bytep data, std::size_t size) {
        append(*static_cast<Bytes*>(png_get_io_ptr(from)), {data, size});
    };
    png_set_write_fn(png, &file, write, nullptr);
    png_set_compression_buffer_size(png, 100);
    png_set_filter(png, 0, spec.filters);
    png_set_IHDR(png, info, spec.extent.width, spec.extent.height, spec.bits, spec.color_type, spec.interlaced, 0, 0);
    if (!spec.palette.empty()) {
        png_set_PLTE(png, info, reinterpret_cast<png_const_colorp>(spec.palette.data()), spec.palette.size() / 3);
    }
    png_write_info(png, info);
    for (const auto& [name, body] : spec.chunks) png_write_chunk(png, as_bytes(name).data(), body.data(), body.size());
    for (int pass = png_set_interlace_handling(png); pass > 0; --pass) {
        for (int y = 0; y < spec.extent.height; ++y) png_write_row(png, &rows[y * png_get_rowbytes(png, info)]);
    }
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    return file;
}

Bytes write_png(const Image& image) {
    return write_png({image.extent()}, {image.view().data, 4 * image.extent().area()});
}

Bytes write_jpeg(const Image& image, const JpegSpec& spec) {
    constexpr std::array spaces{JCS_YCbCr, JCS_RGB, JCS_GRAYSCALE, JCS_CMYK, JCS_YCCK};
    jpeg_error_mgr errors{};
    jpeg_compress_struct jpeg{.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    unsigned char* data = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&jpeg, &data, &size);

    jpeg.image_width = image.width();
    jpeg.image_height = image.height();
    jpeg.input_components = 4;
    jpeg.in_color_space = spec.colors >= JpegSpec::Colors::Cmyk ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, spaces.at(static_cast<int>(spec.colors)));
    jpeg_set_quality(&jpeg, spec.quality, TRUE);
    if (spec.progressive) jpeg_simple_progression(&jpeg);
    jpeg.arith_code = spec.arithmetic;

    jpeg_start_compress(&jpeg, TRUE);
    if (!spec.exif.empty()) jpeg_write_marker(&jpeg, JPEG_APP0 + 1, spec.exif.data(), spec.exif.size());
    for (int y = 0; y < image.height(); ++y) {
        auto* row = const_cast<std::uint8_t*>(image.view().row<std::uint8_t>(y));
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    Bytes file(data, data + size);
    std::free(data);
    return file;
}

} // namespace smelt::test
