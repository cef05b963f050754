#include "base/text.hpp"
#include "base/toml.hpp"
#include "material/material.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace smelt::material {
namespace {

constexpr int most_uv_sets = 32;
/// Beyond this, a float no longer holds every whole number.
constexpr std::int64_t largest_exact_integer = 1 << 24;

/// Nothing if the node holds something else.
std::optional<std::vector<double>> numbers_in(const TomlNode& node) {
    if (node.kind != TomlNode::Kind::Single) return std::nullopt;
    if (const auto* flag = std::get_if<bool>(&node.held)) return {{*flag ? 1.0 : 0.0}};
    if (const auto* number = std::get_if<double>(&node.held)) return {{*number}};
    if (const auto* list = std::get_if<std::vector<double>>(&node.held)) return *list;
    const auto* integer = std::get_if<std::int64_t>(&node.held);
    if (!integer) return std::nullopt;
    if (*integer > largest_exact_integer || *integer < -largest_exact_integer) {
        throw Error(node.place, fmt::format("'{}' is too large for a 32-bit float to hold exactly", node.key),
                    "write it with a decimal point, or as a text");
    }
    return {{static_cast<double>(*integer)}};
}

std::vector<float> floats_of(const TomlNode& node, std::string_view wanted, std::size_t count = 0) {
    const auto numbers = numbers_in(node);
    const auto fits = [](double number) { return std::abs(number) <= std::numeric_limits<float>::max(); };
    if (!numbers || numbers->empty() || (count > 0 && numbers->size() != count) ||
        !std::ranges::all_of(*numbers, fits)) {
        throw Error(node.place, fmt::format("'{}' must be {}", node.key, wanted));
    }
    return {numbers->begin(), numbers->end()};
}

std::array<float, 2> pair_of(const TomlNode& node) {
    const auto numbers = floats_of(node, "a list of two numbers", 2);
    return {numbers[0], numbers[1]};
}

template <typename Enum>
Enum choice_of(const TomlNode& node, const std::string& word, std::span<const std::string_view> names) {
    const auto found = std::ranges::find(names, fold_case(word));
    if (found != names.end()) return static_cast<Enum>(found - names.begin());
    throw unknown_name(node.key, word, std::vector<std::string>(names.begin(), names.end())).at(node.place);
}

void read_slot_key(const TomlNode& node, Slot& slot) {
    if (node.key == "file") {
        slot.texture = {node.text(), node.place.line};
    } else if (node.key == "preset") {
        slot.preset = fold_case(node.text()) == "keep" ? "" : node.text();
    } else if (node.key == "uv_set") {
        const auto* set = std::get_if<std::int64_t>(&node.held);
        if (!set || *set < 0 || *set >= most_uv_sets) {
            throw Error(node.place, fmt::format("'uv_set' must be a whole number from 0 to {}", most_uv_sets - 1));
        }
        slot.uv_set = static_cast<std::uint32_t>(*set);
    } else if (node.key == "wrap") {
        const auto words = node.texts();
        if (words.size() > 2) throw Error(node.place, "'wrap' must be one word, or a list of two");
        slot.wrap = {choice_of<Wrap>(node, words.front(), wrap_names), choice_of<Wrap>(node, words.back(), wrap_names)};
    } else if (node.key == "scale") {
        slot.scale = pair_of(node);
    } else if (node.key == "offset") {
        slot.offset = pair_of(node);
    } else if (node.key == "rotation") {
        slot.rotation = floats_of(node, "a number", 1).front();
    } else {
        refuse_key(node, {"file", "preset", "uv_set", "wrap", "scale", "rotation", "offset"});
    }
}

Slot read_slot(const TomlNode& node) {
    Slot slot{.preset = preset_for_slot(node.key)};
    if (node.kind != TomlNode::Kind::Table) {
        slot.texture = {node.text(), node.place.line};
        return slot;
    }
    for (const TomlNode& key : node.table()) read_slot_key(key, slot);
    if (slot.texture.name.empty()) throw Error(node.place, fmt::format("the slot '{}' needs a `file`", node.key));
    return slot;
}

Parameter read_parameter(const TomlNode& node) {
    if (const auto* text = std::get_if<std::string>(&node.held)) return {.text = *text};
    return {floats_of(node, "true, false, a number, a list of numbers or a text")};
}

} // namespace

Material parse_source(std::string_view text) {
    Material material;
    const TomlNode document = parse_toml(text, "");
    for (const TomlNode& node : document.table()) {
        if (node.key == "shader") {
            for (const std::string& name : node.texts()) material.shaders.push_back({name, node.place.line});
        } else if (node.key == "textures") {
            for (const TomlNode& slot : node.table()) material.textures[slot.key] = read_slot(slot);
        } else if (node.key == "parameters") {
            for (const TomlNode& parameter : node.table())
                material.parameters[parameter.key] = read_parameter(parameter);
        } else if (node.key == "alpha_mode") {
            material.alpha_mode = choice_of<AlphaMode>(node, node.text(), alpha_mode_names);
        } else if (node.key == "alpha_cutoff") {
            material.alpha_cutoff = floats_of(node, "a number", 1).front();
        } else if (node.key == "double_sided") {
            material.double_sided = node.flag();
        } else {
            refuse_key(node, {"shader", "textures", "parameters", "alpha_mode", "alpha_cutoff", "double_sided"});
        }
    }
    return material;
}

} // namespace smelt::material
