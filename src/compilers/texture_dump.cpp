#include "compilers/texture_dump.hpp"

#include "compilers/texture_options.hpp"
#include "texture/channels.hpp"
#include "texture/read/read.hpp"

#include <nlohmann/json.hpp>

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

Json describe(const std::array<float, 4>& color) {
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

} // namespace

std::optional<Json> describe_texture(ByteView file) {
    Json json;
    if (texture::is_texture_file(file)) {
        const texture::TextureFile contents = texture::read_texture(file);
        json = describe(contents.layout, name_of(contents.container));
    } else if (const auto container = texture::image_container(file)) {
        json = describe(texture::read_image(file), *container);
    } else {
        return std::nullopt;
    }
    if (const auto metadata = texture::read_metadata(file)) json["metadata"] = describe(*metadata);
    return json;
}

} // namespace smelt::compilers
