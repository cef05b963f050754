#include "model/gltf/material_table.hpp"
#include "model/gltf/reading.hpp"
#include "model/names.hpp"
#include "model/percent_decode.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::model::gltf {
namespace {

/// What a surface that isn't metal reflects, head on.
constexpr float dielectric_specular = 0.04F;

Image read_image(Input& input, const Field& field) {
    Image image{.name = std::string(field["name"].text())};
    const std::string_view uri = field["uri"].text();
    if (const int view = field["bufferView"].index(input.document.model.bufferViews.size()); view != none) {
        const ByteView bytes = input.buffers.view(view);
        input.buffers.spend(bytes.size());
        image.embedded.assign(bytes.begin(), bytes.end());
    } else if (is_data_uri(uri)) {
        image.embedded = decode_data_uri(uri);
    } else if (!uri.empty()) {
        image.paths = {percent_decode(uri)};
        // Not every exporter escapes a percent sign.
        if (image.paths.front() != uri && !input.document.is_from_smelt) image.paths.emplace_back(uri);
    }
    if (const Field paths = input.document.notes(field)["paths"]) {
        image.paths.clear();
        for (const Field& path : paths.items()) image.paths.emplace_back(path.text());
    }
    return image;
}

material::Wrap wrap_of(int mode) {
    const auto* const found = std::ranges::find(wrap_modes, mode);
    return found == wrap_modes.end() ? material::Wrap::Repeat : static_cast<material::Wrap>(found - wrap_modes.begin());
}

void read_texture_transform(const Field& transform, material::Slot& slot) {
    if (transform["texCoord"]) slot.uv_set = transform["texCoord"].index(most_uv_sets);
    if (transform["scale"]) std::ranges::copy(transform["scale"].numbers(2), slot.scale.begin());
    if (transform["offset"]) std::ranges::copy(transform["offset"].numbers(2), slot.offset.begin());
    slot.rotation = static_cast<float>(transform["rotation"].number());
}

float brightness(std::span<const float> color) {
    return std::sqrt(0.299F * color[0] * color[0] + 0.587F * color[1] * color[1] + 0.114F * color[2] * color[2]);
}

/// Solves diffuse * (1 - max(specular)) = base * (1 - 0.04) * (1 - m) and specular = mix(0.04, base, m) for m.
float metalness_of(std::span<const float> diffuse, std::span<const float> specular) {
    const float shine = brightness(specular);
    if (shine <= dielectric_specular) return 0;
    const float b = brightness(diffuse) * (1 - std::ranges::max(specular)) / (1 - dielectric_specular) + shine -
                    2 * dielectric_specular;
    const float root = std::sqrt(b * b + 4 * dielectric_specular * (shine - dielectric_specular));
    return std::clamp((root - b) / (2 * dielectric_specular), 0.0F, 1.0F);
}

struct MaterialReader {
    const Input& input;
    /// By the file's image: the scene's name for it, or nothing if it is empty.
    const std::vector<std::string>& images;
    Field field;
    material::Material body;

    int image_of(const Field& texture) const {
        for (const Field& holder : {texture, texture["extensions/EXT_texture_webp"], input.document.notes(texture)}) {
            if (holder["source"]) return holder["source"].index(images.size());
        }
        return none;
    }

    void read_slot(const std::string& name, const Field& use, std::string_view preset) {
        const Document& document = input.document;
        const int index = use["index"].index(document.model.textures.size());
        if (index == none) return;
        const tinygltf::Texture& texture = document.model.textures[index];
        const int image = image_of(document.root["textures"].item(index));
        if (image == none || images[image].empty()) {
            return input.host.warn(
                fmt::format("the {} texture of material '{}' has no image", name, field["name"].text()));
        }
        material::Slot slot{.texture = {images[image]},
                            .preset = std::string(document.notes(use)["preset"].text(preset))};
        slot.uv_set = std::max(use["texCoord"].index(most_uv_sets), 0);
        if (texture.sampler != none) {
            const tinygltf::Sampler& sampler = document.model.samplers[texture.sampler];
            slot.wrap = {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT)};
        }
        read_texture_transform(use["extensions/KHR_texture_transform"], slot);
        body.textures[name] = std::move(slot);
    }

