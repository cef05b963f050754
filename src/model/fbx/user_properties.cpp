#include "base/text.hpp"
#include "model/fbx/import.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace smelt::model::fbx {
namespace {

/// Exporters mark these as the artist's, but write them on every node.
constexpr std::array<std::string_view, 4> bookkeeping{"currentUVSet", "filmboxTypeID", "lockInfluenceWeights",
                                                      "MaxHandle"};

/// Further numbers after these are the limits of a slider.
std::size_t width_of(std::string_view type) {
    if (type == "ColorAndAlpha" || type == "Vector4D") return 4;
    if (type == "Vector2D") return 2;
    return type.starts_with("Vector") || type.starts_with("Color") ? 3 : 1;
}

material::Parameter to_parameter(const Record& record, Property property) {
    material::Parameter parameter;
    while (const Value value = property.values.next()) {
        if (!value.is_number()) {
            parameter.text = record.unescape(value.text);
        } else if (parameter.numbers.size() < width_of(property.type)) {
            const auto number = static_cast<float>(value.number);
            parameter.numbers.push_back(std::isfinite(number) ? number : 0);
        }
    }
    if (parameter.numbers.empty() || parameter.text.empty()) return parameter;
    // An enumeration lists its choices as "a~b~c".
    const std::vector<std::string_view> choices = split(parameter.text, '~');
    const float chosen = parameter.numbers.front();
    if (chosen >= 0 && chosen < static_cast<float>(choices.size())) {
        parameter.text = std::string(choices[static_cast<std::size_t>(chosen)]);
    }
    return parameter;
}

/// 3ds Max keeps an object's "user defined" page as one text, with lines such as "mass = 5".
void add_max_lines(Properties& properties, std::string_view page) {
    for (const std::string_view line : split(page, '\n')) {
        const std::size_t equals = std::min(line.find('='), line.size());
        const std::string name(trim(line.substr(0, equals), " \t\r"));
        const std::string_view text = trim(line.substr(equals), "= \t\r");
        if (name.empty()) continue;
        float number = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        const bool is_number = error == std::errc() && end == text.data() + text.size() && std::isfinite(number);
        properties[name] = is_number ? material::Parameter{{number}} : material::Parameter{.text = std::string(text)};
    }
}

} // namespace

Properties user_properties(const Object& model) {
    Properties properties;
    for (const PropertyTable::Entry& entry : model.properties.own()) {
        const Property property = entry.read();
        if (property.flags.find('U') == std::string_view::npos || property.type == "Compound") continue;
        if (std::ranges::count(bookkeeping, entry.name) > 0 || entry.name.starts_with("mr displacement")) continue;
        material::Parameter parameter = to_parameter(*entry.record, property);
        if (entry.name == "UDP3DSMAX") {
            add_max_lines(properties, parameter.text);
        } else {
            properties.try_emplace(entry.record->unescape(entry.name), std::move(parameter));
        }
    }
    if (model.properties.number("Visibility", 1) == 0) properties.try_emplace("Visibility", material::Parameter{{0}});
    return properties;
}

} // namespace smelt::model::fbx
