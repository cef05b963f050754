// Wavefront's material libraries, with the PBR statements that were added to them later.

#include "model/exchange/mtl.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "model/exchange/scanner.hpp"
#include "model/exchange/shading.hpp"
#include "model/names.hpp"

#include <fmt/core.h>

#include <cmath>

namespace smelt::model::exchange {
namespace {

using Table = std::map<std::string_view, std::string>;

const Table color_parameters{{"kd", "base_color"}, {"ke", "emissive"}, {"ks", "specular_color"}};
const Table scalar_parameters{{"pr", "roughness"},     {"pm", "metallic"},
                              {"ps", "sheen"},         {"pc", "clearcoat"},
                              {"ni", "ior"},           {"pcr", "clearcoat_roughness"},
                              {"aniso", "anisotropy"}, {"anisor", "anisotropy_rotation"}};
const Table slots{{"map_kd", "base_color"}, {"map_ke", "emissive"},    {"map_ks", "specular"}, {"map_ka", "ambient"},
                  {"map_ns", "glossiness"}, {"map_pr", "roughness"},   {"map_pm", "metallic"}, {"map_ps", "sheen"},
                  {"map_d", "opacity"},     {"norm", "normal"},        {"map_kn", "normal"},   {"bump", "height"},
                  {"map_bump", "height"},   {"disp", "height"},        {"map_disp", "height"}, {"decal", "decal"},
                  {"refl", "reflection"},   {"map_refl", "reflection"}};
/// Blender writes its PBR inputs under the nearest of the old statements.
const Table blender_slots{
    {"map_ns", "roughness"}, {"refl", "metallic"}, {"map_refl", "metallic"}, {"map_bump", "normal"}};

/// What one "newmtl" says. Its slots name paths, not yet images.
struct Definition {
    material::Material body;
    std::optional<float> exponent_roughness;
    std::optional<float> opacity;
};

using Definitions = std::map<std::string, Definition>;

/// Blender spreads roughness over the range of "Ns" in a way of its own.
float blender_roughness(float exponent) {
    constexpr float largest_exponent = 1000;
    return 1 - std::sqrt(std::clamp(exponent / largest_exponent, 0.0F, 1.0F));
}

/// Takes as many numbers as there are, up to three, and keeps two.
void read_pair(Scanner& text, Vec2& pair) {
    for (std::size_t i = 0; i < 3 && as_number(text.peek()); ++i) {
        const float number = text.number();
        if (i < pair.size()) pair[i] = number;
    }
}

struct TextureMap {
    material::Slot slot;
    std::optional<float> strength;
};

TextureMap read_map(Scanner& text, std::string_view folder) {
    constexpr std::array<std::string_view, 8> unused_options{"-blendu", "-blendv",  "-boost", "-cc",
                                                             "-texres", "-imfchan", "-type",  "-colorspace"};
    TextureMap map;
    Vec2 scale{1, 1}, offset{}, unused{};
    for (Scanner ahead = text;; text = ahead) {
        const std::string option = fold_case(ahead.word());
        if (option == "-s" || option == "-o" || option == "-t" || option == "-mm") {
            read_pair(ahead, option == "-s" ? scale : option == "-o" ? offset : unused);
        } else if (option == "-bm") {
            map.strength = ahead.number();
        } else if (option == "-clamp") {
            if (is_keyword(ahead.word(), "on")) map.slot.wrap.fill(material::Wrap::Clamp);
        } else if (std::ranges::count(unused_options, option) > 0) {
            ahead.word();
        } else {
            break;
        }
    }
    place_texture(map.slot, scale, offset);
    const std::string path(trim(text.rest_of_line(), "\""));
    const bool is_absolute = path.starts_with('\\') || path.find(':') == 1;
    map.slot.texture.name = path.empty() || is_absolute ? path : join_path(folder, path);
    return map;
}

struct Library {
    Scanner text;
    std::string folder;
    bool from_blender = false;

    void read_texture(const std::string& keyword, material::Material& body) {
        const auto [slot, strength] = read_map(text, folder);
        if (slot.texture.name.empty()) return;
        std::string name = (from_blender && blender_slots.contains(keyword) ? blender_slots : slots).at(keyword);
        // A bump map holds heights, but it is also where most programs put a normal map.
        const std::string path = normal_path(slot.texture.name);
        if (keyword.ends_with("bump") && material::preset_for_slot(file_name_of(path)) == "normal") name = "normal";
        if (name == "normal" && strength) body.parameters["normal_scale"].numbers = {*strength};
        if (from_blender) body.parameters.erase(name); // There, a map takes its factor's place.
        body.textures[name] = slot;
    }

