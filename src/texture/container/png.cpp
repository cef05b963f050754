// Follows the PNG specification. Rows are filtered on every thread and deflated at once by libdeflate, which is
// several times as fast as the zlib behind libpng.

#include "texture/container/png.hpp"

#include "base/byte_io.hpp"
#include "base/parallel.hpp"
#include "texture/container/metadata_record.hpp"

#include <libdeflate.h>

namespace smelt::texture {
namespace {

constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";

/// By the case of its letters: optional, private, and not to be kept by an editor that changes the pixels.
constexpr std::string_view metadata_chunk = "smLT";

/// Higher levels cost much more time than they save bytes.
constexpr int deflate_level = 6;

/// A chunk's length must fit in 31 bits.
constexpr std::size_t max_chunk_size = 1 << 30;

/// Which bytes of each texel go into the file.
struct Packing {
    std::size_t texel_bytes = 0;
    std::size_t channel_bytes = 0;
    std::size_t channels = 0;

    std::size_t pixel_bytes() const { return channels * channel_bytes; }
};

Packing packing_for(ByteView texels, const FormatInfo& format) {
    Packing packing{static_cast<std::size_t>(format.block_bytes), bytes_per_pixel(format.depth) / 4};
    packing.channels = packing.texel_bytes / packing.channel_bytes;
    if (format.channels < 4) return packing;
    for (std::size_t end = packing.texel_bytes; end <= texels.size(); end += packing.texel_bytes) {
        if ((texels[end - 1] & texels[end - packing.channel_bytes]) != 0xff) return packing;
    }
    --packing.channels;
    return packing;
}

/// Drops unused alpha, and makes 16-bit channels big-endian.
void pack_row(const std::uint8_t* in, Packing packing, std::span<std::uint8_t> out) {
    const std::size_t size = packing.pixel_bytes(), swap = packing.channel_bytes - 1;
    for (std::size_t at = 0; at < out.size(); at += size, in += packing.texel_bytes) {
        for (std::size_t i = 0; i < size; ++i) out[at + i] = in[i ^ swap];
    }
}

/// Each row gets the filter that leaves the smallest differences, as the specification suggests.
class RowFilter {
public:
    RowFilter(std::size_t row_bytes, std::size_t pixel_bytes)
        : row_bytes_(row_bytes), pixel_bytes_(pixel_bytes), row_(pixel_bytes + row_bytes + batch), above_(row_),
          trial_(row_) {}

    /// Room for the next row. The last one becomes the row above it.
    std::span<std::uint8_t> next_row() {
        std::swap(row_, above_);
        return {&row_[pixel_bytes_], row_bytes_};
    }

    /// Writes a filter's number and the filtered row.
    void write(std::uint8_t* out) {
        std::size_t least = SIZE_MAX;
        const auto consider = [&](std::uint8_t number, auto predict) {
            if (const std::size_t cost = try_filter(predict); cost < least) {
                least = cost;
                *out = number;
                std::copy_n(trial_.data(), row_bytes_, out + 1);
            }
        };
        consider(1, [](int left, int, int) { return left; });
        consider(2, [](int, int up, int) { return up; });
        consider(3, [](int left, int up, int) { return (left + up) / 2; });
        consider(4, [](int left, int up, int corner) { return paeth(left, up, corner); });
    }

private:
    /// A loop of a fixed length is one that the compiler turns into vector code. Rows are padded to suit.
    static constexpr std::size_t batch = 32;

    static int paeth(int left, int up, int corner) {
        const auto distance = [](std::int16_t step) { return std::max<std::int16_t>(step, -step); };
        const auto to_left = distance(up - corner), to_up = distance(left - corner);
        const auto to_corner = distance(left + up - 2 * corner);
        const int other = to_up <= to_corner ? up : corner;
        return to_left <= std::min(to_up, to_corner) ? left : other;
    }

