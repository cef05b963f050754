#include "base/paths.hpp"
#include "base/text.hpp"
#include "model/gltf/material_table.hpp"
#include "model/gltf/writing.hpp"

#include <cmath>

namespace smelt::model::gltf {
namespace {

constexpr std::string_view webp_type = "image/webp", unknown_type = "application/octet-stream";

std::string_view media_type_of(ByteView image) {
    const std::string_view bytes = as_text(image);
    if (bytes.starts_with("\x89PNG\r\n\x1A\n")) return "image/png";
    if (bytes.starts_with("\xFF\xD8\xFF")) return "image/jpeg";
    return bytes.starts_with("RIFF") && bytes.size() >= 12 && bytes.substr(8, 4) == "WEBP" ? webp_type : unknown_type;
}

/// Writes images, and the textures and samplers through which materials use them.
class TextureWriter {
public:
    TextureWriter(const Scene& scene, Output& output) : output_(output) {
        for (const Image& image : scene.images) write_image(image);
    }

    /// `preset` is the one that a reader would assume.
    Json write_use(const material::Slot& slot, std::string_view preset) {
        Json use{{"index", add_texture(slot)}};
        if (slot.uv_set != 0) use["texCoord"] = std::min<std::size_t>(slot.uv_set, most_uv_sets - 1);
        if (const material::Slot plain;
            std::tie(slot.scale, slot.rotation, slot.offset) != std::tie(plain.scale, plain.rotation, plain.offset)) {
            output_.extend(use, "KHR_texture_transform") = {
                {"scale", slot.scale}, {"rotation", slot.rotation}, {"offset", slot.offset}};
        }
        if (slot.preset != preset) notes_on(use)["preset"] = slot.preset;
        return use;
    }

    /// Whether a texture may have the slot's image as its source.
    bool is_standard(const material::Slot& slot) const { return images_.at(slot.texture.name).type != unknown_type; }

private:
    struct WrittenImage {
        int index;
        /// Empty for most that are named by a path.
        std::string_view type;
    };

    void write_image(const Image& image) {
        Json written{{"name", image.name}};
        std::vector<std::string> implied_paths;
        std::string_view type = media_type_of(image.embedded);
        if (type != unknown_type || (image.paths.empty() && !image.embedded.empty())) {
            written["bufferView"] = output_.add_view(image.embedded);
            written["mimeType"] = type;
        } else {
            std::string path = image.paths.empty() ? image.name : image.paths.front();
            std::ranges::replace(path, '\\', '/');
            written["uri"] = percent_encode(path);
            type = fold_case(extension_of(path)) == ".webp" ? webp_type : "";
            implied_paths = {path};
        }
        if (image.paths != implied_paths) notes_on(written)["paths"] = image.paths;
        // Even an image that no texture uses needs its format declared.
        if (type == webp_type) output_.require("EXT_texture_webp");
        images_[image.name] = {output_.add("images", std::move(written)), type};
    }

    int add_once(const char* list, const Json& item) {
        const auto [entry, is_new] = added_.try_emplace(item.dump());
        if (is_new) entry->second = output_.add(list, item);
        return entry->second;
    }

    int add_texture(const material::Slot& slot) {
        const WrittenImage& image = images_.at(slot.texture.name);
        const Json sampler{{"wrapS", wrap_modes.at(static_cast<std::size_t>(slot.wrap[0]))},
                           {"wrapT", wrap_modes.at(static_cast<std::size_t>(slot.wrap[1]))}};
        Json texture{{"sampler", add_once("samplers", sampler)}};
        Json& holder = image.type == webp_type      ? output_.extend(texture, "EXT_texture_webp")
                       : image.type == unknown_type ? notes_on(texture)
                                                    : texture;
        holder["source"] = image.index;
        return add_once("textures", texture);
    }

    Output& output_;
    std::map<std::string, WrittenImage> images_;
    std::map<std::string, int> added_;
};

/// Moves what it can of a material to its place in glTF. What it can't, or has to clamp, is left for the extras.
struct MaterialWriter {
    Output& output;
    TextureWriter& textures;
    material::Material rest;
    bool has_tangents;
    Json written;

