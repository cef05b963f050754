#include "texture/read/tiff_file.hpp"

#include "texture/read/readers.hpp"

#include <array>
#include <cstdio>

namespace smelt::texture {

TiffFile::TiffFile(ByteView bytes) : bytes_(bytes) {
    // A few messages belong to no file and go to the process-wide handlers, which print.
    [[maybe_unused]] static const auto printers =
        std::pair(TIFFSetErrorHandler(nullptr), TIFFSetWarningHandler(nullptr));

    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);

    // The file isn't offered as a mapping, so that every read past its end comes through `on_read`.
    const auto write = [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; };
    const auto close = [](thandle_t) { return 0; };
    const auto size = [](thandle_t file) -> toff_t { return static_cast<TiffFile*>(file)->bytes_.size(); };
    tiff_.reset(
        TIFFClientOpenExt("", "rm", this, on_read, write, on_seek, close, size, nullptr, nullptr, options.get()));
    check(tiff_ != nullptr);

    const std::uint32_t pieces = TIFFIsTiled(get()) ? TIFFNumberOfTiles(get()) : TIFFNumberOfStrips(get());
    for (std::uint32_t i = 0; i < pieces; ++i) {
        const std::uint64_t offset = TIFFGetStrileOffset(get(), i);
        const std::uint64_t count = TIFFGetStrileByteCount(get(), i);
        if (offset > bytes.size() || count > bytes.size() - offset) throw_truncated();
        if (count == 0) throw_undecodable("TIFF", "a strip or tile has no data");
    }
}

void TiffFile::check(bool succeeded) {
    if (truncated_) throw_truncated();
    if (!succeeded || damaged_) throw_undecodable("TIFF", complaint_.empty() ? "it is damaged" : complaint_);
    complaint_.clear();
}

tmsize_t TiffFile::on_read(thandle_t file, void* out, tmsize_t size) {
    auto& self = *static_cast<TiffFile*>(file);
    const ByteView rest = self.bytes_.subspan(std::min<std::uint64_t>(self.position_, self.bytes_.size()));
    const tmsize_t count = std::min<tmsize_t>(size, std::ssize(rest));
    std::copy_n(rest.data(), count, static_cast<std::uint8_t*>(out));
    self.position_ += count;
    self.truncated_ |= count < size;
    return count;
}

toff_t TiffFile::on_seek(thandle_t file, toff_t offset, int whence) {
    auto& self = *static_cast<TiffFile*>(file);
    self.position_ = offset + (whence == SEEK_CUR ? self.position_ : whence == SEEK_END ? self.bytes_.size() : 0);
    return self.position_;
}

int TiffFile::on_error(TIFF*, void* file, const char*, const char* format, va_list arguments) {
    // The first complaint names the cause; later ones only its consequences.
    if (auto& self = *static_cast<TiffFile*>(file); self.complaint_.empty()) {
        std::array<char, 256> text{};
        std::vsnprintf(text.data(), text.size(), format, arguments);
        self.complaint_ = text.data();
    }
    return 1;
}

int TiffFile::on_warning(TIFF* tiff, void* file, const char* module, const char* format, va_list arguments) {
    // Most warnings are about tags that don't matter. The JPEG and fax decoders' mean that they made up missing data.
    const std::string_view from = module ? module : "";
    if (from != "JPEGLib" && !from.starts_with("Fax")) return 1;
    static_cast<TiffFile*>(file)->damaged_ = true;
    return on_error(tiff, file, module, format, arguments);
}

} // namespace smelt::texture
