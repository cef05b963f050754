#include "model/gltf/field.hpp"

#include "base/text.hpp"
#include "model/gltf/format.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace smelt::model::gltf {
namespace {

constexpr std::uint64_t largest_whole = std::uint64_t{1} << 40;

/// A long integer is more likely an identifier than a measure, and rounding would spoil it.
bool fits_a_float(const nlohmann::json& value) {
    if (!value.is_number()) return value.is_boolean();
    const auto number = value.get<double>();
    return std::abs(number) <= (value.is_number_float() ? std::numeric_limits<float>::max() : 1 << 24);
}

void add_properties(Properties& properties, const Field& object, const std::string& prefix) {
    for (const auto& [key, value] : object.members()) {
        if (prefix.empty() && key == notes_key && !value.members().empty()) continue;
        if (value.members().empty()) {
            properties[prefix + key] = value.parameter();
        } else {
            add_properties(properties, value, prefix + key + '.');
        }
    }
}

} // namespace

Field Field::member(std::string_view key) const {
    const bool found = value_ && value_->contains(key) && !value_->at(key).is_null();
    return {found ? &value_->at(key) : nullptr, fmt::format("{}{}{}", place_, place_.empty() ? "" : ".", key)};
}

Field Field::operator[](std::string_view keys) const {
    const std::size_t slash = keys.find('/');
    return slash == std::string_view::npos ? member(keys) : member(keys.substr(0, slash))[keys.substr(slash + 1)];
}

std::vector<std::pair<std::string, Field>> Field::members() const {
    std::vector<std::pair<std::string, Field>> found;
    if (!value_ || !value_->is_object()) return found;
    for (const auto& entry : value_->items()) {
        if (!entry.value().is_null()) found.emplace_back(entry.key(), member(entry.key()));
    }
    return found;
}

std::size_t Field::size() const {
    if (value_ && !value_->is_array()) fail("must be a list");
    return value_ ? value_->size() : 0;
}

Field Field::item(std::size_t position) const {
    return {position < size() ? &(*value_)[position] : nullptr, fmt::format("{}[{}]", place_, position)};
}

std::vector<Field> Field::items() const {
    std::vector<Field> found(size());
    for (std::size_t i = 0; i < found.size(); ++i) found[i] = item(i);
    return found;
}

bool Field::flag(bool fallback) const {
    if (value_ && !value_->is_boolean()) fail("must be true or false");
    return value_ ? value_->get<bool>() : fallback;
}

double Field::number(double fallback) const {
    if (value_ && !value_->is_number()) fail("must be a number");
    return value_ ? value_->get<double>() : fallback;
}

std::string_view Field::text(std::string_view fallback) const {
    if (value_ && !value_->is_string()) fail("must be a text");
    return value_ ? std::string_view(value_->get_ref<const std::string&>()) : fallback;
}

std::uint64_t Field::whole(std::uint64_t fallback) const {
    if (!value_) return fallback;
    const double found = number();
    if (found < 0 || found > largest_whole) fail(fmt::format("is out of range: {}", found));
    if (found != std::floor(found)) fail("must be a whole number");
    return static_cast<std::uint64_t>(found);
}

int Field::index(std::size_t count) const {
    if (!value_) return none;
    if (whole() >= count) fail(fmt::format("is an index out of range: {}, with {} to choose from", whole(), count));
    return static_cast<int>(whole());
}

std::vector<float> Field::numbers(std::size_t count) const {
    if (count == 1 && value_ && !value_->is_array()) return {static_cast<float>(number())};
    if (size() != count) fail("must be " + count_of(count, "number"));
    std::vector<float> found(count);
    for (std::size_t i = 0; i < count; ++i) found[i] = static_cast<float>(item(i).number());
    return found;
}

std::size_t Field::choice(std::span<const std::string_view> names, std::size_t fallback) const {
    const auto found = std::ranges::find(names, text(names[fallback]));
    if (found == names.end()) {
        fail(fmt::format("is '{}', which is none of {}", text(),
                         join(std::vector<std::string>(names.begin(), names.end()), ", ")));
    }
    return found - names.begin();
}

material::Parameter Field::parameter() const {
    if (value_->is_string()) return {.text = std::string(text())};
    // A lone number iterates as a list of one.
    if (value_->is_object() || !std::all_of(value_->begin(), value_->end(), fits_a_float)) {
        return {.text = value_->dump()};
    }
    material::Parameter found;
    for (const nlohmann::json& entry : *value_) found.numbers.push_back(entry.get<float>());
    return found;
}

void Field::fail(std::string_view problem) const {
    throw Error(fmt::format("{} {}", place_, problem));
}

Properties read_properties(const Field& extras) {
    Properties properties;
    add_properties(properties, extras, "");
    if (const Field displaced = extras[notes_key][notes_key]) properties[notes_key] = displaced.parameter();
    return properties;
}

} // namespace smelt::model::gltf
