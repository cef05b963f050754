// Follows "Programming Guide for DDS" in Microsoft's Direct3D documentation.

#include "texture/container/dds.hpp"

#include "base/byte_io.hpp"

#include <fmt/core.h>

#include <array>
#include <cassert>

namespace smelt::texture {
namespace {

constexpr std::uint32_t four_cc(std::string_view code) {
    return code[0] | code[1] << 8 | code[2] << 16 | code[3] << 24;
}

struct PixelFormat {
    static constexpr std::uint32_t has_four_cc = 0x4, has_rgb = 0x40;

    std::uint32_t size = sizeof(PixelFormat);
    std::uint32_t flags = 0;
    std::uint32_t code = 0;
    std::uint32_t bit_count = 0;
    std::array<std::uint32_t, 4> masks{};
};

struct Header {
    /// Caps, height, width and pixel format.
    static constexpr std::uint32_t required_fields = 0x1 | 0x2 | 0x4 | 0x1000;
    static constexpr std::uint32_t has_pitch = 0x8, has_mip_count = 0x20000, has_linear_size = 0x80000;
    static constexpr std::uint32_t caps_complex = 0x8, caps_texture = 0x1000, caps_mipmap = 0x400000;
    static constexpr std::uint32_t caps2_cube = 0x200, caps2_volume = 0x200000;

    std::uint32_t size = sizeof(Header);
    std::uint32_t flags = 0;
    std::uint32_t height = 0;
    std::uint32_t width = 0;
    std::uint32_t pitch_or_linear_size = 0;
    std::uint32_t depth = 0;
    std::uint32_t mip_count = 0;
    std::array<std::uint32_t, 11> reserved{};
    PixelFormat pixel_format;
    std::uint32_t caps = 0;
    std::uint32_t caps2 = 0;
    std::array<std::uint32_t, 3> unused{};
};

struct Dx10Header {
    static constexpr std::uint32_t texture_2d = 3, flag_cube = 0x4, alpha_mode_mask = 0x7;

