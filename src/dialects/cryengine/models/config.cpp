#include "dialects/cryengine/models/config.hpp"

#include "base/text.hpp"
#include "base/utf16.hpp"
#include "dialects/cryengine/models/limits.hpp"
#include "dialects/cryengine/models/xml.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace smelt::cryengine {
namespace {

constexpr std::string_view white_space = " \t\r\n";

void check_depth(int depth) {
    if (depth > deepest_settings) throw Error(fmt::format("settings are nested more than {} deep", deepest_settings));
}

Place place_of(std::string_view text, std::size_t offset) {
    return {.line = 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'))};
}

ConfigNode from_xml(pugi::xml_node element, int depth) {
    check_depth(depth);
    ConfigNode node{fold_case(element.name()), std::string(trim(element.child_value(), white_space))};
    for (const pugi::xml_attribute attribute : element.attributes())
        node.children.push_back({fold_case(attribute.name()), std::string(trim(attribute.value()))});
    for (const pugi::xml_node child : element.children()) {
        if (child.type() == pugi::node_element) node.children.push_back(from_xml(child, depth + 1));
    }
    return node;
}

ConfigNode from_json(const nlohmann::json& value, std::string_view key, int depth) {
    check_depth(depth);
    ConfigNode node{fold_case(key)};
    if (value.is_string()) node.text = value.get<std::string>();
    if (value.is_boolean()) node.text = value.get<bool>() ? "true" : "false";
    if (value.is_number()) node.text = fmt::format("{}", value.get<double>());
    if (!value.is_structured()) return node;
    for (auto item = value.begin(); item != value.end(); ++item)
        node.children.push_back(from_json(*item, value.is_object() ? item.key() : "", depth + 1));
    return node;
}

} // namespace

const ConfigNode& ConfigNode::operator[](std::string_view name) const {
    static const ConfigNode absent;
    const auto found = std::ranges::find(children, fold_case(name), &ConfigNode::key);
    return found == children.end() ? absent : *found;
}

double ConfigNode::number(double fallback) const {
    if (text.empty()) return fallback;
    double value = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (problem != std::errc() || end != text.data() + text.size() || !std::isfinite(value) || value < 0)
        throw Error(fmt::format("'{}' must be a number from zero up, not '{}'", key, text));
    return value;
}

bool ConfigNode::flag() const {
    const std::string word = fold_case(text);
    if (word == "true" || word == "1") return true;
    if (word == "false" || word == "0" || word.empty()) return false;
    throw Error(fmt::format("'{}' must be true or false, not '{}'", key, text));
}

std::vector<std::string> ConfigNode::texts() const {
    std::vector<std::string> all(children.size());
    std::ranges::transform(children, all.begin(), &ConfigNode::text);
    return all;
}

bool is_xml(ByteView file) {
    // UTF-16 has a mark of its own, and a zero beside each of these characters.
    const std::string_view skipped(" \t\r\n\xFF\xFE\0", 7);
    return trim(without_byte_order_mark(as_text(file)), skipped).starts_with('<');
}

ConfigNode read_xml(ByteView file) {
    return from_xml(XmlFile(Bytes(file.begin(), file.end()), "").root(), 0);
}

ConfigNode read_json(ByteView file) {
    refuse_large_settings(file);
    refuse_utf16(as_text(file), {.line = 1});
    const std::string_view text = without_byte_order_mark(as_text(file));
    try {
        return from_json(nlohmann::json::parse(text, nullptr, true, /*ignore_comments=*/true), "", 0);
    } catch (const nlohmann::json::parse_error& error) {
        const std::string_view message = error.what();
        throw Error(place_of(text, error.byte - 1),
                    fmt::format("the JSON is broken:{}", message.substr(message.find(": ") + 1)));
    } catch (const nlohmann::json::out_of_range&) {
        throw Error("the JSON is broken: a number is too large");
    }
}

} // namespace smelt::cryengine
