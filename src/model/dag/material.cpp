#include "base/text.hpp"
#include "model/dag/parts.hpp"
#include "model/exchange/shading.hpp"
#include "model/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace smelt::model::dag {
namespace {

/// Dagor's shaders agree on these two, and give the others meanings of their own.
constexpr std::size_t diffuse_slot = 0, normal_slot = 2;

std::vector<float> linear_color(const FileMaterial::Color& stored, std::size_t width) {
    const auto share = [&](int channel) { return static_cast<float>(stored[channel]) / 255; };
    const Vec4 color = exchange::linear_from_srgb({share(2), share(1), share(0), 1});
    return {color.begin(), color.begin() + static_cast<std::ptrdiff_t>(width)};
}

/// "yes", "0.5" and "1, 0, 0" are numbers, and anything else is a text.
material::Parameter parse_value(std::string_view text) {
    const std::string word = fold_case(text);
    if (word == "yes" || word == "true" || word == "on") return {{1}};
    if (word == "no" || word == "false" || word == "off") return {{0}};
    material::Parameter parameter;
    for (std::string_view part : split(text, ',')) {
        part = trim(part);
        float number = 0;
        const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), number);
        if (error != std::errc() || end != part.data() + part.size() || !std::isfinite(number))
            return {.text = std::string(text)};
        parameter.numbers.push_back(number);
    }
    return parameter;
}

/// Unlike a node's, a material's script is no BLK, but lines of "name=value".
void add_script(material::Material& body, std::string_view script) {
    for (const std::string_view line : split(script, '\n')) {
        const std::size_t equals = line.find('=');
        if (equals == line.npos || !is_utf8(line)) continue;
        const std::string_view name = trim(line.substr(0, std::min(equals, line.find(':'))));
        if (name.empty() || name.starts_with("//") || name.starts_with(';')) continue;
        body.parameters.try_emplace(std::string(name), parse_value(trim(line.substr(equals + 1), " \t\r\";")));
    }
}

bool is_on(const material::Material& body, const std::string& name) {
    const auto found = body.parameters.find(name);
    return found != body.parameters.end() && !found->second.numbers.empty() && found->second.numbers.front() > 0;
}

void add_textures(material::Material& body, const FileMaterial& material, const File& file, Scene& scene) {
    for (std::size_t slot = 0; slot < material.textures.size(); ++slot) {
        if (material.textures[slot] >= file.textures.size()) continue;
        const std::string_view reference = file.textures[material.textures[slot]];
        // Sampler settings may follow the name.
        const std::string path(reference.substr(0, reference.find_first_of("*?")));
        if (path.empty()) continue;
        const bool is_known = slot == diffuse_slot || slot == normal_slot;
        const std::string name = !is_known ? fmt::format("tex{}", slot) : slot == normal_slot ? "normal" : "base_color";
        body.textures[name] = {{add_image(scene, {.paths = {path}})}, is_known ? exchange::preset_of(name) : ""};
    }
}

} // namespace

Material make_material(const FileMaterial& material, const File& file, Scene& scene) {
    material::Material body = exchange::plain_material();
    add_textures(body, material, file, scene);
    if (!body.textures.contains("base_color"))
        body.parameters["base_color"].numbers = linear_color(material.diffuse, 4);
    body.parameters["emissive"].numbers = linear_color(material.emissive, 3);
    if (material.specular != FileMaterial::Color{}) {
        body.parameters["specular_color"].numbers = linear_color(material.specular, 3);
        body.parameters["roughness"].numbers = {exchange::roughness_from_exponent(material.specular_power)};
    }
    if (!material.shader.empty() && is_utf8(material.shader)) body.parameters["shader_class"].text = material.shader;
    add_script(body, material.script);
    body.double_sided = material.is_two_sided || is_on(body, "real_two_sided");
    if (is_on(body, "atest")) body.alpha_mode = material::AlphaMode::Mask;
    return {std::string(material.name), std::move(body)};
}

} // namespace smelt::model::dag