    Json& make_place(std::string_view place) {
        const std::vector<std::string_view> keys = split(place, '/');
        if (keys.front() == "extensions") output.extend(written, std::string(keys[1]));
        Json* found = &written;
        for (const std::string_view key : keys) found = &(*found)[key];
        return *found;
    }

    /// glTF forbids these on a mesh that has no way to its tangents.
    bool is_allowed(std::string_view name) const {
        return has_tangents || !(name.starts_with("anisotropy") || name.starts_with("clearcoat_normal"));
    }

    void write_slots() {
        for (const SlotRow& row : slot_rows) {
            if (!rest.textures.contains(row.slot) || !is_allowed(row.slot)) continue;
            if (!textures.is_standard(rest.textures[row.slot])) continue;
            make_place(row.place) = textures.write_use(rest.textures.extract(row.slot).mapped(), row.preset);
        }
    }

    bool has_numbers(const char* name, std::size_t width) const {
        return rest.parameters.contains(name) && rest.parameters.at(name).numbers.size() == width;
    }

    void write_factor(const FactorRow& row) {
        if (!has_numbers(row.parameter, row.width) || !is_allowed(row.parameter)) return;
        const std::string owner(folder_of(row.place));
        if (owner.ends_with("Texture") && !written.contains(Json::json_pointer('/' + owner))) return;
        std::vector<float> numbers = rest.parameters[row.parameter].numbers;
        for (float& number : numbers) number = std::clamp(number, row.least, row.most);
        make_place(row.place) = row.width == 1 ? Json(numbers.front()) : Json(numbers);
        if (numbers == rest.parameters[row.parameter].numbers) rest.parameters.erase(row.parameter);
    }

    void write_emissive() {
        if (!has_numbers("emissive", 3)) return;
        std::vector<float> color = rest.parameters["emissive"].numbers;
        if (std::ranges::min(color) >= 0) rest.parameters.erase("emissive");
        double strength = 1; // A power of two, so that nothing is rounded.
        while (strength < std::ranges::max(color)) strength *= 2;
        for (float& channel : color) channel = static_cast<float>(std::max(channel / strength, 0.0));
        written["emissiveFactor"] = color;
        if (strength > 1) make_place("extensions/KHR_materials_emissive_strength/emissiveStrength") = strength;
    }

    Json write(const std::string& name) {
        written = {{"name", name}, {"alphaMode", alpha_modes.at(static_cast<std::size_t>(rest.alpha_mode))}};
        if (rest.alpha_cutoff != material::Material().alpha_cutoff) {
            written["alphaCutoff"] = std::max(rest.alpha_cutoff, 0.0F);
        }
        if (rest.double_sided) written["doubleSided"] = true;
        write_slots();
        for (const FactorRow& row : factor_rows) write_factor(row);
        write_emissive();
        if (has_numbers("unlit", 1) && rest.parameters["unlit"].numbers.front() == 1) {
            output.extend(written, "KHR_materials_unlit");
            rest.parameters.erase("unlit");
        }
        write_properties(rest.parameters, written);
        for (const auto& [slot_name, slot] : rest.textures) {
            notes_on(written)["textures"][slot_name] = textures.write_use(slot, "");
        }
        for (const material::Reference& shader : rest.shaders) notes_on(written)["shaders"].push_back(shader.name);
        return std::move(written);
    }
};

/// By material: whether everything that it is on has tangents, or lets a viewer make them from a normal map.
std::vector<bool> materials_with_tangents(const Scene& scene, const TextureWriter& textures) {
    std::vector<bool> have(scene.materials.size(), true);
    for (const Mesh& mesh : scene.meshes) {
        for (const Subset& subset : mesh.subsets) {
            if (subset.material == none || (!subset.normals.empty() && !subset.tangents.empty())) continue;
            const auto& slots = scene.materials[subset.material].body.textures;
            have[subset.material] = slots.contains("normal") && textures.is_standard(slots.at("normal"));
        }
    }
    return have;
}

} // namespace

void write_materials(const Scene& scene, Output& output) {
    TextureWriter textures(scene, output);
    const std::vector<bool> with_tangents = materials_with_tangents(scene, textures);
    for (std::size_t i = 0; i < scene.materials.size(); ++i) {
        const Material& material = scene.materials[i];
        output.add("materials", MaterialWriter{output, textures, material.body, with_tangents[i]}.write(material.name));
    }
}

} // namespace smelt::model::gltf