    std::uint32_t dxgi_format = 0;
    std::uint32_t dimension = texture_2d;
    std::uint32_t flags = 0;
    std::uint32_t array_size = 1;
    std::uint32_t alpha_mode = 0;
};

static_assert(sizeof(Header) == 124 && sizeof(Dx10Header) == 20);

constexpr std::string_view magic = "DDS ";

struct DxgiFormat {
    std::uint32_t number;
    Format format;
    Colorspace colorspace = Colorspace::Linear;
};

constexpr auto dxgi_formats = std::to_array<DxgiFormat>({
    {28, Format::Rgba8},
    {29, Format::Rgba8, Colorspace::Srgb},
    {71, Format::Bc1},
    {72, Format::Bc1, Colorspace::Srgb},
    {77, Format::Bc3},
    {78, Format::Bc3, Colorspace::Srgb},
    {80, Format::Bc4},
    {83, Format::Bc5},
    {98, Format::Bc7},
    {99, Format::Bc7, Colorspace::Srgb},
});

/// In the order of their numbers in the file.
constexpr std::array alpha_modes{AlphaMode::Unknown, AlphaMode::Straight, AlphaMode::Premultiplied, AlphaMode::Opaque,
                                 AlphaMode::Data};

Header header_for(const Layout& layout) {
    const FormatInfo& format = info(layout.format);
    const bool compressed = format.block_width > 1;
    Header header;
    header.flags = Header::required_fields | Header::has_mip_count;
    header.flags |= compressed ? Header::has_linear_size : Header::has_pitch;
    header.height = layout.extent.height;
    header.width = layout.extent.width;
    header.pitch_or_linear_size = compressed ? layout.level_size(0) : header.width * format.block_bytes;
    header.mip_count = layout.levels;
    header.pixel_format = {.flags = PixelFormat::has_four_cc, .code = four_cc("DX10")};
    header.caps = Header::caps_texture | (layout.levels > 1 ? Header::caps_complex | Header::caps_mipmap : 0);
    return header;
}

Dx10Header dx10_header_for(const Layout& layout) {
    const auto dxgi = std::ranges::find_if(dxgi_formats, [&](const DxgiFormat& row) {
        return row.format == layout.format && row.colorspace == layout.colorspace;
    });
    assert(dxgi != dxgi_formats.end());
    const auto alpha_mode = std::ranges::find(alpha_modes, layout.alpha) - alpha_modes.begin();
    return {.dxgi_format = dxgi->number, .alpha_mode = static_cast<std::uint32_t>(alpha_mode)};
}

[[noreturn]] void refuse_shape() {
    throw Error("the DDS file isn't a single 2D texture, the only kind that Smelt reads");
}

Layout dx10_layout(const Dx10Header& header) {
    if (header.dimension != Dx10Header::texture_2d || header.array_size > 1 || header.flags & Dx10Header::flag_cube) {
        refuse_shape();
    }
    const auto dxgi = std::ranges::find(dxgi_formats, header.dxgi_format, &DxgiFormat::number);
    if (dxgi == dxgi_formats.end()) {
        throw Error(fmt::format("the DDS file has DXGI format {}, which Smelt doesn't read", header.dxgi_format));
    }
    const std::uint32_t alpha = header.alpha_mode & Dx10Header::alpha_mode_mask;
    return {dxgi->format, dxgi->colorspace, alpha < alpha_modes.size() ? alpha_modes[alpha] : AlphaMode::Unknown};
}

Format legacy_format(const PixelFormat& pixels) {
    constexpr std::array<std::uint32_t, 4> rgba8_masks{0xff, 0xff00, 0xff0000, 0xff000000};
    if (pixels.flags & PixelFormat::has_four_cc) {
        switch (pixels.code) {
        case four_cc("DXT1"): return Format::Bc1;
        case four_cc("DXT5"): return Format::Bc3;
        case four_cc("ATI1"):
        case four_cc("BC4U"): return Format::Bc4;
        case four_cc("ATI2"):
        case four_cc("BC5U"): return Format::Bc5;
        default: break;
        }
    } else if (pixels.flags & PixelFormat::has_rgb && pixels.bit_count == 32 && pixels.masks == rgba8_masks) {
        return Format::Rgba8;
    }
    throw Error("the DDS file has a pixel format that Smelt doesn't read");
}

} // namespace

BlankFile blank_dds(const Layout& layout) {
    BlankFile file{to_bytes(magic)};
    append_value(file.bytes, header_for(layout));
    append_value(file.bytes, dx10_header_for(layout));
    std::size_t end = file.bytes.size();
    for (int level = 0; level < layout.levels; ++level) {
        file.slots.push_back({end, layout.level_size(level)});
        end += file.slots.back().size;
    }
    file.bytes.resize(end);
    return file;
}

bool is_dds(ByteView file) {
    return as_text(file).starts_with(magic);
}

DdsContents read_dds(ByteView file) {
    ByteReader reader(file);
    reader.take(magic.size());
    const auto header = reader.read<Header>();
    if (!is_dds(file) || header.size != sizeof(Header)) throw Error("the DDS header is damaged");
    if (header.caps2 & (Header::caps2_cube | Header::caps2_volume)) refuse_shape();

    const PixelFormat& pixels = header.pixel_format;
    const bool is_dx10 = pixels.flags & PixelFormat::has_four_cc && pixels.code == four_cc("DX10");
    Layout layout = is_dx10 ? dx10_layout(reader.read<Dx10Header>())
                            : Layout{.format = legacy_format(pixels), .alpha = AlphaMode::Unknown};
    layout.extent = checked_extent(header.width, header.height);
    if (std::int64_t{header.mip_count} > full_level_count(layout.extent)) {
        throw Error(fmt::format("the DDS header claims {} levels, more than its size allows", header.mip_count));
    }
    // Writers often leave out the flag that says the count is there, so only the count is looked at.
    layout.levels = std::max(1, static_cast<int>(header.mip_count));

    DdsContents contents{layout};
    for (int level = 0; level < layout.levels; ++level)
        contents.levels.push_back(reader.take(layout.level_size(level)));
    return contents;
}

} // namespace smelt::texture
