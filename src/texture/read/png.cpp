#include "texture/read/readers.hpp"

#include <png.h>

namespace smelt::texture {
namespace {

/// libpng reports failure by a long jump, which must not pass over anything with a destructor. So all state lives
/// here, and calls go through `guarded`.
class PngDecoder {
public:
    explicit PngDecoder(ByteView file) : rest_(file) {
        png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
        info_ = png_create_info_struct(png_);
        png_set_read_fn(png_, this, on_read);
    }

    PngDecoder(const PngDecoder&) = delete;
    PngDecoder& operator=(const PngDecoder&) = delete;
    ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

    SourceImage decode(const ImageHeader& header) {
        if (!info_) throw std::bad_alloc();
        SourceImage source{Image(header.extent, header.depth)};
        const std::span pixels = source.image.bytes();
        const std::size_t pitch = pixels.size() / header.extent.height;
        guarded([&] {
            // Of the optional chunks only tRNS changes a pixel; skipping the rest spares inflating profiles and texts.
            png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
            png_read_info(png_, info_);
            if (png_get_color_type(png_, info_) != PNG_COLOR_TYPE_PALETTE) source.bits = png_get_bit_depth(png_, info_);
            ask_for_rgba();
            for (int pass = png_set_interlace_handling(png_); pass > 0; --pass) {
                for (std::size_t at = 0; at < pixels.size(); at += pitch) png_read_row(png_, &pixels[at], nullptr);
            }
            png_read_end(png_, nullptr);
        });
        return source;
    }

private:
    void ask_for_rgba() {
        png_set_expand(png_);
        png_set_gray_to_rgb(png_);
        png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
        png_set_swap(png_);
    }

    void guarded(auto calls) {
        if (setjmp(png_jmpbuf(png_)) == 0) return calls();
        if (truncated_) throw_truncated();
        throw_undecodable("PNG", complaint_);
    }

    static void on_error(png_structp png, const char* message) {
        static_cast<PngDecoder*>(png_get_error_ptr(png))->complaint_ = message;
        png_longjmp(png, 1);
    }

    /// libpng drops a damaged optional chunk and goes on, which for this one would lose the transparency.
    static void on_warning(png_structp png, const char* message) {
        if (std::string_view(message) == "tRNS: CRC error") on_error(png, message);
    }

    static void on_read(png_structp png, png_bytep out, std::size_t size) {
        auto& self = *static_cast<PngDecoder*>(png_get_io_ptr(png));
        self.truncated_ = size > self.rest_.size();
        if (self.truncated_) png_longjmp(png, 1);
        std::copy_n(self.rest_.data(), size, out);
        self.rest_ = self.rest_.subspan(size);
    }

    ByteView rest_;
    bool truncated_ = false;
    std::string complaint_;
    png_structp png_ = nullptr;
    png_infop info_ = nullptr;
};

} // namespace

bool is_png(ByteView start) {
    return as_text(start).starts_with("\x89PNG");
}

ImageHeader peek_png(const ReadAt& file) {
    const auto number = [&](int offset, int size) { return number_at(file, offset, size, std::endian::big); };
    constexpr std::uint32_t ihdr = 0x49484452;
    if (number(12, 4) != ihdr) throw_undecodable("PNG", "it doesn't start with an IHDR chunk");
    return {checked_extent(number(16, 4), number(20, 4)), number(24, 1) == 16 ? Depth::U16 : Depth::U8};
}

SourceImage read_any_png(ByteView file) {
    return PngDecoder(file).decode(peek_png(read_at(file)));
}

SourceImage read_png(ByteView file) {
    auto plain = read_plain_png(file);
    return plain ? std::move(*plain) : read_any_png(file);
}

} // namespace smelt::texture
