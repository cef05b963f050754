#include "texture/read/fixups.hpp"
#include "texture/read/pixel_rows.hpp"
#include "texture/read/readers.hpp"

#include <fmt/core.h>

#include <csetjmp>
#include <cstdio>

#include <jpeglib.h>

#include <jerror.h>

namespace smelt::texture {
namespace {

constexpr int exif_marker = JPEG_APP0 + 1;

/// Inks become light by plain multiplication. Adobe's files, which are nearly all of them, store zero for full ink.
void cmyk_to_rgba(std::span<Pixel8> row, bool adobe) {
    for (Pixel8& pixel : row) {
        const auto light = [&](int ink) -> std::uint8_t { return adobe ? pixel[ink] : 255 - pixel[ink]; };
        pixel = {multiply(light(0), light(3)), multiply(light(1), light(3)), multiply(light(2), light(3)), 255};
    }
}

/// Empty if there is none. XMP data has the same marker.
ByteView find_exif(jpeg_saved_marker_ptr marker) {
    for (; marker; marker = marker->next) {
        const ByteView data(marker->data, marker->data_length);
        if (as_text(data).starts_with(exif_prefix)) return data;
    }
    return {};
}

/// libjpeg reports failure by a long jump, which must not pass over anything with a destructor. So all state lives
/// here, and calls go through `guarded`.
class JpegDecoder {
public:
    JpegDecoder() {
        jpeg_.err = jpeg_std_error(&errors_);
        jpeg_.client_data = this;
        errors_.error_exit = on_error;
        errors_.emit_message = on_message;
    }

    JpegDecoder(const JpegDecoder&) = delete;
    JpegDecoder& operator=(const JpegDecoder&) = delete;
    ~JpegDecoder() { jpeg_destroy_decompress(&jpeg_); }

    Image decode(ByteView file) {
        guarded([&] {
            jpeg_create_decompress(&jpeg_);
            jpeg_mem_src(&jpeg_, file.data(), file.size());
            jpeg_save_markers(&jpeg_, exif_marker, 0xffff);
            jpeg_read_header(&jpeg_, TRUE);
        });
        Image image(checked_extent(jpeg_.image_width, jpeg_.image_height), Depth::U8);
        const std::uint64_t orientation = exif_orientation(find_exif(jpeg_.marker_list));
        const bool inks = jpeg_.out_color_space == JCS_CMYK;
        if (!inks) jpeg_.out_color_space = JCS_EXT_RGBA;
        guarded([&] {
            jpeg_start_decompress(&jpeg_);
            for (int y = 0; y < image.height(); ++y) {
                JSAMPROW row = image.row<std::uint8_t>(y);
                jpeg_read_scanlines(&jpeg_, &row, 1);
                if (inks) cmyk_to_rgba(pixels_of_row(image, y), jpeg_.saw_Adobe_marker);
            }
            jpeg_finish_decompress(&jpeg_);
        });
        return apply_orientation(std::move(image), orientation);
    }

private:
    void guarded(auto calls) {
        if (setjmp(failure_) == 0) return calls();
        if (errors_.msg_code == JWRN_JPEG_EOF) throw_truncated();
        std::array<char, JMSG_LENGTH_MAX> complaint{};
        errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), complaint.data());
        throw_undecodable("JPEG", complaint.data());
    }

    static void on_error(j_common_ptr jpeg) { std::longjmp(static_cast<JpegDecoder*>(jpeg->client_data)->failure_, 1); }

    /// libjpeg only warns when it makes up pixels, so all but the warnings known to be harmless are errors.
    static void on_message(j_common_ptr jpeg, int level) {
        constexpr std::array harmless{JWRN_EXTRANEOUS_DATA, JWRN_JFIF_MAJOR, JWRN_ADOBE_XFORM, JWRN_NOT_SEQUENTIAL};
        if (level < 0 && std::ranges::count(harmless, jpeg->err->msg_code) == 0) on_error(jpeg);
    }

    jpeg_decompress_struct jpeg_{};
    jpeg_error_mgr errors_{};
    std::jmp_buf failure_{};
};

} // namespace

bool is_jpeg(ByteView start) {
    return as_text(start).starts_with("\xff\xd8\xff");
}

ImageHeader peek_jpeg(const ReadAt& file) {
    const auto number = [&](std::uint64_t offset, int size) { return number_at(file, offset, size, std::endian::big); };
    constexpr int most_segments = 1000;
    std::uint64_t at = 2;
    for (int segment = 0; segment < most_segments && number(at, 1) == 0xff; ++segment) {
        // The markers C0 to CF start a frame, except for three that were put to other uses.
        const std::uint64_t marker = number(at + 1, 1);
        if (marker >> 4 == 0xc && marker != 0xc4 && marker != 0xc8 && marker != 0xcc) {
            return {checked_extent(number(at + 7, 2), number(at + 5, 2))};
        }
        at += marker == 0xff ? 1 : 2 + number(at + 2, 2);
    }
    throw_undecodable("JPEG", "it has no frame header");
}

SourceImage read_jpeg(ByteView file) {
    return {JpegDecoder().decode(file)};
}

std::string jpeg_library_version() {
    // The running library has no call that gives its release; the year in its copyright notice is the nearest thing.
    jpeg_error_mgr errors{};
    return fmt::format("libjpeg-turbo {} ({})", LIBJPEG_TURBO_VERSION_NUMBER,
                       jpeg_std_error(&errors)->jpeg_message_table[JMSG_COPYRIGHT]);
}

} // namespace smelt::texture
