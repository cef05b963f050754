#include "dialects/cryengine/models/geometry/materials.hpp"

#include "base/byte_io.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/models/config.hpp"
#include "dialects/cryengine/models/dump.hpp"
#include "dialects/cryengine/models/xml.hpp"

#include <fmt/core.h>

#include <charconv>

namespace smelt::cryengine {
namespace {

using model::none;

constexpr int highest_id = 1024;

enum MaterialFlag : unsigned {
    TwoSided = 0x2,
    IsChild = 0x80,
    HasChildren = 0x100,
    NotDrawn = 0x400,
    WideShaderMask = 0x80000,
};

struct TextureMap {
    const char* slot;
    const char* map;
    /// Turns it on in the Illum shader.
    const char* feature;
};

constexpr std::array<TextureMap, 6> texture_maps{{{"base_color", "Diffuse", ""},
                                                  {"normal", "Bumpmap", "%NORMAL_MAP"},
                                                  {"specular", "Specular", "%SPECULAR_MAP"},
                                                  {"height", "Heightmap", ""},
                                                  {"opacity", "Opacity", ""},
                                                  {"emissive", "Emittance", ""}}};

struct MarkedName {
    std::string library;
    int id = 0;
    SubMaterial sub;
};

std::optional<MarkedName> parse_name(std::string_view name, int source) {
    std::vector<std::string> parts;
    for (std::size_t gap = name.find("__"); gap != name.npos; gap = name.find("__")) {
        parts.emplace_back(name.substr(0, gap));
        name.remove_prefix(gap + 2);
    }
    parts.emplace_back(name);
    if (parts.size() < 3 || parts[0].empty()) return std::nullopt;
    MarkedName marked{parts[0], none, {parts[2], source}};
    const char* end = parts[1].data() + parts[1].size();
    if (std::from_chars(parts[1].data(), end, marked.id).ptr != end || marked.id < 0) return std::nullopt;
    if (marked.id > highest_id) throw Error(fmt::format("the material '{}' has an id above {}", parts[2], highest_id));
    const std::string physics = parts.size() > 3 ? fold_case(parts.back()) : "";
    if (physics.starts_with("phys") && physics != "physnone") marked.sub.physics = parts.back();
    return marked;
}

void place_marked(const model::Scene& scene, MaterialPlan& plan) {
    std::map<std::string, std::vector<MarkedName>> by_library;
    for (int i = 0; i < std::ssize(scene.materials); ++i) {
        if (const auto marked = parse_name(scene.materials[i].name, i))
            by_library[fold_case(marked->library)].push_back(*marked);
    }
    for (const auto& [key, members] : by_library) {
        // Exporters count from one, unless they show otherwise.
        const int first_id = std::ranges::count(members, 0, &MarkedName::id) > 0 ? 0 : 1;
        MaterialLibrary library{members.front().library};
        library.subs.resize(std::ranges::max(members, {}, &MarkedName::id).id - first_id + 1, {"unused"});
        for (const MarkedName& member : members) {
            const int sub = member.id - first_id;
            if (library.subs[sub].source == none) library.subs[sub] = member.sub;
            plan.slots[member.sub.source] = {static_cast<int>(plan.libraries.size()), sub};
        }
        plan.libraries.push_back(std::move(library));
    }
}

/// A path from the artist's machine says nothing here, but for the file's name.
std::string texture_path(const model::Image& image, const std::string& embedded_folder) {
    if (!image.embedded.empty() || image.paths.empty()) return fmt::format("./{}/{}.dds", embedded_folder, image.name);
    const std::string path = normal_path(image.paths.front());
    const bool is_absolute = path.starts_with('/') || path.find(':') != path.npos;
    return fmt::format("./{}.dds", without_extension(is_absolute ? file_name_of(path) : path));
}

void describe_surface(pugi::xml_node element, const material::Material& body) {
    const auto number = [&](const char* name, std::size_t index, float fallback) {
        const auto found = body.parameters.find(name);
        const bool is_given = found != body.parameters.end() && index < found->second.numbers.size();
        return is_given ? found->second.numbers[index] : fallback;
    };
    const auto color = [&](const char* name, float fallback) {
        return fmt::format("{},{},{}", number(name, 0, fallback), number(name, 1, fallback), number(name, 2, fallback));
    };
    const auto set = [&](const char* name, const auto& value) {
        element.append_attribute(name) = fmt::format("{}", value).c_str();
    };
    constexpr float dielectric_reflectance = 0.04F, smoothest = 255;
    set("Diffuse", color("base_color", 1));
    set("Specular", color("specular_color", dielectric_reflectance));
    set("Opacity", body.alpha_mode == material::AlphaMode::Blend ? number("base_color", 3, 1) : 1);
    set("Shininess", smoothest * (1 - number("roughness", 0, 1)));
    if (const std::string glow = color("emissive", 0); glow != "0,0,0") set("Emittance", glow + ",1");
    if (body.alpha_mode == material::AlphaMode::Mask) set("AlphaTest", body.alpha_cutoff);
}

void add_sub_material(pugi::xml_node list, const SubMaterial& sub, const model::Scene& scene,
                      const std::string& embedded_folder) {
    const material::Material body = sub.source == none ? material::Material() : scene.materials[sub.source].body;
    pugi::xml_node element = list.append_child("Material"), textures = element.append_child("Textures");
    std::string features;
    for (const auto& [slot, map, feature] : texture_maps) {
        if (!body.textures.contains(slot)) continue;
        const auto image = std::ranges::find(scene.images, body.textures.at(slot).texture.name, &model::Image::name);
        if (image == scene.images.end()) continue;
        pugi::xml_node texture = textures.append_child("Texture");
        texture.append_attribute("Map") = map;
        texture.append_attribute("File") = texture_path(*image, embedded_folder).c_str();
        features += feature;
    }
    element.append_attribute("Name") = sub.name.c_str();
    element.append_attribute("MtlFlags") =
        WideShaderMask | IsChild | (body.double_sided ? TwoSided : 0U) | (sub.is_proxy() ? NotDrawn : 0U);
    element.append_attribute("Shader") = sub.is_proxy() ? "Nodraw" : "Illum";
    element.append_attribute("StringGenMask") = features.c_str();
    element.append_attribute("SurfaceType") = "";
    describe_surface(element, body);
}

void collect_textures(const ConfigNode& node, std::vector<std::string>& textures) {
    const std::string& file = node["File"].text;
    if (node.key == "texture" && !file.empty() && std::ranges::count(textures, file) == 0) textures.push_back(file);
    for (const ConfigNode& child : node.children) collect_textures(child, textures);
}

} // namespace

bool SubMaterial::is_proxy() const {
    return fold_case(physics) == "physproxynodraw";
}

MaterialPlan plan_materials(const model::Scene& scene, bool has_markup, const std::string& stem) {
    MaterialPlan plan;
    if (has_markup) place_marked(scene, plan);
    if (plan.libraries.empty()) plan.libraries.push_back({stem});
    const auto place = [&](int source, const std::string& name) {
        std::vector<SubMaterial>& subs = plan.libraries.front().subs;
        if (plan.slots.try_emplace(source, MaterialPlan::Slot{0, static_cast<int>(subs.size())}).second)
            subs.push_back({name.empty() ? "default" : name, source});
    };
    for (int i = 0; i < std::ssize(scene.materials); ++i) place(i, scene.materials[i].name);
    for (const model::Mesh& mesh : scene.meshes) {
        if (std::ranges::count(mesh.subsets, none, &model::Subset::material) > 0) place(none, "");
    }
    return plan;
}

Bytes write_mtl(const MaterialLibrary& library, const model::Scene& scene, const std::string& embedded_folder) {
    const XmlFile xml(to_bytes("<Material/>"), "");
    pugi::xml_node root = xml.root();
    root.append_attribute("MtlFlags") = WideShaderMask | HasChildren;
    const pugi::xml_node list = root.append_child("SubMaterials");
    for (const SubMaterial& sub : library.subs) add_sub_material(list, sub, scene, embedded_folder);
    return xml.save();
}

MaterialFacts read_material_facts(ByteView mtl) {
    const ConfigNode root = read_xml(mtl);
    if (root.key != "material") throw Error("the file is XML, but no material");
    MaterialFacts facts{
        static_cast<int>(std::ranges::count(root["SubMaterials"].children, "material", &ConfigNode::key))};
    collect_textures(root, facts.textures);
    return facts;
}

} // namespace smelt::cryengine
