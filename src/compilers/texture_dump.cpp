#include "compilers/texture_dump.hpp"

#include "compilers/texture_options.hpp"
#include "texture/channels.hpp"
#include "texture/container/vtf.hpp"
#include "texture/container/vtf_flags.hpp"
#include "texture/read/read.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cctype>

namespace smelt::compilers {
namespace {

using Json = nlohmann::ordered_json;

const char* describe(texture::AlphaMode mode) {
    switch (mode) {
    case texture::AlphaMode::Straight: return "straight";
    case texture::AlphaMode::Premultiplied: return "premultiplied";
    case texture::AlphaMode::Opaque: return "opaque";
    case texture::AlphaMode::Data: return "data";
    case texture::AlphaMode::Unknown: break;
    }
    return "unknown";
}

const char* describe(texture::ChannelUse use) {
    if (use.color) return use.alpha ? "rgba" : "rgb";
    return use.alpha ? "grey+alpha" : "grey";
}

Json describe(const texture::Layout& layout, std::string_view container) {
    Json levels = Json::array();
    for (int level = 0; level < layout.levels; ++level) {
        const auto [width, height] = texture::mip_extent(layout.extent, level);
        levels.push_back({{"width", width}, {"height", height}, {"size", layout.level_size(level) * layout.slices()}});
    }
    return {{"kind", "texture"},
            {"container", container},
            {"width", layout.extent.width},
            {"height", layout.extent.height},
            {"format", texture::info(layout.format).name},
            {"colorspace", layout.colorspace == texture::Colorspace::Srgb ? "srgb" : "linear"},
            {"alpha", describe(layout.alpha)},
            {"shape", layout.cube         ? "cube"
                      : layout.layers > 0 ? "array"
                                          : "2d"},
            {"layers", std::max(layout.layers, 1)},
            {"mips", layout.levels},
            {"levels", std::move(levels)}};
}

Json describe(const texture::SourceImage& source, std::string_view container) {
    return {{"kind", "image"},
            {"container", container},
            {"width", source.image.width()},
            {"height", source.image.height()},
            {"bit_depth", source.bits},
            {"channels", describe(texture::used_channels(source.image.view()))}};
}

Json describe(std::span<const float> color) {
    Json values = Json::array();
    for (const float value : color) values.push_back(std::round(value * 1e4) / 1e4);
    return values;
}

Json describe(const texture::Metadata& metadata) {
    return {{"wrap_x", name_of(metadata.wrap_x)},
            {"wrap_y", name_of(metadata.wrap_y)},
            {"border_color", describe(metadata.border_color)},
            {"sampling", metadata.nearest ? "nearest" : "linear"},
            {"anisotropy", metadata.anisotropy},
            {"top_mips", metadata.top_mips},
            {"average_color", describe(metadata.average_color)}};
}

/// Its three letters, if it has them.
std::string tag_name(texture::VtfResource::Tag tag) {
    if (tag == texture::VtfResource::Tag::Sheet) return "sheet";
    if (tag == texture::VtfResource::Tag::Hotspots) return "hotspots";
    const auto number = static_cast<std::uint32_t>(tag);
    std::string letters;
    for (const int shift : {0, 8, 16}) {
        const auto letter = static_cast<unsigned char>(number >> shift);
        if (!std::isalnum(letter)) return fmt::format("0x{:06x}", number);
        letters += static_cast<char>(letter);
    }
    return letters;
}

Json describe(const texture::VtfInfo& vtf, const texture::Layout& layout) {
    const texture::VtfOptions& options = vtf.options;
    Json flags = Json::array(), resources = Json::array();
    for (const texture::VtfFlag& flag : texture::all_vtf_flags()) {
        if (options.flags & flag.bit && flag.exists_in(options.version)) flags.push_back(flag.name);
    }
    for (const texture::VtfResource& resource : options.resources) resources.push_back(tag_name(resource.tag));
    return {{"version", fmt::format("7.{}", options.version)},
            {"format", options.format},
            {"flag_bits", options.flags},
            {"flags", std::move(flags)},
            {"frames", std::max(layout.layers, 1)},
            {"first_frame", options.first_frame},
            {"faces", !layout.cube         ? 1
                      : options.sphere_map ? 7
                                           : 6},
            {"reflectivity", describe(vtf.reflectivity)},
            {"bump_scale", std::round(options.bump_scale * 1e4) / 1e4},
            {"thumbnail", options.thumbnail ? Json{vtf.thumbnail.width, vtf.thumbnail.height} : Json()},
            {"compression", std::array{"none", "deflate", "zstd"}.at(static_cast<std::size_t>(options.compression))},
            {"resources", std::move(resources)}};
}

} // namespace

std::optional<Json> describe_texture(ByteView file) {
    Json json;
    if (texture::is_texture_file(file)) {
        const texture::TextureFile contents = texture::read_texture(file);
        json = describe(contents.layout, name_of(contents.container));
        if (texture::is_vtf(file)) json["vtf"] = describe(texture::read_vtf_info(file), contents.layout);
    } else if (const auto container = texture::image_container(file)) {
        json = describe(texture::read_image(file), *container);
    } else {
        return std::nullopt;
    }
    if (const auto metadata = texture::read_metadata(file)) json["metadata"] = describe(*metadata);
    return json;
}

} // namespace smelt::compilers