    void read_statement(const std::string& keyword, Definition& definition) {
        auto& parameters = definition.body.parameters;
        if (color_parameters.contains(keyword)) {
            if (is_keyword(text.peek(), "spectral") || is_keyword(text.peek(), "xyz")) return;
            const float red = text.number();
            parameters[color_parameters.at(keyword)].numbers =
                text.peek().empty() ? std::vector{red, red, red} : std::vector{red, text.number(), text.number()};
        } else if (scalar_parameters.contains(keyword)) {
            parameters[scalar_parameters.at(keyword)].numbers = {text.number()};
        } else if (slots.contains(keyword)) {
            read_texture(keyword, definition.body);
        } else if (keyword == "ns") {
            const float exponent = text.number();
            definition.exponent_roughness =
                from_blender ? blender_roughness(exponent) : roughness_from_exponent(exponent);
        } else if (keyword == "d") {
            if (is_keyword(text.peek(), "-halo")) text.word();
            definition.opacity = text.number();
        } else if (keyword == "tr" && !definition.opacity) {
            definition.opacity = 1 - text.number();
        }
    }

    void read(Definitions& definitions) {
        Definition* current = nullptr;
        for (std::string_view word = text.any_word(); !word.empty(); word = text.any_word()) {
            if (is_keyword(word, "newmtl")) {
                current = &(definitions[text.rest_of_line()] = {});
            } else if (current) {
                read_statement(fold_case(word), *current);
            }
            text.skip_line();
        }
    }
};

/// False if there is no such file, where it is said to be or beside the model.
bool read_library(std::string_view written, const ImportHost& host, Definitions& definitions) {
    std::string path = normal_path(trim(written, "\" "));
    if (path.empty()) return false;
    std::optional<ByteView> file = host.read(path);
    if (!file && !folder_of(path).empty()) file = host.read(path = std::string(file_name_of(path)));
    if (!file) return false;
    try {
        const std::string_view text = text_of(*file);
        Library library{Scanner(text, {.comments = true, .continuations = true}), std::string(folder_of(path)),
                        text.starts_with("# Blender")};
        library.text.with_line([&] { library.read(definitions); });
    } catch (const Error& error) {
        throw Error(fmt::format("in {}: {}", to_string({path, error.diagnostic().place.line}), error.what()));
    }
    return true;
}

/// Spaces may part several names or be part of one, so it is the extension that ends a name.
std::vector<std::string_view> split_libraries(std::string_view line) {
    constexpr std::string_view extension = ".mtl";
    std::vector<std::string_view> names;
    for (std::size_t end = extension.size(); end < line.size(); ++end) {
        const std::string_view name = trim(line.substr(0, end), "\" ");
        if (line[end] != ' ' || !is_keyword(extension_of(name), extension)) continue;
        names.push_back(name);
        line.remove_prefix(end);
        end = 0;
    }
    names.push_back(trim(line));
    return names;
}

material::Material finish(const Definition& definition, Scene& scene) {
    material::Material body = definition.body;
    auto& parameters = body.parameters;
    // A map is multiplied by its factor, which exporters leave out or write as black when there is a map.
    for (const char* name : {"base_color", "emissive"}) {
        const auto is_black = [&] {
            return std::ranges::count(parameters[name].numbers, 0) == std::ssize(parameters[name].numbers);
        };
        if (body.textures.contains(name) && is_black()) parameters[name].numbers = {1, 1, 1};
    }
    for (const char* name : {"metallic", "roughness"}) {
        if (body.textures.contains(name)) parameters.insert({name, {{1}}});
    }
    if (definition.exponent_roughness) parameters.insert({"roughness", {{*definition.exponent_roughness}}});
    parameters.merge(plain_material().parameters);

    const float opacity = std::clamp(definition.opacity.value_or(1), 0.0F, 1.0F);
    parameters["base_color"].numbers.resize(3);
    parameters["base_color"].numbers.push_back(opacity);
    if (opacity < 1 || body.textures.contains("opacity")) body.alpha_mode = material::AlphaMode::Blend;
    drop_needless_opacity(body);
    for (auto& [name, slot] : body.textures) {
        slot.texture.name = add_image(scene, {.paths = {slot.texture.name}});
        slot.preset = preset_of(name);
    }
    return body;
}

} // namespace

void add_mtl_materials(Scene& scene, const std::vector<std::string>& names, const std::vector<std::string>& libraries,
                       const ImportHost& host) {
    Definitions definitions;
    bool has_all_libraries = true;
    for (const std::string& line : libraries) {
        for (const std::string_view path : split_libraries(line)) {
            if (read_library(path, host, definitions)) continue;
            host.warn(fmt::format("the material library {} is missing, so its materials are plain", quote(path)));
            has_all_libraries = false;
        }
    }
    for (const std::string& name : names) {
        if (has_all_libraries && !definitions.contains(name))
            host.warn(fmt::format("no material library defines {}, so it is plain", quote(name)));
        scene.materials.push_back({name, finish(definitions[name], scene)});
    }
}

} // namespace smelt::model::exchange
