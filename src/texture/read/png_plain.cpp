// libpng inflates a row at a time with zlib. Inflating everything at once with libdeflate, and unfiltering a pixel at
// a time instead of a byte, is about three times as fast.

#include "texture/read/pixel_rows.hpp"
#include "texture/read/png_filters.hpp"
#include "texture/read/readers.hpp"

#include <libdeflate.h>

namespace smelt::texture {
namespace {

enum ColorType : std::uint8_t { Grey = 0, Rgb = 2, Indexed = 3, GreyAlpha = 4, Rgba = 6 };

struct Chunks {
    ByteView header;
    ByteView palette;
    ByteView transparency;
    std::vector<ByteView> data;
};

/// Nothing unless every checksum is right and the chunks that matter come in the standard order.
std::optional<Chunks> split_chunks(ByteView file) {
    constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";
    constexpr std::size_t type_size = 4, crc_size = 4, frame_size = 12;
    if (!as_text(file).starts_with(signature)) return std::nullopt;

    Chunks chunks;
    std::string_view previous;
    ByteReader reader(file.subspan(signature.size()));
    while (reader.remaining() >= frame_size) {
        const std::size_t size = reader.read_big_endian<std::uint32_t>();
        if (reader.remaining() < type_size + size + crc_size) break;
        const ByteView checked = reader.take(type_size + size);
        if (reader.read_big_endian<std::uint32_t>() != libdeflate_crc32(0, checked.data(), checked.size())) break;

        const std::string_view type = as_text(checked.first(type_size));
        const ByteView body = checked.subspan(type_size);
        const bool before_data = chunks.data.empty();
        const bool before_transparency = before_data && chunks.transparency.empty();
        if (type == "IHDR" && previous.empty()) {
            chunks.header = body;
        } else if (type == "PLTE" && before_transparency && chunks.palette.empty()) {
            chunks.palette = body;
        } else if (type == "tRNS" && before_transparency) {
            chunks.transparency = body;
        } else if (type == "IDAT" && (before_data || previous == "IDAT")) {
            chunks.data.push_back(body);
        } else if (type == "IEND" && !before_data) {
            return chunks;
        } else if (const bool optional = type[0] >= 'a' && type[0] <= 'z'; !optional || type == "tRNS") {
            break;
        }
        previous = type;
    }
    return std::nullopt;
}

struct PlainLayout {
    int bits = 0;
    int channels = 0;
    std::optional<Palette> palette;
};

std::optional<Palette> read_palette(const Chunks& chunks) {
    const std::size_t colors = chunks.palette.size() / 3;
    if (colors == 0 || colors > 256 || chunks.palette.size() % 3 || chunks.transparency.size() > colors) {
        return std::nullopt;
    }
    Palette palette(256, opaque_black);
    for (std::size_t i = 0; i < colors; ++i) std::copy_n(&chunks.palette[3 * i], 3, palette[i].begin());
    for (std::size_t i = 0; i < chunks.transparency.size(); ++i) palette[i][3] = chunks.transparency[i];
    return palette;
}

std::optional<PlainLayout> plain_layout(const Chunks& chunks) {
    // After the size come the bits, the colour type, and the methods of compression, filtering and interlacing.
    const ByteView header = chunks.header;
    if (header.size() != 13 || header[10] || header[11] || header[12]) return std::nullopt;
    const int bits = header[8];
    if (header[9] == Indexed && bits == 8) {
        auto palette = read_palette(chunks);
        return palette ? std::optional(PlainLayout{bits, 1, std::move(palette)}) : std::nullopt;
    }
    if ((bits != 8 && bits != 16) || !chunks.transparency.empty()) return std::nullopt;
    switch (header[9]) {
    case Grey: return PlainLayout{bits, 1};
    case GreyAlpha: return PlainLayout{bits, 2};
    case Rgb: return PlainLayout{bits, 3};
    case Rgba: return PlainLayout{bits, 4};
    default: return std::nullopt;
    }
}

/// Whether the pieces make a sound zlib stream that fills `out` exactly.
bool inflate(std::span<const ByteView> pieces, std::span<std::uint8_t> out) {
    Bytes joined;
    if (pieces.size() > 1) {
        joined.reserve(pieces.back().data() + pieces.back().size() - pieces.front().data());
        for (const ByteView piece : pieces) joined.insert(joined.end(), piece.begin(), piece.end());
    }
    const ByteView stream = pieces.size() > 1 ? joined : pieces.front();
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    return inflater && libdeflate_zlib_decompress(inflater.get(), stream.data(), stream.size(), out.data(), out.size(),
                                                  nullptr) == LIBDEFLATE_SUCCESS;
}

template <typename Channel, int Channels>
void widen(const std::uint8_t* in, int width, Channel* out) {
    for (int x = 0; x < width; ++x, in += Channels * sizeof(Channel), out += 4) {
        const auto channel = [in](int c) -> Channel {
            return sizeof(Channel) == 1 ? in[c] : in[2 * c] << 8 | in[2 * c + 1];
        };
        constexpr bool has_color = Channels >= 3, has_alpha = Channels % 2 == 0;
        const std::array pixel{channel(0), channel(has_color ? 1 : 0), channel(has_color ? 2 : 0),
                               has_alpha ? channel(Channels - 1) : full_scale<Channel>};
        std::memcpy(out, &pixel, sizeof pixel);
    }
}

/// The commonest layout by far: each pixel is one load, whose fourth byte gives way to alpha.
template <>
void widen<std::uint8_t, 3>(const std::uint8_t* in, int width, std::uint8_t* out) {
#pragma GCC unroll 4
    for (int x = 0; x < width; ++x, in += 3, out += 4) {
        std::uint32_t pixel = 0;
        std::memcpy(&pixel, in, sizeof pixel);
        pixel |= 0xff000000;
        std::memcpy(out, &pixel, sizeof pixel);
    }
}

template <typename Channel>
void widen_row(const std::uint8_t* in, int channels, Image& image, int y) {
    constexpr std::array by_channels{widen<Channel, 1>, widen<Channel, 2>, widen<Channel, 3>, widen<Channel, 4>};
    by_channels[channels - 1](in, image.width(), image.row<Channel>(y));
}

} // namespace

std::optional<SourceImage> read_plain_png(ByteView file) {
    const auto [extent, depth] = peek_png(read_at(file));
    const auto chunks = split_chunks(file);
    const auto layout = chunks ? plain_layout(*chunks) : std::nullopt;
    if (!layout) return std::nullopt;

    // The filtered rows are inflated into the far end of the image's own memory. Each is at most one byte longer than
    // the finished row, so with a spare byte a row, finished rows never catch up with those still to be read.
    const std::size_t pixel_bytes = layout->channels * layout->bits / 8;
    const std::size_t row_bytes = pixel_bytes * extent.width;
    Image image(extent, depth, extent.height + PngUnfilter::overread);
    std::uint8_t* const end = image.bytes().data() + image.bytes().size() + extent.height;
    const std::span filtered(end - (1 + row_bytes) * extent.height, end);
    if (!inflate(chunks->data, filtered)) return std::nullopt;

    PngUnfilter unfilter(row_bytes, pixel_bytes);
    for (int y = 0; y < extent.height; ++y) {
        const std::uint8_t* row = unfilter.next_row(&filtered[(1 + row_bytes) * y], y == extent.height - 1);
        if (!row) return std::nullopt;
        if (layout->palette) {
            look_up({row, row_bytes}, 8, *layout->palette, pixels_of_row(image, y));
        } else if (depth == Depth::U8) {
            widen_row<std::uint8_t>(row, layout->channels, image, y);
        } else {
            widen_row<std::uint16_t>(row, layout->channels, image, y);
        }
    }
    return SourceImage{std::move(image), layout->bits};
}

} // namespace smelt::texture
