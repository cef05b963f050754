// Follows "Radiance File Formats" by Greg Ward.

#include "texture/read/fixups.hpp"
#include "texture/read/pixel_rows.hpp"
#include "texture/read/readers.hpp"

#include <cmath>
#include <sstream>

namespace smelt::texture {
namespace {

struct Header {
    /// As stored: a row is a scanline, whichever way that runs.
    Extent extent;
    int orientation = upright;
    std::size_t size = 0;
};

[[noreturn]] void throw_damaged(std::string_view cause) {
    throw_undecodable("Radiance", cause);
}

/// A line such as "-Y 512 +X 1024" names the axis across scanlines, then the one along them. Y points up.
Header parse_resolution(std::string_view line) {
    // In the order of TIFF's orientations.
    constexpr std::array orientations{"-Y+X", "-Y-X", "+Y-X", "+Y+X", "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
    std::istringstream words{std::string(line)};
    std::string across, along;
    std::int64_t scanlines = 0, length = 0;
    words >> across >> scanlines >> along >> length;
    const auto found = std::ranges::find(orientations, across + along);
    if (!words || found == orientations.end()) throw_damaged("the line that gives its size is damaged");
    return {checked_extent(length, scanlines), upright + static_cast<int>(found - orientations.begin())};
}

Header read_header(const ReadAt& file) {
    // Every tool that touches a picture adds a line, but never this many.
    constexpr std::size_t longest_header = 1 << 16;
    const Bytes start = file(0, longest_header);
    std::string_view rest = as_text(start);
    const auto next_line = [&] {
        const std::size_t end = rest.find('\n');
        if (end == std::string_view::npos && start.size() < longest_header) throw_truncated();
        if (end == std::string_view::npos) throw_damaged("its header has no end");
        const std::string_view line = rest.substr(0, end);
        rest.remove_prefix(end + 1);
        return line.substr(0, line.find_last_not_of("\r ") + 1);
    };
    for (std::string_view line = next_line(); !line.empty(); line = next_line()) {
        if (line.starts_with("FORMAT=") && !line.ends_with("32-bit_rle_rgbe")) {
            throw Error("the Radiance file doesn't hold RGBE pixels, the only kind that Smelt reads",
                        "save it as RGBE or as OpenEXR");
        }
    }
    Header header = parse_resolution(next_line());
    header.size = start.size() - rest.size();
    return header;
}

/// The usual coding: each of a pixel's four bytes has runs and literals of its own.
void read_channel_runs(ByteReader& reader, std::span<Pixel8> row) {
    for (int c = 0; c < 4; ++c) {
        for (std::size_t x = 0; x < row.size();) {
            const std::size_t code = reader.read<std::uint8_t>();
            const bool is_run = code > 128;
            const std::size_t count = is_run ? code - 128 : code;
            if (count == 0 || count > row.size() - x) throw_damaged("a run doesn't fit its scanline");
            const ByteView values = reader.take(is_run ? 1 : count);
            for (std::size_t i = 0; i < count; ++i) row[x++][c] = values[is_run ? 0 : i];
        }
    }
}

/// Flat pixels, among which (1, 1, 1, n) repeats the one before. Each further such marker is a higher byte of the
/// count.
void read_pixel_runs(ByteReader& reader, std::span<Pixel8> row) {
    int shift = 0;
    for (std::size_t x = 0; x < row.size();) {
        const auto pixel = reader.read<Pixel8>();
        if (pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1) {
            row[x++] = pixel;
            shift = 0;
            continue;
        }
        const std::size_t count = std::size_t{pixel[3]} << shift;
        if (x == 0 || shift > 16 || count > row.size() - x) throw_damaged("a run doesn't fit its scanline");
        std::ranges::fill(row.subspan(x, count), Pixel8(row[x - 1]));
        x += count;
        shift += 8;
    }
}

void read_scanline(ByteReader& reader, std::span<Pixel8> row) {
    const auto marker = ByteReader(reader).read<Pixel8>();
    const std::size_t length = marker[2] << 8 | marker[3];
    if (marker[0] != 2 || marker[1] != 2 || marker[2] >= 128) return read_pixel_runs(reader, row);
    if (length != row.size()) throw_damaged("a scanline has the wrong length");
    reader.take(sizeof marker);
    read_channel_runs(reader, row);
}

/// Radiance itself adds half a step to each fraction. Like most other readers we don't, so that 0 and 1 stay exact.
void to_floats(std::span<const Pixel8> row, float* out) {
    constexpr int bias = 128, fraction_bits = 8;
    for (const Pixel8& pixel : row) {
        const float step = pixel[3] ? std::ldexp(1.0f, pixel[3] - bias - fraction_bits) : 0;
        for (int c = 0; c < 3; ++c) *out++ = pixel[c] * step;
        *out++ = 1;
    }
}

} // namespace

bool is_radiance(ByteView start) {
    // A program's name follows: "RADIANCE" or "RGBE" as a rule, but panorama stitchers put their own.
    return as_text(start).starts_with("#?");
}

ImageHeader peek_radiance(const ReadAt& file) {
    return {read_header(file).extent, Depth::F32};
}

SourceImage read_radiance(ByteView file) {
    const Header header = read_header(read_at(file));
    ByteReader reader(file.subspan(header.size));
    if (reader.remaining() < sizeof(Pixel8) * header.extent.height) throw_truncated();
    Image image(header.extent, Depth::F32);
    std::vector<Pixel8> row(image.width());
    for (int y = 0; y < image.height(); ++y) {
        read_scanline(reader, row);
        to_floats(row, image.row<float>(y));
    }
    return {apply_orientation(std::move(image), header.orientation), 8, true};
}

} // namespace smelt::texture
