// Writes a baseline TIFF: little-endian, uncompressed and in one strip, so that its bytes depend on no library.

#include "base/byte_io.hpp"
#include "dialects/cryengine/textures/crytif.hpp"
#include "dialects/cryengine/textures/flat_image.hpp"
#include "texture/channels.hpp"

namespace smelt::cryengine {
namespace {

enum class Tag : std::uint16_t {
    Width = 256,
    Height = 257,
    BitsPerSample = 258,
    Compression = 259,
    Photometric = 262,
    StripOffsets = 273,
    SamplesPerPixel = 277,
    RowsPerStrip = 278,
    StripByteCounts = 279,
    XResolution = 282,
    YResolution = 283,
    PlanarConfiguration = 284,
    ResolutionUnit = 296,
    ExtraSamples = 338,
    SampleFormat = 339,
};

enum class Type : std::uint16_t { Short = 3, Long = 4, Rational = 5 };

constexpr std::uint16_t uncompressed = 1, rgb = 2, interleaved = 1, inches = 2, straight_alpha = 2;
constexpr std::uint16_t unsigned_samples = 1, float_samples = 3;

struct Entry {
    Tag tag;
    Type type;
    std::uint32_t count;
    /// Or the offset of values that don't fit here.
    std::uint32_t value;
};

/// The header, and the values that are too long for their entries. The pixels follow it.
struct Start {
    std::array<char, 4> signature{'I', 'I', '*', 0};
    std::uint32_t directory_offset = 0;
    std::array<std::uint16_t, 4> bits{};
    std::array<std::uint16_t, 4> sample_formats{};
    std::array<std::uint32_t, 2> resolution{72, 1};
};

std::vector<Entry> entries_for(texture::Extent extent, std::uint32_t channels, std::uint32_t pixel_bytes) {
    const std::uint32_t width = extent.width, height = extent.height;
    std::vector<Entry> entries{
        {Tag::Width, Type::Long, 1, width},
        {Tag::Height, Type::Long, 1, height},
        {Tag::BitsPerSample, Type::Short, channels, offsetof(Start, bits)},
        {Tag::Compression, Type::Short, 1, uncompressed},
        {Tag::Photometric, Type::Short, 1, rgb},
        {Tag::StripOffsets, Type::Long, 1, sizeof(Start)},
        {Tag::SamplesPerPixel, Type::Short, 1, channels},
        {Tag::RowsPerStrip, Type::Long, 1, height},
        {Tag::StripByteCounts, Type::Long, 1, pixel_bytes},
        {Tag::XResolution, Type::Rational, 1, offsetof(Start, resolution)},
        {Tag::YResolution, Type::Rational, 1, offsetof(Start, resolution)},
        {Tag::PlanarConfiguration, Type::Short, 1, interleaved},
        {Tag::ResolutionUnit, Type::Short, 1, inches},
    };
    if (channels == 4) entries.push_back({Tag::ExtraSamples, Type::Short, 1, straight_alpha});
    entries.push_back({Tag::SampleFormat, Type::Short, channels, offsetof(Start, sample_formats)});
    return entries;
}

Bytes write_tiff(texture::PixelView pixels) {
    const std::size_t channels = used_channels(pixels).alpha ? 4 : 3;
    const std::size_t sample_size = bytes_per_pixel(pixels.depth) / 4, area = extent_of(pixels).area();
    const std::uint64_t pixel_bytes = area * channels * sample_size;
    constexpr std::uint64_t room_for_tags = 1 << 16;
    if (pixel_bytes + room_for_tags > std::numeric_limits<std::uint32_t>::max()) {
        throw Error("the image is over the 4 GiB that a TIFF holds", "scale it down");
    }

    Start start{.directory_offset = static_cast<std::uint32_t>(sizeof(Start) + pixel_bytes + pixel_bytes % 2)};
    start.bits.fill(8 * sample_size);
    start.sample_formats.fill(pixels.depth == texture::Depth::F32 ? float_samples : unsigned_samples);
    Bytes file;
    file.reserve(pixel_bytes + room_for_tags);
    append_value(file, start);
    file.resize(start.directory_offset);
    std::uint8_t* out = &file[sizeof start];
    for (std::size_t i = 0; i < area; ++i) {
        out = std::copy_n(pixels.data + i * 4 * sample_size, channels * sample_size, out);
    }

    const std::vector<Entry> entries = entries_for(extent_of(pixels), channels, pixel_bytes);
    append_value(file, static_cast<std::uint16_t>(entries.size()));
    for (const Entry& entry : entries) append_value(file, entry);
    constexpr std::uint32_t no_next_directory = 0;
    append_value(file, no_next_directory);
    return file;
}

} // namespace

Bytes convert_to_tiff(ByteView image) {
    Bytes file(image.begin(), image.end());
    if (is_tiff(file)) return file;
    return write_tiff(read_flat_image(std::move(file))->view());
}

} // namespace smelt::cryengine
