#include "model/fbx/materials.hpp"

#include "model/fbx/shading.hpp"

#include <algorithm>

namespace smelt::model::fbx {
namespace {

/// FBX 6 connects textures to the model, and says in these layers which polygon has which, and for what.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> texture_layers{{
    {"LayerElementTexture", "DiffuseColor"},
    {"LayerElementEmissive_Textures", "EmissiveColor"},
    {"LayerElementAmbientTextures", "AmbientColor"},
    {"LayerElementSpecularTextures", "SpecularColor"},
    {"LayerElementSpecularFactorTextures", "SpecularFactor"},
    {"LayerElementShininessExponentTextures", "ShininessExponent"},
    {"LayerElementTransparentTextures", "TransparentColor"},
    {"LayerElementTransparencyFactorTextures", "TransparencyFactor"},
    {"LayerElementReflectionTextures", "ReflectionColor"},
    {"LayerElementNormalMapTextures", "NormalMap"},
    {"LayerElementBumpTextures", "Bump"},
}};

bool is_texture(const Object& object) {
    return object.kind == "Texture" || object.kind == "LayeredTexture";
}

/// The layered texture that it is part of, or else itself.
const Object* whole_texture(const Object& texture) {
    const auto link =
        std::ranges::find(texture.targets, "LayeredTexture", [](const Link& to) { return to.object->kind; });
    return link == texture.targets.end() ? &texture : link->object;
}

/// By subset, those of its first polygon.
std::vector<std::vector<Link>> textures_on_mesh(const Object& model, const Object& mesh,
                                                std::span<const Origin> origins) {
    std::vector<const Object*> textures;
    for (const Link& source : model.sources) {
        if (is_texture(*source.object)) textures.push_back(whole_texture(*source.object));
    }
    std::vector<std::vector<Link>> links(origins.size());
    for (const auto& [name, property] : texture_layers) {
        if (textures.empty() || !mesh[name]["TextureId"]) continue;
        const PolygonNumbers ids(mesh[name], "TextureId");
        for (std::size_t i = 0; i < origins.size(); ++i) {
            const auto id = static_cast<std::size_t>(ids[origins[i].first_polygon]);
            if (id < textures.size()) links[i].push_back({textures[id], property});
        }
    }
    return links;
}

} // namespace

Materials::Materials(Import& import)
    : import_(import), textures_(import.document, import.scene),
      is_from_blender_(import.document.creator().starts_with("Blender (stable FBX IO)")) {}

std::vector<int> Materials::of_instance(const Object& model, const Object& mesh, const Geometry& geometry) {
    const std::vector<const Object*> slots = model.parts("Material");
    const auto textures = textures_on_mesh(model, mesh, geometry.origins);
    std::vector<int> materials;
    for (std::size_t i = 0; i < geometry.origins.size(); ++i) {
        // An instance may have fewer materials than its mesh has slots.
        const auto slot = static_cast<std::size_t>(geometry.origins[i].slot);
        const Object& material = slots.empty() ? plain_ : *slots[slot < slots.size() ? slot : 0];
        materials.push_back(slots.empty() && textures[i].empty() ? none
                                                                 : add(material, textures[i], geometry.uv_set_names));
    }
    return materials;
}

int Materials::add(const Object& material, std::span<const Link> mesh_textures, std::span<const std::string> uv_sets) {
    std::vector<int>& variants = variants_[&material];
    import_.budget.spend(sizeof(Material) * (1 + material.sources.size() + variants.size()), "materials");
    material::Material body;
    const auto add_textures = [&](std::span<const Link> links, bool native) {
        for (const auto& [texture, property] : links) {
            const auto use = is_texture(*texture) ? use_of(material, property, is_from_blender_) : std::nullopt;
            if (!use || use->is_native != native || body.textures.contains(std::string(use->slot))) continue;
            if (auto slot = textures_.slot_for(*texture, uv_sets)) {
                slot->preset = use->preset;
                body.textures.emplace(use->slot, std::move(*slot));
            }
        }
    };
    add_textures(material.sources, true);
    add_textures(material.sources, false);
    add_textures(mesh_textures, false);
    read_factors(material, is_from_blender_, body);

    std::vector<Material>& all = import_.scene.materials;
    const auto same = std::ranges::find_if(variants, [&](int index) { return all[index].body == body; });
    if (same != variants.end()) return *same;
    all.push_back({material.name, std::move(body)});
    return variants.emplace_back(static_cast<int>(all.size()) - 1);
}

} // namespace smelt::model::fbx
