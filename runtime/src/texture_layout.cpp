#include "texture_layout.hpp"

#include "dds_header.hpp"
#include "load.hpp"
#include "texture_formats.hpp"

#include <algorithm>

namespace smelt::runtime {
namespace {

constexpr std::uint32_t longest_side = 1 << (SMELT_MOST_LEVELS - 1), most_layers = 2048;
constexpr SmeltStatus damaged = corrupt("the texture's header is damaged");
constexpr SmeltStatus unknown_format{SMELT_UNSUPPORTED, "the texture's format isn't one that Smelt writes"};
constexpr SmeltStatus volume{SMELT_UNSUPPORTED, "the texture is a volume"};

struct Ktx2Header {
    std::uint8_t identifier[12];
    std::uint32_t format, type_size, width, height, depth, layers, faces, levels, supercompression;
    std::uint32_t descriptor_offset, descriptor_size, keys_offset, keys_size;
    std::uint64_t global_offset, global_size;
};

struct Ktx2Level {
    std::uint64_t offset, size, inflated_size;
};

bool is_dds(const std::uint8_t* start, std::size_t size) {
    return size >= 4 && load<std::uint32_t>(start) == four_cc("DDS ");
}

bool is_ktx2(const std::uint8_t* start, std::size_t size) {
    return size >= 12 && std::memcmp(start, "\xabKTX 20\xbb\r\n\x1a\n", 12) == 0;
}

void read_properties(const std::uint8_t* bytes, std::size_t size, SmeltTextureProperties& properties) {
    constexpr std::size_t bytes_at = sizeof properties_tag - 1, average_at = 16;
    if (size < properties_size || std::memcmp(bytes, properties_tag, bytes_at) != 0) return;
    std::memcpy(&properties, bytes + bytes_at, average_at - bytes_at);
    std::memcpy(properties.average_color, bytes + average_at, sizeof properties.average_color);
    for (std::uint8_t& wrap : properties.wrap) wrap = wrap > SMELT_WRAP_BORDER ? 0 : wrap;
}

/// Needs the format, and sets all else but strides and places.
SmeltStatus set_shape(SmeltTexture& texture, std::uint32_t width, std::uint32_t height, std::uint32_t levels,
                      std::uint32_t layers, bool is_cube) {
    levels = std::max(levels, 1U);
    const std::uint32_t longest = std::max(width, height);
    if (width == 0 || height == 0 || longest > longest_side || layers > most_layers || levels > SMELT_MOST_LEVELS ||
        longest >> (levels - 1) == 0 || (is_cube && width != height)) {
        return damaged;
    }
    texture.is_cube = is_cube;
    texture.layers = layers;
    texture.slices = std::max(layers, 1U) * (is_cube ? 6 : 1);
    texture.level_count = levels;
    for (std::uint32_t i = 0; i < levels; ++i) {
        SmeltTextureLevel& level = texture.levels[i];
        level.width = std::max(width >> i, 1U);
        level.height = std::max(height >> i, 1U);
        const std::uint64_t size = image_size(texture.format, level.width, level.height);
        if (size * texture.slices > PTRDIFF_MAX / 2) return no_memory;
        level.size = level.slice_stride = static_cast<std::size_t>(size);
    }
    return ok;
}

/// The DXGI number for a header from before Direct3D 10, or zero.
std::uint32_t legacy_format(const DdsHeader& header) {
    static constexpr std::uint32_t by_code[][2]{{four_cc("DXT1"), 71},
                                                {four_cc("DXT3"), 74},
                                                {four_cc("DXT5"), 77},
                                                {four_cc("ATI1"), 80},
                                                {four_cc("BC4U"), 80},
                                                {four_cc("BC4S"), 81},
                                                {four_cc("ATI2"), 83},
                                                {four_cc("BC5U"), 83},
                                                {four_cc("BC5S"), 84},
                                                {36, 11},
                                                {111, 54},
                                                {112, 34},
                                                {113, 10}};
    static constexpr std::uint32_t by_masks[][4]{{32, 0xff, 0xff000000, 28}, {32, 0xff0000, 0xff000000, 87},
                                                 {32, 0xffff, 0, 35},        {8, 0xff, 0, 61},
                                                 {16, 0xff, 0xff00, 49},     {16, 0xffff, 0, 56},
                                                 {32, 0xff0000, 0, 88},      {16, 0xf800, 0, 85},
                                                 {16, 0x7c00, 0x8000, 86},   {16, 0xf00, 0xf000, 115}};
    for (const auto& [code, dxgi] : by_code) {
        if (header.has_code() && header.code == code) return dxgi;
    }
    for (const auto& [bits, red, alpha, dxgi] : by_masks) {
        if (!header.has_code() && header.bit_count == bits && header.masks[0] == red && header.masks[3] == alpha)
            return dxgi;
    }
    return 0;
}

SmeltStatus read_dds(const std::uint8_t* start, std::uint64_t file_size, TextureLayout& layout) {
    const auto header = load<DdsHeader>(start);
    if (header.size != sizeof header - sizeof header.magic) return damaged;
    const Dx10Header dx10 =
        header.has_dx10() ? load<Dx10Header>(start + sizeof header) : Dx10Header{legacy_format(header)};
    if (header.depth > 1 && ((header.caps2 & DdsHeader::caps2_volume) != 0 || dx10.dimension == Dx10Header::volume))
        return volume;

    SmeltTexture& texture = layout.texture;
    if (!find_dxgi_format(dx10.format, texture.format)) return unknown_format;
    const bool is_cube =
        (header.has_dx10() ? dx10.flags & Dx10Header::flag_cube : header.caps2 & DdsHeader::caps2_cube) != 0;
    const SmeltStatus status =
        set_shape(texture, header.width, header.height, header.levels, dx10.layers > 1 ? dx10.layers : 0, is_cube);
    if (status.code) return status;
    texture.is_luminance = header.is_luminance() && header.masks[0] == 0xff;
    read_properties(header.reserved, sizeof header.reserved, texture.properties);

    const std::uint64_t first = sizeof header + (header.has_dx10() ? sizeof dx10 : 0);
    std::size_t stride = 0;
    for (std::uint32_t i = 0; i < texture.level_count; stride += texture.levels[i++].size)
        layout.places[i] = {first + stride};
    for (std::uint32_t i = 0; i < texture.level_count; ++i) texture.levels[i].slice_stride = stride;
    layout.is_by_slice = true;
    return first + std::uint64_t{stride} * texture.slices <= file_size ? ok : truncated;
}

void read_ktx2_keys(const std::uint8_t* start, std::uint64_t at, std::uint64_t end, SmeltTexture& texture) {
    for (std::uint64_t size = 0; at + 4 <= end; at += 4 + (size + 3) / 4 * 4) {
        size = load<std::uint32_t>(start + at);
        if (at + 4 + size > end) return;
        const auto starts_with = [&](const char* text, std::size_t length) {
            return size >= length && std::memcmp(start + at + 4, text, length) == 0;
        };
        constexpr char properties_key[] = "SmeltProperties", luminance[] = "KTXswizzle\0rrr";
        if (starts_with(luminance, sizeof luminance - 1)) texture.is_luminance = 1;
        if (starts_with(properties_key, sizeof properties_key)) {
            read_properties(start + at + 4 + sizeof properties_key,
                            static_cast<std::size_t>(size) - sizeof properties_key, texture.properties);
        }
    }
}

SmeltStatus read_ktx2(const std::uint8_t* start, std::size_t size, std::uint64_t file_size, TextureLayout& layout) {
    constexpr std::uint32_t zstd = 2;
    const auto header = load<Ktx2Header>(start);
    if (header.depth > 1) return volume;
    if (header.faces != 1 && header.faces != 6) return damaged;
    if (header.supercompression != 0 && header.supercompression != zstd)
        return {SMELT_UNSUPPORTED, "the texture's supercompression isn't zstd"};
    SmeltTexture& texture = layout.texture;
    if (!find_vulkan_format(header.format, texture.format)) return unknown_format;
    const SmeltStatus status =
        set_shape(texture, header.width, std::max(header.height, 1U), header.levels, header.layers, header.faces == 6);
    if (status.code) return status;

    layout.is_supercompressed = header.supercompression == zstd;
    for (std::uint32_t i = 0; i < texture.level_count; ++i) {
        const auto level = load<Ktx2Level>(start + sizeof header + i * sizeof(Ktx2Level));
        const std::uint64_t inflated = layout.is_supercompressed ? level.inflated_size : level.size;
        if (inflated != std::uint64_t{texture.levels[i].size} * texture.slices) return damaged;
        if (level.offset > file_size || level.size > file_size - level.offset) return truncated;
        layout.places[i] = {level.offset, level.size};
    }
    read_ktx2_keys(start, header.keys_offset,
                   std::min<std::uint64_t>(std::uint64_t{header.keys_offset} + header.keys_size, size), texture);
    return ok;
}

} // namespace

std::size_t texture_header_size(const std::uint8_t* start, std::size_t size) {
    if (is_dds(start, size))
        return sizeof(DdsHeader) +
               (size >= sizeof(DdsHeader) && load<DdsHeader>(start).has_dx10() ? sizeof(Dx10Header) : 0);
    if (!is_ktx2(start, size) || size < sizeof(Ktx2Header)) return sizeof(Ktx2Header);
    const auto header = load<Ktx2Header>(start);
    const std::uint64_t index_end = sizeof header + std::uint64_t{std::max(header.levels, 1U)} * sizeof(Ktx2Level);
    const std::uint64_t end = std::max(index_end, std::uint64_t{header.keys_offset} + header.keys_size);
    return static_cast<std::size_t>(std::min<std::uint64_t>(end, longest_texture_header));
}

SmeltStatus read_texture_layout(const std::uint8_t* start, std::size_t size, std::uint64_t file_size,
                                TextureLayout& layout) {
    layout = {};
    if (size >= 12 && !is_dds(start, size) && !is_ktx2(start, size))
        return {SMELT_WRONG_KIND, "this is no DDS or KTX2 file"};
    if (size < texture_header_size(start, size)) return truncated;
    return is_dds(start, size) ? read_dds(start, file_size, layout) : read_ktx2(start, size, file_size, layout);
}

} // namespace smelt::runtime
