#pragma once

#include "base/bytes.hpp"

#include <memory>
#include <string>

#include <tiffio.h>

namespace smelt::texture {

/// libtiff's handle on the first image of a file in memory, with its complaints turned into exceptions.
class TiffFile {
public:
    /// Throws Error if the directory is broken, or if the pixels that it lists don't all lie within the file.
    explicit TiffFile(ByteView bytes);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    TIFF* get() const { return tiff_.get(); }

    /// A tag's value, or TIFF's default for it, or else `fallback`. `T` must be the type that libtiff gives the tag.
    template <typename T>
    T field(std::uint32_t tag, T fallback = {}) const {
        TIFFGetFieldDefaulted(get(), tag, &fallback);
        return fallback;
    }

    /// Takes the outcome of a call to libtiff. Throws Error if it failed, or succeeded only by making up data.
    void check(bool succeeded);

private:
    static tmsize_t on_read(thandle_t file, void* out, tmsize_t size);
    static toff_t on_seek(thandle_t file, toff_t offset, int whence);
    static int on_error(TIFF*, void* file, const char* module, const char* format, va_list arguments);
    static int on_warning(TIFF*, void* file, const char* module, const char* format, va_list arguments);

    ByteView bytes_;
    std::uint64_t position_ = 0;
    bool truncated_ = false;
    bool damaged_ = false;
    std::string complaint_;
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

} // namespace smelt::texture
