#include "texture/container/dds_formats.hpp"

#include "base/error.hpp"

#include <fmt/core.h>

namespace smelt::texture {
namespace {

using Pixels = DdsPixelFormat;
using Texel = ForeignTexel;
using enum ForeignTexel::Number;

/// Zero stands for a variant that doesn't exist.
struct DxgiFormat {
    Format format;
    std::uint32_t linear = 0;
    std::uint32_t srgb = 0;
    std::uint32_t typeless = 0;
};

// Where two formats share a number, the first is the one that is read.
constexpr auto dxgi_formats = std::to_array<DxgiFormat>({
    {Format::Bc1, 71, 72, 70},   {Format::Bc1a, 71, 72},      {Format::Bc2, 74, 75, 73},  {Format::Bc3, 77, 78, 76},
    {Format::Bc4, 80, 0, 79},    {Format::Bc4s, 81},          {Format::Bc5, 83, 0, 82},   {Format::Bc5s, 84},
    {Format::Bc6h, 95, 0, 94},   {Format::Bc7, 98, 99, 97},   {Format::R8, 61, 0, 60},    {Format::Rg8, 49, 0, 48},
    {Format::Rgba8, 28, 29, 27}, {Format::Bgra8, 87, 91, 90}, {Format::L8, 61},           {Format::La8, 49},
    {Format::R16, 56, 0, 53},    {Format::Rg16, 35, 0, 33},   {Format::Rgba16, 11, 0, 9}, {Format::R16f, 54},
    {Format::Rg16f, 34},         {Format::Rgba16f, 10},       {Format::Rgb9e5, 67},
});

constexpr std::uint32_t dxgi_signed_bc6h = 96;

struct ForeignDxgiFormat {
    Texel texel;
    std::uint32_t linear = 0;
    std::uint32_t srgb = 0;
    std::uint32_t typeless = 0;
};

constexpr auto foreign_dxgi_formats = std::to_array<ForeignDxgiFormat>({
    {Texel::channels(4, 32, Float), 2, 0, 1},
    {Texel::channels(3, 32, Float), 6, 0, 5},
    {Texel::channels(2, 32, Float), 16, 0, 15},
    {Texel::channels(1, 32, Float), 41, 0, 39},
    {Texel::channels(4, 16, Signed), 13},
    {Texel::channels(2, 16, Signed), 37},
    {Texel::channels(1, 16, Signed), 58},
    {Texel::channels(4, 8, Signed), 31},
    {Texel::channels(2, 8, Signed), 51},
    {Texel::channels(1, 8, Signed), 63},
    {Texel::masked(4, {0x3ff, 0xffc00, 0x3ff00000, 0xc0000000}), 24, 0, 23},
    {Texel::masked(4, {0x7ff, 0x3ff800, 0xffc00000, 0}, Float), 26},
    {Texel::masked(4, {0xff0000, 0xff00, 0xff, 0}), 88, 93, 92},
    {Texel::masked(2, {0xf800, 0x7e0, 0x1f, 0}), 85},
    {Texel::masked(2, {0x7c00, 0x3e0, 0x1f, 0x8000}), 86},
    {Texel::masked(2, {0xf00, 0xf0, 0xf, 0xf000}), 115},
    {Texel::masked(1, {0, 0, 0, 0xff}), 65},
});

constexpr Pixels coded(std::uint32_t code, std::uint32_t flags = 0) {
    return {.flags = Pixels::has_code | flags, .code = code};
}

constexpr Pixels masked(std::uint32_t kind, std::uint32_t bit_count, std::array<std::uint32_t, 4> masks) {
    return {.flags = kind | (masks[3] ? Pixels::has_alpha : 0), .bit_count = bit_count, .masks = masks};
}

struct LegacyFormat {
    Format format;
    Pixels pixels;
    AlphaMode alpha = AlphaMode::Unknown;
};

// A format's first spelling is the one that is written.
constexpr auto legacy_formats = std::to_array<LegacyFormat>({
    {Format::Bc1, coded(four_cc("DXT1"))},
    {Format::Bc1a, coded(four_cc("DXT1"), Pixels::has_alpha)},
    {Format::Bc2, coded(four_cc("DXT3"))},
    {Format::Bc2, coded(four_cc("DXT2")), AlphaMode::Premultiplied},
    {Format::Bc3, coded(four_cc("DXT5"))},
    {Format::Bc3, coded(four_cc("DXT4")), AlphaMode::Premultiplied},
    {Format::Bc4, coded(four_cc("ATI1"))},
    {Format::Bc4, coded(four_cc("BC4U"))},
    {Format::Bc4s, coded(four_cc("BC4S"))},
    {Format::Bc5, coded(four_cc("ATI2"))},
    {Format::Bc5, coded(four_cc("BC5U"))},
    {Format::Bc5s, coded(four_cc("BC5S"))},
    {Format::Rgba8, masked(Pixels::rgb, 32, {0xff, 0xff00, 0xff0000, 0xff000000})},
    {Format::Bgra8, masked(Pixels::rgb, 32, {0xff0000, 0xff00, 0xff, 0xff000000})},
    {Format::L8, masked(Pixels::luminance, 8, {0xff})},
    {Format::La8, masked(Pixels::luminance, 16, {0xff, 0, 0, 0xff00})},
    {Format::R16, masked(Pixels::luminance, 16, {0xffff})},
    {Format::Rg16, masked(Pixels::rgb, 32, {0xffff, 0xffff0000})},
    {Format::Rgba16, coded(36)},
    {Format::R16f, coded(111)},
    {Format::Rg16f, coded(112)},
    {Format::Rgba16f, coded(113)},
});

/// By D3DFORMAT number.
constexpr auto foreign_legacy_formats = std::to_array<std::pair<std::uint32_t, Texel>>({
    {110, Texel::channels(4, 16, Signed)},
    {114, Texel::channels(1, 32, Float)},
    {115, Texel::channels(2, 32, Float)},
    {116, Texel::channels(4, 32, Float)},
});

/// The pixel format as `legacy_formats` would spell it. Writers leave rubbish in unused fields and add private flags.
Pixels tidied(const Pixels& pixels) {
    if (pixels.flags & Pixels::has_code) {
        return coded(pixels.code, pixels.code == four_cc("DXT1") ? pixels.flags & Pixels::has_alpha : 0);
    }
    const std::uint32_t kind = pixels.flags & (Pixels::rgb | Pixels::luminance | Pixels::signed_bump);
    auto masks = pixels.masks;
    if (!(pixels.flags & (Pixels::has_alpha | Pixels::only_alpha | Pixels::signed_bump))) masks[3] = 0;
    if (kind == 0) masks[0] = 0;
    if (kind == 0 || kind == Pixels::luminance) masks[1] = masks[2] = 0;
    if (kind != Pixels::luminance) return masked(kind, pixels.bit_count, masks);

    // Some writers give A8L8 a count of 8 bits, and some give luminance the masks of a 32-bit pixel.
    const std::uint32_t bit_count = masks[3] == 0xff00 ? 16 : pixels.bit_count;
    if (bit_count <= 16 && masks[0] >> bit_count) masks = {0xff, 0, 0, bit_count == 16 ? 0xff00U : 0};
    return masked(kind, bit_count, masks);
}

std::optional<Texel> masked_texel(const Pixels& pixels) {
    const std::uint32_t bits = pixels.bit_count;
    const auto is_sound = [&](std::uint64_t mask) {
        const std::uint64_t lowest_bit = mask & -mask;
        return mask >> bits == 0 && ((mask + lowest_bit) & mask) == 0;
    };
    auto masks = pixels.masks;
    if (bits % 8 || bits > 32 || std::ranges::max(masks) == 0 || !std::ranges::all_of(masks, is_sound)) {
        return std::nullopt;
    }
    if (pixels.flags & Pixels::luminance) masks[1] = masks[2] = masks[0];
    return Texel::masked(static_cast<int>(bits / 8), masks, pixels.flags & Pixels::signed_bump ? Signed : Unsigned);
}

std::string describe_code(std::uint32_t code) {
    const auto letters = std::bit_cast<std::array<char, 4>>(code);
    const bool printable = std::ranges::all_of(letters, [](char letter) { return letter >= ' ' && letter <= '~'; });
    return printable ? fmt::format("'{}'", std::string_view(letters.data(), letters.size())) : std::to_string(code);
}

} // namespace

std::optional<std::uint32_t> dxgi_number(Format format, Colorspace colorspace) {
    const auto row = std::ranges::find(dxgi_formats, format, &DxgiFormat::format);
    if (row == dxgi_formats.end()) return std::nullopt;
    return colorspace == Colorspace::Srgb && row->srgb ? row->srgb : row->linear;
}

std::optional<DdsPixelFormat> legacy_pixel_format(Format format) {
    const auto row = std::ranges::find(legacy_formats, format, &LegacyFormat::format);
    return row == legacy_formats.end() ? std::nullopt : std::optional(row->pixels);
}

void set_dxgi_format(StoredLayout& stored, std::uint32_t number) {
    const auto matches = [&](const auto& row) {
        if (number == 0 || (number != row.linear && number != row.srgb && number != row.typeless)) return false;
        stored.layout.colorspace = number == row.srgb ? Colorspace::Srgb : Colorspace::Linear;
        return true;
    };
    if (const auto ours = std::ranges::find_if(dxgi_formats, matches); ours != dxgi_formats.end()) {
        stored.layout.format = ours->format;
    } else if (const auto other = std::ranges::find_if(foreign_dxgi_formats, matches);
               other != foreign_dxgi_formats.end()) {
        stored.set_foreign(other->texel);
    } else if (number == dxgi_signed_bc6h) {
        throw Error("the DDS file holds signed BC6H, which Smelt doesn't read",
                    "save it as unsigned BC6H or as floats");
    } else {
        throw Error(fmt::format("the DDS file has DXGI format {}, which Smelt doesn't read", number));
    }
}

void set_legacy_format(StoredLayout& stored, const DdsPixelFormat& as_written) {
    const Pixels pixels = tidied(as_written);
    if (const auto row = std::ranges::find(legacy_formats, pixels, &LegacyFormat::pixels);
        row != legacy_formats.end()) {
        stored.layout.format = row->format;
        stored.layout.alpha = row->alpha;
    } else if (pixels.flags & Pixels::has_code) {
        for (const auto& [code, texel] : foreign_legacy_formats) {
            if (code == pixels.code) return stored.set_foreign(texel);
        }
        throw Error(
            fmt::format("the DDS file has the format {}, which Smelt doesn't read", describe_code(pixels.code)));
    } else if (const auto texel = masked_texel(pixels)) {
        stored.set_foreign(*texel);
    } else {
        throw Error("the DDS file has a pixel format that Smelt doesn't read");
    }
}

} // namespace smelt::texture
