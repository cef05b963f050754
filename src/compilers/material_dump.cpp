#include "compilers/material.hpp"
#include "compilers/shortest.hpp"
#include "material/material.hpp"

#include <nlohmann/json.hpp>

namespace smelt::compilers {
namespace {

using Json = nlohmann::ordered_json;

Json describe(const material::Slot& slot) {
    const auto name_of = [](material::Wrap wrap) { return material::wrap_names.at(static_cast<std::size_t>(wrap)); };
    return {{"file", slot.texture.name},
            {"uv_set", slot.uv_set},
            {"wrap", Json::array({name_of(slot.wrap[0]), name_of(slot.wrap[1])})},
            {"scale", shortest(slot.scale)},
            {"rotation", shortest(slot.rotation)},
            {"offset", shortest(slot.offset)}};
}

Json describe(const material::Parameter& parameter) {
    if (parameter.numbers.empty()) return parameter.text;
    return parameter.numbers.size() == 1 ? Json(shortest(parameter.numbers.front()))
                                         : Json(shortest(parameter.numbers));
}

} // namespace

std::optional<Json> describe_material(ByteView file, bool is_source) {
    const bool is_product = material::is_product(file);
    if (!is_product && !is_source) return std::nullopt;
    const material::Material material =
        is_product ? material::read_product(file) : material::parse_source(as_text(file));
    Json json{{"kind", "material"},
              {"shaders", Json::array()},
              {"alpha_mode", material::alpha_mode_names.at(static_cast<std::size_t>(material.alpha_mode))},
              {"alpha_cutoff", shortest(material.alpha_cutoff)},
              {"double_sided", material.double_sided},
              {"textures", Json::object()},
              {"parameters", Json::object()}};
    for (const material::Reference& shader : material.shaders) json["shaders"].push_back(shader.name);
    for (const auto& [name, slot] : material.textures) json["textures"][name] = describe(slot);
    for (const auto& [name, parameter] : material.parameters) json["parameters"][name] = describe(parameter);
    return json;
}

} // namespace smelt::compilers
