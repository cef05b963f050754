#include "texture/read/fixups.hpp"
#include "texture/read/readers.hpp"
#include "texture/read/tiff_file.hpp"
#include "texture/read/tiff_samples.hpp"

#include <fmt/core.h>

namespace smelt::texture {
namespace {

using Model = SampleLayout::Model;

/// The most that is decoded at once. Larger strips are read a row at a time, and larger tiles are refused.
constexpr std::uint64_t largest_block = 64 << 20;

SampleType sample_type(const TiffFile& file) {
    return {file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE), file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT)};
}

bool is_planar(const TiffFile& file) {
    return file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
}

/// Nothing for the colour spaces that are left to libtiff's own conversion.
std::optional<Model> choose_model(TiffFile& file) {
    const bool has_color = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) >= 3;
    switch (file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, has_color ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK)) {
    case PHOTOMETRIC_MINISBLACK: return Model::Grey;
    case PHOTOMETRIC_MINISWHITE: return Model::InvertedGrey;
    case PHOTOMETRIC_PALETTE: return Model::Palette;
    case PHOTOMETRIC_RGB: return Model::Rgb;
    case PHOTOMETRIC_SEPARATED: return Model::Cmyk;
    case PHOTOMETRIC_YCBCR:
        if (file.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_JPEG || is_planar(file)) return std::nullopt;
        file.check(TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB));
        return Model::Rgb;
    default: return std::nullopt;
    }
}

std::vector<std::array<std::uint16_t, 3>> read_palette(TiffFile& file, SampleType type) {
    std::uint16_t *red = nullptr, *green = nullptr, *blue = nullptr;
    file.check(type.depth() != Depth::F32 && TIFFGetField(file.get(), TIFFTAG_COLORMAP, &red, &green, &blue));
    std::vector<std::array<std::uint16_t, 3>> palette(std::size_t{1} << type.bits);
    // Some old writers put 8-bit colours in the 16-bit entries as they are.
    bool eight_bit = true;
    for (std::size_t i = 0; i < palette.size(); ++i) eight_bit &= (red[i] | green[i] | blue[i]) < 256;
    const auto widen = [&](std::uint16_t value) -> std::uint16_t { return eight_bit ? value * 257 : value; };
    for (std::size_t i = 0; i < palette.size(); ++i) palette[i] = {widen(red[i]), widen(green[i]), widen(blue[i])};
    return palette;
}

struct Alpha {
    std::optional<int> sample;
    bool premultiplied = false;
};

/// The first extra sample that is marked as alpha. Failing that, the first of any kind: that is how Photoshop saves
/// an alpha channel, as opposed to a transparent layer.
Alpha find_alpha(const TiffFile& file, const SampleLayout& layout) {
    std::uint16_t count = 0;
    std::uint16_t* kinds = nullptr;
    TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    for (int i = 0; i < count; ++i) {
        const int sample = layout.samples_per_pixel - count + i;
        if (kinds[i] != EXTRASAMPLE_UNSPECIFIED && sample >= layout.color_samples()) {
            return {sample, kinds[i] == EXTRASAMPLE_ASSOCALPHA};
        }
    }
    return layout.samples_per_pixel > layout.color_samples() ? Alpha{layout.color_samples()} : Alpha{};
}

/// The rectangles in which a plane is decoded.
struct Blocks {
    enum class Kind { Tile, Strip, Row };

    Kind kind;
    std::int64_t width;
    std::int64_t height;
    std::uint64_t pitch;
};

Blocks choose_blocks(const TiffFile& file, Extent extent) {
    if (TIFFIsTiled(file.get())) {
        if (TIFFTileSize64(file.get()) > largest_block) throw_undecodable("TIFF", "its tiles are too large");
        return {Blocks::Kind::Tile, file.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
                file.field<std::uint32_t>(TIFFTAG_TILELENGTH), TIFFTileRowSize64(file.get())};
    }
    const std::uint64_t pitch = TIFFScanlineSize64(file.get());
    if (pitch > largest_block) throw_undecodable("TIFF", "it has too many channels");
    const std::int64_t rows = std::min<std::int64_t>(file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), extent.height);
    if (rows * pitch > largest_block) return {Blocks::Kind::Row, extent.width, 1, pitch};
    return {Blocks::Kind::Strip, extent.width, rows, pitch};
}

