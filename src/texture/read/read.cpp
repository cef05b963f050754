#include "texture/read/readers.hpp"

#include <fmt/core.h>

#include <array>

namespace smelt::texture {
namespace {

struct Reader {
    std::string_view container;
    bool (*recognizes)(ByteView start);
    ImageHeader (*peek)(const ReadAt& file);
    SourceImage (*read)(ByteView file);
};

// TGA has no signature, so it comes last.
constexpr std::array readers{
    Reader{"png", is_png, peek_png, read_png},     Reader{"jpeg", is_jpeg, peek_jpeg, read_jpeg},
    Reader{"tiff", is_tiff, peek_tiff, read_tiff}, Reader{"bmp", is_bmp, peek_bmp, read_bmp},
    Reader{"psd", is_psd, peek_psd, read_psd},     Reader{"webp", is_webp, peek_webp, read_webp},
    Reader{"exr", is_exr, peek_exr, read_exr},     Reader{"hdr", is_radiance, peek_radiance, read_radiance},
    Reader{"tga", is_tga, peek_tga, read_tga},
};

const Reader* find_reader(ByteView start) {
    const auto found = std::ranges::find_if(readers, [&](const Reader& reader) { return reader.recognizes(start); });
    return found == readers.end() ? nullptr : &*found;
}

} // namespace

std::optional<std::string_view> image_container(ByteView file) {
    const Reader* reader = find_reader(file);
    return reader ? std::optional(reader->container) : std::nullopt;
}

SourceImage read_image(ByteView file) {
    if (const Reader* reader = find_reader(file)) return reader->read(file);
    if (file.empty()) throw Error("the file is empty", "save it again");
    if (as_text(file).starts_with("version https://git-lfs")) {
        throw Error("the file is a Git LFS pointer, not an image", "run 'git lfs pull'");
    }
    if (file.size() < signature_size) throw Error("the file is truncated, or isn't an image");
    throw Error("the file isn't a PNG, JPEG, TIFF, BMP, TGA, PSD, WebP, OpenEXR, Radiance, DDS, KTX2 or VTF image",
                "save it as one of those");
}

std::optional<ImageHeader> peek_image(const ReadAt& file) noexcept {
    try {
        const Reader* reader = find_reader(file(0, signature_size));
        return reader ? std::optional(reader->peek(file)) : std::nullopt;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

std::string reader_versions() {
    return fmt::format("{} {} {} {}", jpeg_library_version(), tiff_library_version(), webp_library_version(),
                       exr_library_version());
}

void throw_truncated() {
    throw Error("the file is truncated");
}

void throw_undecodable(std::string_view container, std::string_view cause) {
    throw Error(fmt::format("the {} file can't be decoded: {}", container, cause));
}

ReadAt read_at(ByteView bytes) {
    return [bytes](std::uint64_t offset, std::size_t size) {
        const ByteView rest = bytes.subspan(std::min<std::uint64_t>(offset, bytes.size()));
        return Bytes(rest.data(), rest.data() + std::min(size, rest.size()));
    };
}

std::uint64_t number_at(const ReadAt& file, std::uint64_t offset, std::size_t size, std::endian order) {
    Bytes bytes = file(offset, size);
    if (bytes.size() < size) throw_truncated();
    if (order == std::endian::little) std::ranges::reverse(bytes);
    std::uint64_t number = 0;
    for (const std::uint8_t byte : bytes) number = number << 8 | byte;
    return number;
}

} // namespace smelt::texture