    void read_factors() {
        body.parameters = {{"base_color", {{1, 1, 1, 1}}}, {"metallic", {{1}}}, {"roughness", {{1}}}};
        for (const FactorRow& row : factor_rows) {
            if (const Field factor = field[row.place]) body.parameters[row.parameter] = {factor.numbers(row.width)};
        }
        std::vector<float> emissive =
            field["emissiveFactor"] ? field["emissiveFactor"].numbers(3) : std::vector<float>(3);
        const double strength = field["extensions/KHR_materials_emissive_strength/emissiveStrength"].number(1);
        for (float& channel : emissive) channel = static_cast<float>(channel * strength);
        body.parameters["emissive"] = {emissive};
        if (field["extensions/KHR_materials_unlit"]) body.parameters["unlit"] = {{1}};
    }

    void approximate_specular_glossiness(const Field& old) {
        std::vector<float> color = old["diffuseFactor"] ? old["diffuseFactor"].numbers(4) : std::vector<float>(4, 1);
        const auto specular = old["specularFactor"] ? old["specularFactor"].numbers(3) : std::vector<float>(3, 1);
        // With a texture, the factors only scale what the pixels say, and would make everything metal.
        const bool is_textured = old["specularGlossinessTexture"] || old["diffuseTexture"];
        const float metallic = is_textured ? 0 : metalness_of(color, specular);
        for (std::size_t i = 0; i < specular.size(); ++i) color[i] += (specular[i] - color[i]) * metallic * metallic;
        const auto glossiness = static_cast<float>(old["glossinessFactor"].number(1));
        body.parameters["base_color"] = {color};
        body.parameters["metallic"] = {{metallic}};
        body.parameters["roughness"] = {{1 - (old["specularGlossinessTexture"] ? glossiness / 2 : glossiness)}};
        read_slot("base_color", old["diffuseTexture"], "color");
        read_slot("specular_glossiness", old["specularGlossinessTexture"], "color");
    }

    void read_extras() {
        // Smelt's own hold the values that it had to clamp.
        for (auto& [name, value] : read_properties(field["extras"])) {
            if (input.document.is_from_smelt || !body.parameters.contains(name))
                body.parameters[name] = std::move(value);
        }
        const Field notes = input.document.notes(field);
        for (const auto& [name, use] : notes["textures"].members()) read_slot(name, use, "");
        for (const Field& shader : notes["shaders"].items()) body.shaders.push_back({std::string(shader.text())});
    }

    Material read() {
        body.alpha_mode = static_cast<material::AlphaMode>(field["alphaMode"].choice(alpha_modes));
        body.alpha_cutoff = static_cast<float>(field["alphaCutoff"].number(body.alpha_cutoff));
        body.double_sided = field["doubleSided"].flag();
        read_factors();
        for (const SlotRow& row : slot_rows) read_slot(row.slot, field[row.place], row.preset);
        if (const Field old = field["extensions/KHR_materials_pbrSpecularGlossiness"];
            old && !body.textures.contains("metallic_roughness")) {
            approximate_specular_glossiness(old);
        }
        read_extras();
        return {std::string(field["name"].text()), std::move(body)};
    }
};

} // namespace

void read_materials(Input& input, Scene& scene) {
    std::vector<std::string> images;
    for (const Field& field : input.document.root["images"].items()) {
        Image image = read_image(input, field);
        images.push_back(image.paths.empty() && image.embedded.empty() ? "" : add_image(scene, std::move(image)));
    }
    for (const Field& field : input.document.root["materials"].items()) {
        scene.materials.push_back(MaterialReader{input, images, field}.read());
    }
}

} // namespace smelt::model::gltf
