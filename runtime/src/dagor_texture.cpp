#include "dagor_texture.hpp"

#include "dds_header.hpp"
#include "load.hpp"
#include "texture_formats.hpp"
#include "texture_layout.hpp"

#include <algorithm>
#include <iterator>

namespace smelt::runtime {
namespace {

static_assert(offsetof(DdsHeader, reserved) + properties_size == SMELT_DAGOR_RECORD_OFFSET &&
              properties_size + sizeof(SmeltDagorRecord) == sizeof DdsHeader::reserved);

/// Direct3D 9 has no number for it, so Dagor uses its own TEXFMT_R8G8.
constexpr std::uint32_t dagor_r8g8 = 0x21000000;

constexpr D3dFormat formats[]{
    {"DXT1", four_cc("DXT1"), 71, 72},
    {"DXT3", four_cc("DXT3"), 74, 75},
    {"DXT5", four_cc("DXT5"), 77, 78},
    {"BC4", four_cc("ATI1"), 80},
    {"BC5", four_cc("ATI2"), 83},
    {"BC6H", four_cc("BC6H"), 95},
    {"BC7", four_cc("BC7 "), 98, 99},
    {"ARGB", 21, 87, 91},
    {"RGB", 22, 88, 93},
    {"RGB565", 23, 85},
    {"RGBA5551", 25, 86},
    {"RGBA4444", 26, 115},
    {"A8B8G8R8", 32, 28, 29},
    {"G16R16", 34, 35},
    {"A16B16G16R16", 36, 11},
    {"L8", 50, 61, 0, 0xFF},
    {"A8L8", 51, 49, 0, 0xFF, 0xFF00},
    {"L16", 81, 56, 0, 0xFFFF},
    {"R16F", 111, 54},
    {"G16R16F", 112, 34},
    {"A16B16G16R16F", 113, 10},
    {"R8G8", dagor_r8g8, 49},
};

template <typename Matches>
const D3dFormat* find_format(const Matches& matches) {
    const D3dFormat* found = std::find_if(std::begin(formats), std::end(formats), matches);
    return found == std::end(formats) ? nullptr : found;
}

const D3dFormat* format_of(const SmeltTexture& texture) {
    return find_format([&](const D3dFormat& format) {
        // Two channels are grey and alpha, or red and green, under the same number.
        if (format.alpha_mask != 0 && !texture.is_luminance) return false;
        return texture.format.dxgi == (texture.format.is_srgb ? format.srgb_dxgi : format.dxgi);
    });
}

std::uint8_t wrap_of(unsigned address) {
    switch (address) {
    case SMELT_DAGOR_MIRROR:
    case SMELT_DAGOR_MIRROR_ONCE: return SMELT_WRAP_MIRROR;
    case SMELT_DAGOR_CLAMP: return SMELT_WRAP_CLAMP;
    case SMELT_DAGOR_BORDER: return SMELT_WRAP_BORDER;
    default: return SMELT_WRAP_REPEAT;
    }
}

void write_records(const DagorTexture& texture, std::uint8_t* out) {
    const SmeltDagorRecord& record = texture.record;
    const SmeltTextureProperties properties{{wrap_of(texture.address(0)), wrap_of(texture.address(1))},
                                            0,
                                            record.anisotropy_function == SMELT_DAGOR_ABS ? record.anisotropy_factor
                                                                                          : std::uint8_t{0},
                                            {0, texture.medium_mip, texture.low_mip}};
    constexpr std::size_t tag_size = sizeof properties_tag - 1;
    std::memcpy(out, properties_tag, tag_size);
    std::memcpy(out + tag_size, &properties, offsetof(SmeltTextureProperties, border_color));
    std::memcpy(out + properties_size, &record, sizeof record);
}

} // namespace

SmeltTextureFormat D3dFormat::texels() const {
    SmeltTextureFormat format{};
    find_dxgi_format(dxgi, format);
    return format;
}

const D3dFormat* find_d3d_format(std::uint32_t number) {
    return find_format([&](const D3dFormat& format) { return format.number == number; });
}

const D3dFormat* find_d3d_format(const char* name) {
    return find_format([&](const D3dFormat& format) { return std::strcmp(format.name, name) == 0; });
}

std::uint64_t DagorTexture::level_size(std::uint32_t level) const {
    return image_size(format->texels(), std::max(width >> level, 1U), std::max(height >> level, 1U));
}

std::uint64_t DagorTexture::level_offset(std::uint32_t level) const {
    std::uint64_t offset = 0;
    for (std::uint32_t above = 0; above < level; ++above) offset += level_size(above);
    return offset;
}

std::size_t DagorTexture::header_size() const {
    return sizeof(DdsHeader) + (format->luminance_mask != 0 ? 0 : sizeof(Dx10Header));
}

void DagorTexture::write_header(std::uint8_t* file) const {
    constexpr std::uint32_t usual_fields = 0x21007, has_pitch = 0x8, has_linear_size = 0x80000, format_size = 32;
    constexpr std::uint32_t caps_complex = 0x8, caps_texture = 0x1000, caps_mipmap = 0x400000, all_faces = 0xFC00;
    const SmeltTextureFormat texels = format->texels();
    const bool has_blocks = texels.block_width > 1;
    DdsHeader header{four_cc("DDS "), sizeof header - sizeof header.magic,
                     usual_fields | (has_blocks ? has_linear_size : has_pitch), height, width};
    header.pitch = has_blocks ? static_cast<std::uint32_t>(level_size(0)) : width * texels.block_bytes;
    header.levels = levels;
    write_records(*this, header.reserved);
    header.format_size = format_size;
    header.caps = caps_texture | (levels > 1 ? caps_mipmap : 0) | (levels > 1 || is_cube ? caps_complex : 0);
    header.caps2 = is_cube ? DdsHeader::caps2_cube | all_faces : 0;

    if (format->luminance_mask != 0) {
        header.format_flags = DdsHeader::format_luminance | (format->alpha_mask != 0 ? DdsHeader::format_alpha : 0);
        header.bit_count = texels.block_bytes * 8U;
        header.masks[0] = format->luminance_mask;
        header.masks[3] = format->alpha_mask;
    } else {
        header.format_flags = DdsHeader::format_code;
        header.code = four_cc("DX10");
        const bool is_srgb = record.gamma != gamma_one && format->srgb_dxgi != 0;
        const Dx10Header dx10{is_srgb ? format->srgb_dxgi : format->dxgi, Dx10Header::flat,
                              is_cube ? Dx10Header::flag_cube : 0, 1};
        std::memcpy(file + sizeof header, &dx10, sizeof dx10);
    }
    std::memcpy(file, &header, sizeof header);
}

bool has_dagor_record(const std::uint8_t* file, std::size_t size) {
    if (size < sizeof(DdsHeader)) return false;
    const auto header = load<DdsHeader>(file);
    return header.magic == four_cc("DDS ") &&
           std::memcmp(header.reserved, properties_tag, sizeof properties_tag - 1) == 0 &&
           load<SmeltDagorRecord>(file + SMELT_DAGOR_RECORD_OFFSET).address != 0;
}

SmeltStatus read_dagor_texture(const std::uint8_t* file, std::size_t size, DagorTexture& texture,
                               const std::uint8_t*& texels) {
    if (size < sizeof(DdsHeader) || load<DdsHeader>(file).magic != four_cc("DDS "))
        return {SMELT_WRONG_KIND, "this is no DDS file"};
    TextureLayout layout;
    if (const SmeltStatus status = read_texture_layout(file, size, size, layout); status.code) return status;
    const SmeltTexture& view = layout.texture;
    texture = {format_of(view), view.levels[0].width, view.levels[0].height, view.level_count, view.is_cube != 0};
    if (!texture.format) return {SMELT_UNSUPPORTED, "Dagor has no such texture format"};
    if (view.layers != 0) return {SMELT_UNSUPPORTED, "the texture is an array"};
    texels = file + layout.places[0].offset;

    if (!view.format.is_srgb) texture.record.gamma = gamma_one;
    if (has_dagor_record(file, size)) {
        texture.medium_mip = view.properties.top_mips[SMELT_QUALITY_MEDIUM];
        texture.low_mip = view.properties.top_mips[SMELT_QUALITY_LOW];
        texture.record = load<SmeltDagorRecord>(file + SMELT_DAGOR_RECORD_OFFSET);
    }
    return ok;
}

} // namespace smelt::runtime