bool decode_block(TIFF* tiff, Blocks::Kind kind, std::uint32_t x, std::uint32_t y, std::uint16_t plane, void* out) {
    switch (kind) {
    case Blocks::Kind::Tile: return TIFFReadTile(tiff, out, x, y, 0, plane) >= 0;
    case Blocks::Kind::Strip: return TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, plane), out, -1) >= 0;
    case Blocks::Kind::Row: return TIFFReadScanline(tiff, out, y, plane) >= 0;
    }
    return false;
}

void read_plane(TiffFile& file, const SampleLayout& layout, int plane, Image& image) {
    const Blocks blocks = choose_blocks(file, image.extent());
    file.check(blocks.width > 0 && blocks.height > 0 && blocks.pitch > 0);
    Bytes block(blocks.pitch * blocks.height);
    for (std::int64_t top = 0; top < image.height(); top += blocks.height) {
        for (std::int64_t left = 0; left < image.width(); left += blocks.width) {
            file.check(decode_block(file.get(), blocks.kind, left, top, plane, block.data()));
            const std::int64_t columns = std::min(blocks.width, image.width() - left);
            for (std::int64_t row = 0; row < std::min(blocks.height, image.height() - top); ++row) {
                place_samples(layout, plane, &block[row * blocks.pitch], columns, image, left, top + row);
            }
        }
    }
}

SourceImage read_samples(TiffFile& file, Model model, Extent extent) {
    SampleLayout layout{model, sample_type(file), file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL), is_planar(file)};
    if (!layout.type.is_supported()) {
        throw_undecodable("TIFF",
                          fmt::format("its samples have {} bits in format {}", layout.type.bits, layout.type.format));
    }
    if (layout.samples_per_pixel < layout.color_samples()) throw_undecodable("TIFF", "it has too few channels");
    if (model == Model::Palette) layout.palette = read_palette(file, layout.type);
    const Alpha alpha = find_alpha(file, layout);
    layout.alpha_sample = alpha.sample;

    Image image(extent, layout.type.depth());
    for (int plane = 0; plane < (layout.planar ? layout.samples_per_pixel : 1); ++plane) {
        if (layout.uses(plane)) read_plane(file, layout, plane, image);
    }
    if (alpha.premultiplied) unpremultiply(image);
    return {std::move(image), model == Model::Palette && layout.type.bits < 8 ? 8 : layout.type.bits};
}

/// Subsampled YCbCr, L*a*b* and LogLuv, at 8 bits.
SourceImage read_converted(TiffFile& file, std::uint64_t file_size, Extent extent, std::uint16_t orientation) {
    // This path decodes whole strips, and libtiff fills one with zeros before it finds that the data is missing.
    constexpr std::uint64_t best_plausible_ratio = 1000;
    const std::uint64_t block = TIFFIsTiled(file.get()) ? TIFFTileSize64(file.get()) : TIFFStripSize64(file.get());
    if (block > std::max(largest_block, file_size * best_plausible_ratio)) {
        throw_undecodable("TIFF", "it is far too short for the size that it claims");
    }

    Image image(extent, Depth::U8);
    auto* pixels = reinterpret_cast<std::uint32_t*>(image.bytes().data());
    // Asking for the file's own orientation keeps libtiff from flipping; it can't transpose, so all is done later.
    constexpr int stop_on_error = 1;
    file.check(TIFFReadRGBAImageOriented(file.get(), extent.width, extent.height, pixels, orientation, stop_on_error));
    return {std::move(image)};
}

} // namespace

SourceImage read_tiff(ByteView bytes) {
    // Checked before libtiff sizes its table of strips.
    peek_tiff(read_at(bytes));
    TiffFile file(bytes);
    const Extent extent =
        checked_extent(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
    const auto orientation = file.field<std::uint16_t>(TIFFTAG_ORIENTATION);
    const auto model = choose_model(file);
    SourceImage source =
        model ? read_samples(file, *model, extent) : read_converted(file, bytes.size(), extent, orientation);
    source.image = apply_orientation(std::move(source.image), orientation);
    return source;
}

std::string tiff_library_version() {
    const std::string_view banner = TIFFGetVersion();
    return std::string(banner.substr(0, banner.find('\n')));
}

} // namespace smelt::texture
