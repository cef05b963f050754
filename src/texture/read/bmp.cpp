// Follows "Bitmap Storage" and "Bitmap Compression" in Microsoft's GDI documentation. stb_image would accept truncated
// files, and it refuses run-length coding and the 56-byte header that Photoshop and GIMP write.

#include "texture/read/fixups.hpp"
#include "texture/read/pixel_rows.hpp"
#include "texture/read/readers.hpp"

#include <fmt/core.h>

#include <utility>

namespace smelt::texture {
namespace {

enum Compression : std::uint32_t { Plain = 0, Runs8 = 1, Runs4 = 2, Masks = 3, MasksWithAlpha = 6 };

constexpr std::size_t file_header_size = 14;
/// OS/2's header, Windows' usual one, and the first that has room for an alpha mask.
constexpr std::uint32_t core_header_size = 12, info_header_size = 40, alpha_header_size = 56;

struct Header {
    std::uint32_t pixels_offset = 0;
    std::uint32_t size = 0;
    Extent extent;
    bool top_down = false;
    int bits = 0;
    std::uint32_t compression = Plain;
    std::uint32_t pixels_size = 0;
};

Header read_header(const ReadAt& file) {
    const auto field = [&](int offset, int size) {
        return static_cast<std::uint32_t>(number_at(file, offset, size, std::endian::little));
    };
    Header header{.pixels_offset = field(10, 4), .size = field(14, 4)};
    if (header.size == core_header_size) {
        header.extent = checked_extent(field(18, 2), field(20, 2));
        header.bits = static_cast<int>(field(24, 2));
    } else {
        const std::int64_t height = static_cast<std::int32_t>(field(22, 4));
        header.extent = checked_extent(static_cast<std::int32_t>(field(18, 4)), std::abs(height));
        header.top_down = height < 0;
        header.bits = static_cast<int>(field(28, 2));
        header.compression = field(30, 4);
        header.pixels_size = field(34, 4);
    }
    return header;
}

bool is_supported(const Header& header) {
    const int bits = header.bits;
    switch (header.compression) {
    case Plain: return bits == 24 || (std::has_single_bit(static_cast<unsigned>(bits)) && bits <= 32);
    case Runs8: return bits == 8;
    case Runs4: return bits == 4;
    case Masks:
    case MasksWithAlpha: return bits == 16 || bits == 32;
    default: return false;
    }
}

/// The palette is whatever lies between the header and the pixels; the header's own count is often left at zero.
Palette read_palette(ByteReader reader, const Header& header) {
    const std::size_t entry_size = header.size == core_header_size ? 3 : 4;
    reader.seek(file_header_size + header.size);
    if (header.pixels_offset < reader.position() + entry_size) throw_undecodable("BMP", "its palette is missing");
    Palette palette(256, opaque_black);
    for (Pixel8& color : palette) {
        if (reader.position() + entry_size > header.pixels_offset) break;
        const ByteView entry = reader.take(entry_size);
        color = {entry[2], entry[1], entry[0], 255};
    }
    return palette;
}

BitFields read_fields(ByteReader reader, const Header& header) {
    BitFields fields = BitFields::bgra(header.bits / 8);
    if (header.bits == 16) fields.masks[3] = 0;
    if (header.compression == Plain) return fields;

    // The masks are at the same place whether the header includes them or they follow it.
    reader.seek(file_header_size + info_header_size);
    const bool has_alpha = header.compression == MasksWithAlpha || header.size >= alpha_header_size;
    for (int c = 0; c < 4; ++c) fields.masks[c] = c < 3 || has_alpha ? reader.read<std::uint32_t>() : 0;
    return fields;
}

/// One index a byte, with no padding. Pixels that the runs skip get index zero.
Bytes expand_runs(ByteReader reader, const Header& header) {
    enum Escape : std::uint8_t { EndOfRow, EndOfImage, Skip };
    const auto [width, height] = header.extent;
    Bytes indices;
    std::int64_t x = 0, y = 0;
    const auto put = [&](std::uint64_t index) {
        // Growing with the data keeps a short file with a huge header cheap. Some writers code a row's padding too.
        if (std::cmp_less(indices.size(), (y + 1) * width)) indices.resize((y + 1) * width);
        if (x < width) indices[y * width + x++] = static_cast<std::uint8_t>(index);
    };
    while (y < height) {
        const auto [count, value] = reader.read<std::array<std::uint8_t, 2>>();
        if (count > 0) {
            for (int i = 0; i < count; ++i) put(packed_number(&value, i % (8 / header.bits), header.bits));
        } else if (value == EndOfRow) {
            x = 0;
            ++y;
        } else if (value == EndOfImage) {
            break;
        } else if (value == Skip) {
            x += reader.read<std::uint8_t>();
            y += reader.read<std::uint8_t>();
        } else {
            const ByteView literal = reader.take((value * header.bits + 15) / 16 * 2);
            for (int i = 0; i < value; ++i) put(packed_number(literal.data(), i, header.bits));
        }
    }
    indices.resize(header.extent.area());
    return indices;
}

} // namespace

bool is_bmp(ByteView start) {
    if (!as_text(start).starts_with("BM")) return false;
    if (start.size() < signature_size) return true;
    // Two letters alone would match text files too.
    const auto size = ByteReader(start.subspan(file_header_size)).read<std::uint32_t>();
    return size == core_header_size || (size >= info_header_size && size < 256);
}

ImageHeader peek_bmp(const ReadAt& file) {
    return {read_header(file).extent};
}

SourceImage read_bmp(ByteView file) {
    const Header header = read_header(read_at(file));
    if (!is_supported(header)) {
        throw Error(fmt::format("Smelt doesn't read BMP files with compression {} at {} bits a pixel",
                                header.compression, header.bits),
                    "save it as PNG");
    }
    ByteReader reader(file);
    reader.seek(header.pixels_offset);
    Image image(header.extent, Depth::U8);
    const auto for_each_row = [&](ByteView rows, auto convert) {
        const std::size_t pitch = rows.size() / image.height();
        for (int y = 0; y < image.height(); ++y) {
            convert(rows.subspan(y * pitch, pitch), pixels_of_row(image, header.top_down ? y : image.height() - 1 - y));
        }
    };
    const std::size_t padded_row = (image.width() * header.bits + 31) / 32 * 4;

    if (header.bits > 8) {
        const BitFields fields = read_fields(reader, header);
        for_each_row(reader.take(padded_row * image.height()), [&](ByteView in, auto out) { fields.unpack(in, out); });
        if (fields.masks[3]) make_opaque_if_alpha_is_blank(image);
        return {std::move(image), fields.channel_bits()};
    }
    const Palette palette = read_palette(reader, header);
    if (header.compression == Plain) {
        for_each_row(reader.take(padded_row * image.height()),
                     [&](ByteView in, auto out) { look_up(in, header.bits, palette, out); });
    } else {
        if (header.pixels_size > reader.remaining()) throw_truncated();
        for_each_row(expand_runs(reader, header), [&](ByteView in, auto out) { look_up(in, 8, palette, out); });
    }
    return {std::move(image)};
}

} // namespace smelt::texture
