#include "texture/codec/format.hpp"

#include <algorithm>
#include <array>

namespace smelt::texture {
namespace {

constexpr auto formats = std::to_array<FormatInfo>({
    {Format::Bc1, "bc1", 4, 4, 8, 3, Depth::U8, true},
    {Format::Bc3, "bc3", 4, 4, 16, 4, Depth::U8, true},
    {Format::Bc4, "bc4", 4, 4, 8, 1, Depth::U8, false},
    {Format::Bc5, "bc5", 4, 4, 16, 2, Depth::U8, false},
    {Format::Bc7, "bc7", 4, 4, 16, 4, Depth::U8, true},
    {Format::Rgba8, "rgba8", 1, 1, 4, 4, Depth::U8, true},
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
