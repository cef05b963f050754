// Follows "Programming Guide for DDS" in Microsoft's Direct3D documentation.

#include "texture/container/dds.hpp"

#include "base/byte_io.hpp"
#include "texture/container/dds_formats.hpp"
#include "texture/container/metadata_record.hpp"

namespace smelt::texture {
namespace {

struct Header {
    /// Caps, height, width and pixel format.
    static constexpr std::uint32_t required_fields = 0x1 | 0x2 | 0x4 | 0x1000;
    static constexpr std::uint32_t has_pitch = 0x8, has_mip_count = 0x20000, has_linear_size = 0x80000,
                                   has_depth = 0x800000;
    static constexpr std::uint32_t caps_complex = 0x8, caps_texture = 0x1000, caps_mipmap = 0x400000;
    static constexpr std::uint32_t caps2_cube = 0x200, caps2_all_faces = 0xfc00, caps2_volume = 0x200000;

    std::uint32_t magic = four_cc("DDS ");
    std::uint32_t size = sizeof(Header) - sizeof magic;
    std::uint32_t flags = 0;
    std::uint32_t height = 0;
    std::uint32_t width = 0;
    std::uint32_t pitch_or_linear_size = 0;
    std::uint32_t depth = 0;
    std::uint32_t mip_count = 0;
    /// Our metadata leaves the last words alone, where NVIDIA's tools look for their own tag.
    std::array<std::uint8_t, 44> reserved{};
    DdsPixelFormat pixel_format;
    std::uint32_t caps = 0;
    std::uint32_t caps2 = 0;
    std::array<std::uint32_t, 3> unused{};
};

static_assert(sizeof(Header) == 128);

constexpr DdsPixelFormat see_dx10_header{.flags = DdsPixelFormat::has_code, .code = Dx10Header::code};

/// In the order of their numbers in the file.
constexpr std::array alpha_modes{AlphaMode::Unknown, AlphaMode::Straight, AlphaMode::Premultiplied, AlphaMode::Opaque,
                                 AlphaMode::Data};

Header header_for(const Layout& layout, const DdsPixelFormat& pixel_format) {
    const FormatInfo& format = info(layout.format);
    const bool compressed = format.block_width > 1;
    Header header{.flags = Header::required_fields | Header::has_mip_count, .pixel_format = pixel_format};
    header.flags |= compressed ? Header::has_linear_size : Header::has_pitch;
    header.height = layout.extent.height;
    header.width = layout.extent.width;
    header.pitch_or_linear_size = compressed ? layout.level_size(0) : header.width * format.block_bytes;
    header.mip_count = layout.levels;
    header.caps = Header::caps_texture | (layout.levels > 1 ? Header::caps_complex | Header::caps_mipmap : 0);
    if (layout.cube) {
        header.caps |= Header::caps_complex;
        header.caps2 = Header::caps2_cube | Header::caps2_all_faces;
    }
    return header;
}

Dx10Header dx10_header_for(const Layout& layout) {
    const auto alpha_mode = std::ranges::find(alpha_modes, layout.alpha) - alpha_modes.begin();
    return {.dxgi_format = dxgi_number(layout.format, layout.colorspace).value_or(0),
            .flags = layout.cube ? Dx10Header::flag_cube : 0,
            .array_size = static_cast<std::uint32_t>(std::max(layout.layers, 1)),
            .alpha_mode = static_cast<std::uint32_t>(alpha_mode)};
}

/// Writers often leave out the flag that says that the mip count is there, so only the count is looked at.
StoredLayout shape_of(const Header& header, std::uint32_t layers, bool cube) {
    return {checked_shape(header.width, header.height, header.mip_count, layers, cube)};
}

StoredLayout dx10_layout(const Header& header, const Dx10Header& dx10) {
    if (dx10.dimension == Dx10Header::texture_3d && header.depth > 1) refuse_volume();
    StoredLayout stored =
        shape_of(header, dx10.array_size > 1 ? dx10.array_size : 0, dx10.flags & Dx10Header::flag_cube);
    const std::uint32_t alpha = dx10.alpha_mode & Dx10Header::alpha_mode_mask;
    stored.layout.alpha = alpha < alpha_modes.size() ? alpha_modes[alpha] : AlphaMode::Unknown;
    set_dxgi_format(stored, dx10.dxgi_format);
    return stored;
}

StoredLayout legacy_layout(const Header& header) {
    if ((header.caps2 & Header::caps2_volume || header.flags & Header::has_depth) && header.depth > 1) refuse_volume();
    const bool cube = header.caps2 & Header::caps2_cube;
    const std::uint32_t faces = header.caps2 & Header::caps2_all_faces;
    if (cube && faces != 0 && faces != Header::caps2_all_faces) {
        throw Error("the DDS file holds only some faces of a cube", "save all six");
    }
    StoredLayout stored = shape_of(header, 0, cube);
    stored.layout.alpha = AlphaMode::Unknown;
    set_legacy_format(stored, header.pixel_format);
    return stored;
}

StoredLayout read_headers(ByteReader& reader) {
    const auto header = reader.read<Header>();
    if (header.magic != Header().magic || header.size != Header().size) throw Error("the DDS header is damaged");
    const DdsPixelFormat& pixels = header.pixel_format;
    const bool is_dx10 = pixels.flags & see_dx10_header.flags && pixels.code == see_dx10_header.code;
    return is_dx10 ? dx10_layout(header, reader.read<Dx10Header>()) : legacy_layout(header);
}

/// Whether a texel inside the image, not in a block's padding, has the index that means transparent black.
bool has_transparent_bc1_texel(ByteView blocks, Extent extent) {
    struct Block {
        std::uint16_t first, second;
        std::array<std::uint8_t, 4> index_rows;
    };
    ByteReader reader(blocks);
    for (int y = 0; y < extent.height; y += 4) {
        for (int x = 0; x < extent.width; x += 4) {
            const auto block = reader.read<Block>();
            if (block.first > block.second) continue;
            const int low_bits_inside = 0x55 >> 2 * std::max(0, x + 4 - extent.width);
            for (const int row : std::span(block.index_rows).first(std::min(4, extent.height - y))) {
                if (row & row >> 1 & low_bits_inside) return true;
            }
        }
    }
    return false;
}

/// DDS has one BC1, so only the blocks tell whether it has alpha.
bool is_really_bc1a(const TextureFile& texture) {
    const Layout& layout = texture.layout;
    if (layout.format != Format::Bc1 || layout.alpha == AlphaMode::Opaque) return false;
    for (int i = 0; const ByteView image : texture.images) {
        if (has_transparent_bc1_texel(image, mip_extent(layout.extent, i++ / layout.slices()))) return true;
    }
    return false;
}

} // namespace

BlankFile blank_dds(const Layout& layout, bool legacy_header) {
    const bool legacy = (legacy_header || is_luminance(layout.format)) && layout.layers <= 1;
    const auto pixel_format = legacy ? legacy_pixel_format(layout.format) : std::nullopt;

    BlankFile file{.metadata_offset = offsetof(Header, reserved)};
    append_value(file.bytes, header_for(layout, pixel_format.value_or(see_dx10_header)));
    if (!pixel_format) append_value(file.bytes, dx10_header_for(layout));

    std::size_t end = file.bytes.size();
    file.slots.resize(layout.levels * layout.slices());
    for (int slice = 0; slice < layout.slices(); ++slice) {
        for (int level = 0; level < layout.levels; ++level) {
            file.slots[level * layout.slices() + slice] = {end, layout.level_size(level)};
            end += layout.level_size(level);
        }
    }
    file.bytes.resize(end);
    return file;
}

bool is_dds(ByteView file) {
    return as_text(file).starts_with("DDS ");
}

Layout peek_dds(const ReadAt& file) {
    const Bytes start = file(0, sizeof(Header) + sizeof(Dx10Header));
    ByteReader reader(start);
    return read_headers(reader).layout;
}

TextureFile read_dds(ByteView file) {
    ByteReader reader(file);
    const StoredLayout stored = read_headers(reader);
    const Layout& layout = stored.layout;
    TextureFile texture{Container::Dds, layout, dds_metadata(file)};
    texture.images.resize(layout.levels * layout.slices());
    for (int slice = 0; slice < layout.slices(); ++slice) {
        for (int level = 0; level < layout.levels; ++level) {
            texture.images[level * layout.slices() + slice] = reader.take(stored.stored_size(level));
        }
    }
    if (stored.foreign) convert_images(texture, *stored.foreign);
    if (is_really_bc1a(texture)) texture.layout.format = Format::Bc1a;
    return texture;
}

std::optional<Metadata> dds_metadata(ByteView file) {
    return unpack_metadata(ByteReader(file).read<Header>().reserved);
}

} // namespace smelt::texture
