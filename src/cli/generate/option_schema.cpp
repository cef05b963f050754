#include "cli/generate/option_schema.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace smelt::cli {
namespace {

using front::Json;

/// A schema's patterns have no flag for this.
std::string in_any_case(std::string_view word) {
    std::string pattern;
    for (const char c : word) {
        if (c >= 'a' && c <= 'z') {
            pattern += {'[', c, static_cast<char>(c - 'a' + 'A'), ']'};
            continue;
        }
        if (std::string_view("\\^$.|?*+()[]{}").find(c) != std::string_view::npos) pattern += '\\';
        pattern += c;
    }
    return pattern;
}

/// The list is what editors offer, and the pattern what else is read.
void add_choices(Json& forms, const Option& option) {
    Json listed = option.choices;
    std::vector<std::string> patterns = option.choices;
    for (std::string& choice : patterns) {
        // A choice such as a version may be written without its quotes.
        const Json bare = Json::parse(choice, nullptr, false);
        if (bare.is_number() && option.type_name() == "text") listed.push_back(bare);
        choice = in_any_case(choice);
    }
    const std::string one = fmt::format(" *({}) *", join(patterns, "|"));
    const std::string several = option.alternatives ? fmt::format("(\\|{})*", one) : "";
    forms.push_back({{"enum", std::move(listed)}});
    forms.push_back({{"type", "string"}, {"pattern", fmt::format("^{}{}$", one, several)}});
}

/// A list of one needs no brackets.
void add_list(Json& forms, const Json& item) {
    forms.push_back({{"type", "array"}, {"items", item}});
    forms.push_back(item);
}

Json number_in_range(const Option& option, const char* type) {
    Json number{{"type", type}};
    if (std::isfinite(option.minimum)) number["minimum"] = option.minimum;
    if (std::isfinite(option.maximum)) number["maximum"] = option.maximum;
    return number;
}

Json row_of(const Option& option, const std::string& address, bool captures) {
    Json properties = Json::object();
    for (const Option& key : option.keys) {
        const std::string inner = fmt::format("{}/anyOf/1/properties/{}", address, key.name);
        properties[key.name] = key.name == option.name ? Json{{"$ref", address}} : option_schema(key, inner, captures);
    }
    return table_schema(std::move(properties));
}

} // namespace

Json option_schema(const Option& option, const std::string& address, bool captures) {
    const std::string_view type = option.type_name();
    Json forms = Json::array();
    if (type == "flag") forms.push_back({{"type", "boolean"}});
    if (type == "integer") forms.push_back(number_in_range(option, "integer"));
    if (type == "number") forms.push_back(number_in_range(option, "number"));
    if (type == "text" && option.choices.empty()) forms.push_back({{"type", "string"}});
    if (type == "numbers") add_list(forms, number_in_range(option, "number"));
    if (type == "texts") add_list(forms, {{"type", "string"}});
    if (type == "tables") add_list(forms, row_of(option, address, captures));
    if (!option.choices.empty()) add_choices(forms, option);
    if (captures) forms.push_back(capture_schema());

    Json schema = forms.size() == 1 ? forms.front() : Json{{"anyOf", forms}};
    schema["description"] = option.help;
    const Json fallback = front::to_json(option.fallback);
    const bool is_blank = fallback.is_string() ? fallback.get_ref<const std::string&>().empty() : fallback.empty();
    if (!is_blank) schema["default"] = fallback;
    return schema;
}

Json table_schema(Json properties) {
    return {{"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
}

Json properties_for(std::span<const Option> options) {
    Json properties = Json::object();
    for (const Option& option : options) properties[option.name] = option_schema(option);
    return properties;
}

Json capture_schema() {
    return {{"type", "string"}, {"pattern", "\\$[0-9]"}};
}

} // namespace smelt::cli