    std::size_t try_filter(auto predict) {
        std::size_t cost = 0;
        for (std::size_t at = 0; at < row_bytes_; at += batch) {
            const std::uint8_t *left = &row_[at], *here = left + pixel_bytes_;
            const std::uint8_t *corner = &above_[at], *up = corner + pixel_bytes_;
            std::array<std::uint8_t, batch> differences;
            std::uint16_t sum = 0;
            for (std::size_t i = 0; i < batch; ++i) {
                differences[i] = here[i] - predict(left[i], up[i], corner[i]);
                sum += std::min<std::uint8_t>(differences[i], -differences[i]);
            }
            std::ranges::copy(differences, &trial_[at]);
            cost += sum;
        }
        return cost;
    }

    std::size_t row_bytes_;
    std::size_t pixel_bytes_;
    /// These two start with the pixel of zeros that filters see left of a row.
    Bytes row_;
    Bytes above_;
    Bytes trial_;
};

Bytes filter_rows(ByteView texels, Extent extent, Packing packing) {
    const std::size_t pitch = extent.width * packing.texel_bytes, row_bytes = extent.width * packing.pixel_bytes();
    Bytes filtered((1 + row_bytes) * extent.height);
    parallel_for(extent.height, rows_per_task(extent.width), [&](std::size_t begin, std::size_t end) {
        RowFilter filter(row_bytes, packing.pixel_bytes());
        if (begin > 0) pack_row(&texels[(begin - 1) * pitch], packing, filter.next_row());
        for (std::size_t y = begin; y < end; ++y) {
            pack_row(&texels[y * pitch], packing, filter.next_row());
            filter.write(&filtered[y * (1 + row_bytes)]);
        }
    });
    return filtered;
}

void append_big_endian(Bytes& out, std::uint32_t number) {
    for (int shift = 24; shift >= 0; shift -= 8) out.push_back(number >> shift);
}

void append_chunk(Bytes& file, std::string_view type, ByteView body) {
    append_big_endian(file, body.size());
    const std::size_t start = file.size();
    append(file, as_bytes(type));
    append(file, body);
    append_big_endian(file, libdeflate_crc32(0, &file[start], file.size() - start));
}

Bytes header_for(Extent extent, Packing packing) {
    constexpr std::array<std::uint8_t, 4> color_type_by_channels{0, 4, 2, 6};
    Bytes header;
    append_big_endian(header, extent.width);
    append_big_endian(header, extent.height);
    header.push_back(8 * packing.channel_bytes);
    header.push_back(color_type_by_channels[packing.channels - 1]);
    // The only methods of compression and filtering, and no interlacing.
    header.resize(header.size() + 3);
    return header;
}

} // namespace

bool png_holds(Format format) {
    constexpr std::array formats{Format::R8, Format::L8, Format::La8, Format::Rgba8, Format::R16, Format::Rgba16};
    return std::ranges::count(formats, format) > 0;
}

Bytes write_png(ByteView texels, const Layout& layout, const Metadata& metadata) {
    const Packing packing = packing_for(texels, info(layout.format));
    const Bytes stream = compress(Compression::Zlib, deflate_level, filter_rows(texels, layout.extent, packing));

    Bytes file = to_bytes(signature);
    append_chunk(file, "IHDR", header_for(layout.extent, packing));
    constexpr std::array<std::uint8_t, 1> perceptual_intent{0};
    if (layout.colorspace == Colorspace::Srgb) append_chunk(file, "sRGB", perceptual_intent);
    append_chunk(file, metadata_chunk, pack_metadata(metadata));
    for (ByteReader rest(stream); rest.remaining() > 0;) {
        append_chunk(file, "IDAT", rest.take(std::min(rest.remaining(), max_chunk_size)));
    }
    append_chunk(file, "IEND", {});
    return file;
}

std::optional<Metadata> png_metadata(ByteView file) {
    ByteReader reader(file);
    reader.seek(signature.size());
    while (true) {
        const auto size = reader.read_big_endian<std::uint32_t>();
        const std::string_view type = as_text(reader.take(4));
        if (type == "IDAT") return std::nullopt;
        const ByteView body = reader.take(size);
        if (type == metadata_chunk) return unpack_metadata(body);
        reader.take(sizeof(std::uint32_t));
    }
}

} // namespace smelt::texture
