#include "texture/codec/format.hpp"

#include <algorithm>
#include <array>

namespace smelt::texture {
namespace {

constexpr auto formats = std::to_array<FormatInfo>({
    {Format::Bc1, "bc1", Family::Bc, 4, 4, 8, 3, Depth::U8, true},
    {Format::Bc1a, "bc1a", Family::Bc, 4, 4, 8, 4, Depth::U8, true},
    {Format::Bc2, "bc2", Family::Bc, 4, 4, 16, 4, Depth::U8, true},
    {Format::Bc3, "bc3", Family::Bc, 4, 4, 16, 4, Depth::U8, true},
    {Format::Bc4, "bc4", Family::Bc, 4, 4, 8, 1, Depth::U8, false},
    {Format::Bc4s, "bc4s", Family::Bc, 4, 4, 8, 1, Depth::U8, false},
    {Format::Bc5, "bc5", Family::Bc, 4, 4, 16, 2, Depth::U8, false},
    {Format::Bc5s, "bc5s", Family::Bc, 4, 4, 16, 2, Depth::U8, false},
    {Format::Bc6h, "bc6h", Family::Bc, 4, 4, 16, 3, Depth::F32, false},
    {Format::Bc7, "bc7", Family::Bc, 4, 4, 16, 4, Depth::U8, true},
    {Format::Etc2, "etc2", Family::Etc2, 4, 4, 8, 3, Depth::U8, true},
    {Format::Etc2a, "etc2a", Family::Etc2, 4, 4, 16, 4, Depth::U8, true},
    {Format::EacR, "eac_r", Family::Etc2, 4, 4, 8, 1, Depth::U16, false},
    {Format::EacRg, "eac_rg", Family::Etc2, 4, 4, 16, 2, Depth::U16, false},
    {Format::Astc4x4, "astc4x4", Family::Astc, 4, 4, 16, 4, Depth::U8, true},
    {Format::Astc5x4, "astc5x4", Family::Astc, 5, 4, 16, 4, Depth::U8, true},
    {Format::Astc5x5, "astc5x5", Family::Astc, 5, 5, 16, 4, Depth::U8, true},
    {Format::Astc6x5, "astc6x5", Family::Astc, 6, 5, 16, 4, Depth::U8, true},
    {Format::Astc6x6, "astc6x6", Family::Astc, 6, 6, 16, 4, Depth::U8, true},
    {Format::Astc8x5, "astc8x5", Family::Astc, 8, 5, 16, 4, Depth::U8, true},
    {Format::Astc8x6, "astc8x6", Family::Astc, 8, 6, 16, 4, Depth::U8, true},
    {Format::Astc8x8, "astc8x8", Family::Astc, 8, 8, 16, 4, Depth::U8, true},
    {Format::Astc10x5, "astc10x5", Family::Astc, 10, 5, 16, 4, Depth::U8, true},
    {Format::Astc10x6, "astc10x6", Family::Astc, 10, 6, 16, 4, Depth::U8, true},
    {Format::Astc10x8, "astc10x8", Family::Astc, 10, 8, 16, 4, Depth::U8, true},
    {Format::Astc10x10, "astc10x10", Family::Astc, 10, 10, 16, 4, Depth::U8, true},
    {Format::Astc12x10, "astc12x10", Family::Astc, 12, 10, 16, 4, Depth::U8, true},
    {Format::Astc12x12, "astc12x12", Family::Astc, 12, 12, 16, 4, Depth::U8, true},
    {Format::R8, "r8", Family::Plain, 1, 1, 1, 1, Depth::U8, false},
    {Format::Rg8, "rg8", Family::Plain, 1, 1, 2, 2, Depth::U8, false},
    {Format::Rgba8, "rgba8", Family::Plain, 1, 1, 4, 4, Depth::U8, true},
    {Format::Bgra8, "bgra8", Family::Plain, 1, 1, 4, 4, Depth::U8, true},
    {Format::L8, "l8", Family::Plain, 1, 1, 1, 3, Depth::U8, false},
    {Format::La8, "la8", Family::Plain, 1, 1, 2, 4, Depth::U8, false},
    {Format::R16, "r16", Family::Plain, 1, 1, 2, 1, Depth::U16, false},
    {Format::Rg16, "rg16", Family::Plain, 1, 1, 4, 2, Depth::U16, false},
    {Format::Rgba16, "rgba16", Family::Plain, 1, 1, 8, 4, Depth::U16, false},
    {Format::R16f, "r16f", Family::Plain, 1, 1, 2, 1, Depth::F32, false},
    {Format::Rg16f, "rg16f", Family::Plain, 1, 1, 4, 2, Depth::F32, false},
    {Format::Rgba16f, "rgba16f", Family::Plain, 1, 1, 8, 4, Depth::F32, false},
    {Format::Rgb9e5, "rgb9e5", Family::Plain, 1, 1, 4, 3, Depth::F32, false},
});

} // namespace

std::span<const FormatInfo> all_formats() {
    return formats;
}

const FormatInfo& info(Format format) {
    return *std::ranges::find(formats, format, &FormatInfo::format);
}

const FormatInfo* find_format(std::string_view name) {
    const auto found = std::ranges::find(formats, name, &FormatInfo::name);
    return found == formats.end() ? nullptr : &*found;
}

std::size_t encoded_size(Format format, int width, int height) {
    const FormatInfo& layout = info(format);
    const std::size_t across = (width + layout.block_width - 1) / layout.block_width;
    const std::size_t down = (height + layout.block_height - 1) / layout.block_height;
    return across * down * layout.block_bytes;
}

} // namespace smelt::texture
