// Follows Truevision's TGA File Format Specification, version 2.0. stb_image would accept truncated files, and it
// ignores right-to-left rows, one-bit alpha and a palette's first index.

#include "texture/read/fixups.hpp"
#include "texture/read/pixel_rows.hpp"
#include "texture/read/readers.hpp"

namespace smelt::texture {
namespace {

enum Kind : std::uint8_t { Indexed = 1, TrueColor = 2, Grey = 3 };

#pragma pack(push, 1)
struct Header {
    std::uint8_t id_size;
    std::uint8_t has_palette;
    std::uint8_t image_type;
    std::uint16_t first_index;
    std::uint16_t palette_size;
    std::uint8_t palette_bits;
    std::uint16_t screen_x, screen_y;
    std::uint16_t width, height;
    std::uint8_t pixel_bits;
    std::uint8_t descriptor;

    int kind() const { return image_type & ~8; }
    bool run_length_coded() const { return image_type & 8; }
    int alpha_bits() const { return descriptor & 0xf; }
    bool right_to_left() const { return descriptor & 0x10; }
    bool top_down() const { return descriptor & 0x20; }
    int color_bits() const { return kind() == Indexed ? palette_bits : pixel_bits; }
};
#pragma pack(pop)

static_assert(sizeof(Header) == signature_size);

int whole_bytes(int bits) {
    return (bits + 7) / 8;
}

BitFields color_fields(const Header& header) {
    const int bytes = whole_bytes(header.color_bits());
    if (header.kind() == Grey) return {bytes, {0xff, 0xff, 0xff, bytes == 2 ? 0xff00u : 0}};
    BitFields fields = BitFields::bgra(bytes);
    if (bytes == 2 && (header.color_bits() == 15 || header.alpha_bits() == 0)) fields.masks[3] = 0;
    return fields;
}

/// Empty for pixels that are colours themselves, which may still follow a palette that they don't use.
Palette read_palette(ByteReader& reader, const Header& header) {
    const ByteView entries = reader.take(header.has_palette * header.palette_size * whole_bytes(header.palette_bits));
    Palette palette;
    if (header.kind() == Indexed) {
        palette.assign(std::max(1 << header.pixel_bits, header.first_index + header.palette_size), opaque_black);
        color_fields(header).unpack(entries, std::span(palette).subspan(header.first_index, header.palette_size));
    } else if (header.pixel_bits == 8) {
        for (int i = 0; i < 256; ++i) palette.push_back(std::bit_cast<Pixel8>(0xff000000 | i * 0x010101));
    }
    return palette;
}

/// Expands packets that may, against the specification but as many writers have it, run on into the next row.
class RunLengthRows {
public:
    RunLengthRows(ByteReader& reader, std::size_t pixel_bytes) : reader_(reader), pixel_bytes_(pixel_bytes) {}

    ByteView take(std::size_t size) {
        pending_.erase(pending_.begin(), pending_.begin() + static_cast<std::ptrdiff_t>(taken_));
        while (pending_.size() < size) expand_packet();
        taken_ = size;
        return ByteView(pending_).first(size);
    }

private:
    void expand_packet() {
        const auto packet = reader_.read<std::uint8_t>();
        const std::size_t size = ((packet & 0x7f) + 1) * pixel_bytes_;
        const std::size_t start = pending_.size();
        const ByteView literal = reader_.take(packet & 0x80 ? pixel_bytes_ : size);
        pending_.resize(start + size);
        std::uint8_t* out = &pending_[start];
        std::ranges::copy(literal, out);
        for (std::size_t i = literal.size(); i < size; ++i) out[i] = out[i - pixel_bytes_];
    }

    ByteReader& reader_;
    std::size_t pixel_bytes_;
    Bytes pending_;
    std::size_t taken_ = 0;
};

enum class Attributes : std::uint8_t { Absent, Meaningless, Retained, Alpha, Premultiplied };

/// What the extension area, if there is one, says that the fourth channel holds.
std::optional<Attributes> declared_attributes(ByteView file) {
    constexpr std::string_view signature{"TRUEVISION-XFILE.\0", 18};
    constexpr std::size_t footer_size = 26, attributes_offset = 494;
    if (file.size() < footer_size || !as_text(file).ends_with(signature)) return std::nullopt;
    const std::size_t area = ByteReader(file.last(footer_size)).read<std::uint32_t>();
    if (area == 0 || area + attributes_offset >= file.size()) return std::nullopt;
    return Attributes{file[area + attributes_offset]};
}

void settle_alpha(Image& image, const Header& header, std::optional<Attributes> attributes) {
    if (attributes == Attributes::Absent || attributes == Attributes::Meaningless) return make_opaque(image);
    if (attributes == Attributes::Premultiplied) return unpremultiply(image);
    // Writers store real alpha without counting its bits in the header, and count a 16th bit that they never set.
    if (header.alpha_bits() < 8) make_opaque_if_alpha_is_blank(image);
}

} // namespace

bool is_tga(ByteView start) {
    if (start.size() < sizeof(Header)) return false;
    const auto header = ByteReader(start).read<Header>();
    const int bits = header.color_bits();
    const bool color = bits == 15 || bits == 16 || bits == 24 || bits == 32;
    const bool one_or_two_bytes = header.pixel_bits == 8 || header.pixel_bits == 16;
    if (header.has_palette > 1 || header.width == 0 || header.height == 0 || header.descriptor & 0xc0) return false;
    switch (header.kind()) {
    case Indexed: return header.has_palette && color && one_or_two_bytes;
    case TrueColor: return color;
    case Grey: return one_or_two_bytes;
    default: return false;
    }
}

ImageHeader peek_tga(const ReadAt& file) {
    const Bytes start = file(0, sizeof(Header));
    const auto header = ByteReader(start).read<Header>();
    return {checked_extent(header.width, header.height)};
}

SourceImage read_tga(ByteView file) {
    ByteReader reader(file);
    const auto header = reader.read<Header>();
    Image image(checked_extent(header.width, header.height), Depth::U8);
    reader.take(header.id_size);
    const Palette palette = read_palette(reader, header);
    const BitFields fields = color_fields(header);

    const std::size_t pixel_bytes = whole_bytes(header.pixel_bits);
    const std::size_t row_bytes = pixel_bytes * image.width();
    const auto put_row = [&](int y, ByteView row) {
        const auto out = pixels_of_row(image, header.top_down() ? y : image.height() - 1 - y);
        palette.empty() ? fields.unpack(row, out) : look_up(row, header.pixel_bits, palette, out);
    };
    if (header.run_length_coded()) {
        RunLengthRows runs(reader, pixel_bytes);
        for (int y = 0; y < image.height(); ++y) put_row(y, runs.take(row_bytes));
    } else {
        const ByteView rows = reader.take(row_bytes * image.height());
        for_each_band(image.extent(), [&](int begin, int end) {
            for (int y = begin; y < end; ++y) put_row(y, rows.subspan(y * row_bytes, row_bytes));
        });
    }
    if (fields.masks[3]) settle_alpha(image, header, declared_attributes(file));
    return {apply_orientation(std::move(image), header.right_to_left() ? mirrored : upright), fields.channel_bits()};
}

} // namespace smelt::texture
