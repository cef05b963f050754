#include "compilers/texture_dump.hpp"

#include "texture/channels.hpp"
#include "texture/container/dds.hpp"
#include "texture/read/read.hpp"

#include <nlohmann/json.hpp>

namespace smelt::compilers {
namespace {

using Json = nlohmann::ordered_json;

const char* name_of(texture::AlphaMode mode) {
    switch (mode) {
    case texture::AlphaMode::Straight: return "straight";
    case texture::AlphaMode::Premultiplied: return "premultiplied";
    case texture::AlphaMode::Opaque: return "opaque";
    case texture::AlphaMode::Data: return "data";
    case texture::AlphaMode::Unknown: break;
    }
    return "unknown";
}

const char* name_of(texture::ChannelUse use) {
    if (use.color) return use.alpha ? "rgba" : "rgb";
    return use.alpha ? "grey+alpha" : "grey";
}

Json describe(const texture::Layout& layout, std::string_view container) {
    Json levels = Json::array();
    for (int level = 0; level < layout.levels; ++level) {
        const auto [width, height] = texture::mip_extent(layout.extent, level);
        levels.push_back({{"width", width}, {"height", height}, {"size", layout.level_size(level)}});
    }
    return {{"kind", "texture"},
            {"container", container},
            {"width", layout.extent.width},
            {"height", layout.extent.height},
            {"format", texture::info(layout.format).name},
            {"colorspace", layout.colorspace == texture::Colorspace::Srgb ? "srgb" : "linear"},
            {"alpha", name_of(layout.alpha)},
            {"mips", layout.levels},
            {"levels", std::move(levels)}};
}

Json describe(const texture::SourceImage& source, std::string_view container) {
    return {{"kind", "image"},
            {"container", container},
            {"width", source.image.width()},
            {"height", source.image.height()},
            {"bit_depth", source.bits},
            {"channels", name_of(texture::used_channels(source.image.view()))}};
}

} // namespace

std::optional<Json> describe_texture(ByteView file) {
    if (texture::is_dds(file)) return describe(texture::read_dds(file).layout, "dds");
    if (const auto container = texture::image_container(file)) return describe(texture::read_image(file), *container);
    return std::nullopt;
}

} // namespace smelt::compilers
