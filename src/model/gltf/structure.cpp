#include "base/text.hpp"
#include "model/gltf/document.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::model::gltf {
namespace {

constexpr auto supported_extensions = std::to_array<std::string_view>({
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "MSFT_lod",
});

/// Where a file doesn't require these, they repeat what it holds anyway, or say nothing about the model.
constexpr auto harmless_extensions = std::to_array<std::string_view>({
    "EXT_texture_avif",
    "KHR_draco_mesh_compression",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "MSFT_texture_dds",
});

/// Each place, and the list that it indexes. `*` is every item of a list, and `?` every member of an object.
constexpr auto references = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"accessors/*/bufferView", "bufferViews"},
    {"accessors/*/sparse/indices/bufferView", "bufferViews"},
    {"accessors/*/sparse/values/bufferView", "bufferViews"},
    {"animations/*/channels/*/target/node", "nodes"},
    {"animations/*/samplers/*/input", "accessors"},
    {"animations/*/samplers/*/output", "accessors"},
    {"bufferViews/*/buffer", "buffers"},
    {"meshes/*/primitives/*/attributes/?", "accessors"},
    {"meshes/*/primitives/*/indices", "accessors"},
    {"meshes/*/primitives/*/material", "materials"},
    {"meshes/*/primitives/*/targets/*/?", "accessors"},
    {"nodes/*/camera", "cameras"},
    {"nodes/*/children/*", "nodes"},
    {"nodes/*/mesh", "meshes"},
    {"nodes/*/skin", "skins"},
    {"scene", "scenes"},
    {"scenes/*/nodes/*", "nodes"},
    {"skins/*/inverseBindMatrices", "accessors"},
    {"skins/*/joints/*", "nodes"},
    {"textures/*/sampler", "samplers"},
    {"textures/*/source", "images"},
});

constexpr auto sizes = std::to_array<std::string_view>({
    "accessors/*/byteOffset",
    "accessors/*/count",
    "bufferViews/*/byteLength",
    "bufferViews/*/byteOffset",
    "bufferViews/*/byteStride",
    "meshes/*/primitives/*/mode",
});

constexpr auto vectors = std::to_array<std::pair<std::string_view, std::size_t>>({
    {"extensions/KHR_lights_punctual/lights/*/color", 3},
    {"nodes/*/matrix", 16},
    {"nodes/*/rotation", 4},
    {"nodes/*/scale", 3},
    {"nodes/*/translation", 3},
});

/// tinygltf takes hundreds of bytes for each "{}" in a list.
constexpr std::size_t longest_list = 4 * most_nodes;

void visit(const Field& field, std::string_view pattern, const std::function<void(const Field&)>& check) {
    if (!field) return;
    if (pattern.empty()) return check(field);
    const std::string_view step = pattern.substr(0, pattern.find('/'));
    const std::string_view rest = pattern.substr(std::min(pattern.size(), step.size() + 1));
    if (step == "*") {
        if (field.size() > longest_list) field.fail(fmt::format("has more than {} items", longest_list));
        for (std::size_t i = 0; i < field.size(); ++i) visit(field.item(i), rest, check);
    } else if (step == "?") {
        for (const auto& member : field.members()) visit(member.second, rest, check);
    } else {
        visit(field[step], rest, check);
    }
}

void check_version(const Field& asset) {
    if (!asset["version"]) throw Error("the file isn't glTF: it has no asset.version");
    const std::string version = asset["version"].parameter().text;
    const std::string_view needed =
        asset["minVersion"].text(version.starts_with("2.") ? "2.0" : std::string_view(version));
    if (needed != "2.0") {
        throw Error(fmt::format("the file is glTF {}", needed.empty() ? "of another version" : needed),
                    "export it as glTF 2.0");
    }
}

void check_extensions(const Field& root, const ImportHost& host) {
    std::vector<std::string> missing;
    for (const Field& name : root["extensionsRequired"].items()) {
        if (std::ranges::count(supported_extensions, name.text()) == 0) missing.emplace_back(name.text());
    }
    if (!missing.empty()) {
        throw Error(fmt::format("the file requires {}, which Smelt doesn't read", join(missing, " and ")),
                    "export it without");
    }
    for (const Field& field : root["extensionsUsed"].items()) {
        const std::string_view name = field.text();
        if (std::ranges::count(supported_extensions, name) + std::ranges::count(harmless_extensions, name) == 0) {
            host.warn(fmt::format("the extension {} is left out", name));
        }
    }
}

} // namespace

void check_structure(const Field& root, const ImportHost& host) {
    check_version(root["asset"]);
    check_extensions(root, host);
    if (root["nodes"].size() > most_nodes) throw Error(fmt::format("the model has more than {} nodes", most_nodes));
    for (const auto& [pattern, list] : references) {
        visit(root, pattern, [count = root[list].size()](const Field& field) { field.index(count); });
    }
    for (const std::string_view pattern : sizes) visit(root, pattern, [](const Field& field) { field.whole(); });
    for (const auto& [pattern, length] : vectors) {
        visit(root, pattern, [count = length](const Field& field) { field.numbers(count); });
    }
}

} // namespace smelt::model::gltf
