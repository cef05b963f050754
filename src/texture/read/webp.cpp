// The chunks follow Google's "WebP Container Specification".

#include "texture/read/fixups.hpp"
#include "texture/read/readers.hpp"

#include <fmt/core.h>
#include <webp/decode.h>

namespace smelt::texture {
namespace {

/// "RIFF", the size of the rest, and "WEBP".
constexpr std::size_t riff_header_size = 12;

/// libwebp accepts a file that lacks only its last chunks, and those may hold the orientation.
ByteView whole_riff(ByteView file) {
    return ByteReader(file).take(8 + number_at(read_at(file), 4, 4, std::endian::little));
}

/// Empty if there is none.
ByteView find_chunk(ByteView riff, std::string_view wanted) {
    constexpr std::size_t chunk_header_size = 8;
    ByteReader reader(riff);
    reader.seek(riff_header_size);
    while (reader.remaining() >= chunk_header_size) {
        const std::string_view type = as_text(reader.take(4));
        const std::size_t size = reader.read<std::uint32_t>();
        const ByteView body = reader.take(std::min(size + size % 2, reader.remaining()));
        if (type == wanted) return body;
    }
    return {};
}

} // namespace

bool is_webp(ByteView start) {
    const std::string_view text = as_text(start);
    return text.size() >= riff_header_size && text.starts_with("RIFF") && text.substr(8, 4) == "WEBP";
}

ImageHeader peek_webp(const ReadAt& file) {
    // Enough for the first chunk's header, of whichever kind.
    constexpr std::size_t start_size = 30;
    const Bytes start = file(0, start_size);
    WebPBitstreamFeatures features{};
    const VP8StatusCode status = WebPGetFeatures(start.data(), start.size(), &features);
    if (status != VP8_STATUS_OK) throw_undecodable("WebP", "its header is damaged");
    if (features.has_animation) throw Error("the WebP file is an animation", "save one frame of it");
    return {checked_extent(features.width, features.height)};
}

SourceImage read_webp(ByteView file) {
    const ByteView riff = whole_riff(file);
    Image image(peek_webp(read_at(riff)).extent, Depth::U8);
    const std::span pixels = image.bytes();
    if (!WebPDecodeRGBAInto(riff.data(), riff.size(), pixels.data(), pixels.size(), 4 * image.width())) {
        throw_undecodable("WebP", "its pixels are damaged");
    }
    return {apply_orientation(std::move(image), exif_orientation(find_chunk(riff, "EXIF")))};
}

std::string webp_library_version() {
    return fmt::format("libwebp {:x}", WebPGetDecoderVersion());
}

} // namespace smelt::texture
