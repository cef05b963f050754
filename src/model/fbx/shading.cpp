#include "model/fbx/shading.hpp"

#include "model/math.hpp"

#include <algorithm>
#include <cmath>

namespace smelt::model::fbx {
namespace {

/// A program's own shader: what its properties are called after the prefix. It is known by its colour and its
/// marker.
struct Shader {
    std::string_view prefix, marker, metallic, roughness, color, color_weight, emissive, emissive_weight, opacity, ior,
        transmission, clearcoat;
};

constexpr std::array<Shader, 9> shaders{{
    // Stingray PBS.
    {"Maya|", "metallic", "metallic", "roughness", "base_color", "", "emissive", "emissive_intensity", "opacity"},
    // Standard Surface, Arnold's too.
    {"Maya|", "metalness", "metalness", "specularRoughness", "baseColor", "base", "emissionColor", "emission",
     "opacity", "specularIOR", "transmission", "coat"},
    // Physical Material.
    {"3dsMax|Parameters|", "metalness", "metalness", "roughness", "base_color", "base_weight", "emit_color", "emission",
     "", "trans_ior", "transparency", "coating"},
    // OpenPBR.
    {"3dsMax|Parameters|", "base_metalness", "base_metalness", "specular_roughness", "base_color", "base_weight",
     "emission_color", "emission_weight", "geometry_opacity", "specular_ior", "transmission_weight", "coat_weight"},
    // glTF Material.
    {"3dsMax|main|", "emissionColor", "metalness", "roughness", "baseColor", "", "emissionColor"},
    // PBR Material, in its two forms and two spellings.
    {"3dsMax|main|", "metalness", "metalness", "roughness", "baseColor", "", "emit_color"},
    {"3dsMax|main|", "metalness", "metalness", "roughness", "basecolor", "", "emit_color"},
    {"3dsMax|main|", "glossiness", "", "glossiness", "baseColor", "", "emit_color"},
    {"3dsMax|main|", "glossiness", "", "glossiness", "basecolor", "", "emit_color"},
}};

struct SlotNames {
    SlotUse use;
    /// The last parts of the properties that feed it, between spaces.
    std::string_view properties;
};

constexpr std::array<SlotNames, 12> slot_names{{
    {{"base_color", "color"}, " DiffuseColor TEX_color_map baseColor base_color_map baseColorMap "},
    {{"normal", "normal"}, " NormalMap TEX_normal_map normalCamera bump_map norm_map normalMap "},
    {{"metallic", "data"}, " TEX_metallic_map metalness metalness_map metalnessMap base_metalness_map "},
    {{"roughness", "data"},
     " TEX_roughness_map specularRoughness roughness_map Roughness_Map roughnessMap specular_roughness_map "},
    {{"glossiness", "data"}, " ShininessExponent Shininess glossiness_map "},
    {{"occlusion", "data"}, " TEX_ao_map ao_map ambientOcclusionMap "},
    {{"emissive", "color"},
     " EmissiveColor TEX_emissive_map emissionColor emit_color_map emissionMap emission_color_map "},
    {{"specular", "color"},
     " SpecularColor SpecularFactor specularColor refl_color_map specular_map specular_color_map "},
    {{"opacity", "data"},
     " TransparentColor TransparencyFactor opacity cutout_map opacity_map AlphaMap geometry_opacity_map "},
    {{"height", "data"}, " Bump DisplacementColor displacement_map "},
    {{"ambient", "color"}, " AmbientColor "},
    {{"reflection", "color"}, " ReflectionColor "},
}};

struct Factors {
    glm::dvec3 color{1};
    double color_weight = 1;
    double opacity = 1;
    double metallic = 0;
    double roughness = 1;
    glm::dvec3 emissive{0};
    double emissive_weight = 1;
};

double mean(const glm::dvec3& color) {
    return (color.x + color.y + color.z) / 3;
}

material::Parameter parameter(const glm::dvec3& color) {
    const Vec3 numbers = to_floats(color);
    return {{numbers.begin(), numbers.end()}};
}

material::Parameter parameter(double number) {
    return {{static_cast<float>(number)}};
}

/// 3ds Max's roughness may stand for its opposite.
bool means_glossiness(const PropertyTable& properties) {
    return properties.integer("3dsMax|Parameters|roughness_inv") != 0 ||
           properties.integer("3dsMax|main|useGlossiness") == 1;
}

Factors read_phong(const Object& material, bool is_from_blender, material::Material& body) {
    const PropertyTable& properties = material.properties;
    const double transparency =
        properties.number("TransparencyFactor", 0) * mean(properties.vector("TransparentColor", 1));
    Factors factors{.color = properties.vector(properties.find("DiffuseColor") ? "DiffuseColor" : "Diffuse", 0.8),
                    .color_weight = properties.number("DiffuseFactor", 1),
                    .opacity = properties.has_own("Opacity") ? properties.number("Opacity", 1) : 1 - transparency,
                    .emissive = properties.vector("EmissiveColor"),
                    .emissive_weight = properties.number("EmissiveFactor", 1)};
    const std::string_view model = material["ShadingModel"].value().text;
    if (model == "lambert" || model == "Lambert") return factors;

    const double shininess = std::max(properties.number("ShininessExponent", properties.number("Shininess", 20)), 0.0);
    if (is_from_blender) {
        // It writes its Principled shader into Phong's properties.
        factors.roughness = 1 - std::sqrt(shininess) / 10;
        factors.metallic = properties.number("ReflectionFactor", 0);
        return factors;
    }
    // The microfacet distribution whose highlight is as wide: Walter and others, 2007.
    factors.roughness = std::sqrt(std::sqrt(2 / (shininess + 2)));
    if (properties.find("SpecularColor")) {
        const glm::dvec3 color =
            body.textures.contains("specular") ? glm::dvec3(1) : properties.vector("SpecularColor");
        body.parameters["specular_color"] = parameter(color * properties.number("SpecularFactor", 1));
    }
    return factors;
}

std::optional<Factors> read_native(const PropertyTable& properties, const Shader& shader, material::Material& body) {
    const auto full = [&](std::string_view name) { return std::string(shader.prefix).append(name); };
    if (!properties.has_own(full(shader.marker)) || !properties.has_own(full(shader.color))) {
        return std::nullopt;
    }
    for (const auto& [name, property] :
         {std::pair("ior", shader.ior), {"transmission", shader.transmission}, {"clearcoat", shader.clearcoat}}) {
        if (const double number = properties.number(full(property), 0); number > 0)
            body.parameters[name] = parameter(number);
    }
    const double roughness = properties.number(full(shader.roughness), 1);
    return Factors{.color = properties.vector(full(shader.color), 1),
                   .color_weight = properties.number(full(shader.color_weight), 1),
                   .opacity = mean(properties.vector(full(shader.opacity), 1)),
                   .metallic = properties.number(full(shader.metallic), 0),
                   .roughness = means_glossiness(properties) ? 1 - roughness : roughness,
                   .emissive = properties.vector(full(shader.emissive)),
                   .emissive_weight = properties.number(full(shader.emissive_weight), 1)};
}

} // namespace

std::optional<SlotUse> use_of(const Object& material, std::string_view property, bool is_from_blender) {
    if (is_from_blender && property == "ReflectionFactor") return SlotUse{"metallic", "data"};
    if (is_from_blender && property.starts_with("Shininess")) return SlotUse{"roughness", "data"};

    const std::string name(property.substr(property.rfind('|') + 1));
    const std::string toggle = name.starts_with("TEX_") ? "Maya|use_" + name.substr(4) : std::string(property) + "_on";
    if (material.properties.number(toggle, 1) == 0) return std::nullopt;
    const std::string word = ' ' + name + ' ';
    for (const auto& [use, properties] : slot_names) {
        if (properties.find(word) == std::string_view::npos) continue;
        const bool is_inverted = use.slot == "roughness" && means_glossiness(material.properties);
        return SlotUse{is_inverted ? "glossiness" : use.slot, use.preset, name != property};
    }
    return std::nullopt;
}

void read_factors(const Object& material, bool is_from_blender, material::Material& body) {
    std::optional<Factors> native;
    for (const Shader& shader : shaders) {
        if (!native) native = read_native(material.properties, shader, body);
    }
    const Factors factors = native ? *native : read_phong(material, is_from_blender, body);

    // In FBX a texture takes its property's place, where in a scene the two multiply.
    const auto has = [&](const char* slot) { return body.textures.contains(slot); };
    const auto share = [&](const char* slot, double number) { return has(slot) ? 1 : std::clamp(number, 0.0, 1.0); };
    const auto opacity = static_cast<float>(share("opacity", factors.opacity));
    material::Parameter color = parameter((has("base_color") ? glm::dvec3(1) : factors.color) * factors.color_weight);
    color.numbers.push_back(opacity);
    body.parameters["base_color"] = std::move(color);
    body.parameters["metallic"] = parameter(share("metallic", factors.metallic));
    body.parameters["roughness"] = parameter(share("roughness", factors.roughness));
    body.parameters["emissive"] =
        parameter((has("emissive") ? glm::dvec3(1) : factors.emissive) * factors.emissive_weight);
    if (is_from_blender && has("normal")) {
        body.parameters["normal_scale"] = parameter(material.properties.number("BumpFactor", 1));
    }
    if (opacity < 1 || has("opacity")) body.alpha_mode = material::AlphaMode::Blend;
    // Artists connect a colour map twice to use its alpha, which a base colour's does anyway.
    if (has("opacity") && has("base_color") &&
        body.textures["opacity"].texture == body.textures["base_color"].texture) {
        body.textures.erase("opacity");
    }
    body.double_sided = material.properties.integer("3dsMax|main|DoubleSided") != 0;
}

} // namespace smelt::model::fbx
