#include "blk/values.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

namespace smelt::blk {
namespace {

using Held = decltype(Parameter::value);

/// Each of these takes what it reads off the front of `text`.
bool take(std::string_view& text, std::string_view mark) {
    text = trim(text);
    const bool found = text.starts_with(mark);
    if (found) text.remove_prefix(mark.size());
    return found;
}

bool take_number(std::string_view& text, auto& number, auto... base) {
    const auto [end, failure] = std::from_chars(text.begin(), text.end(), number, base...);
    text = {end, text.end()};
    return failure == std::errc();
}

std::optional<float> take_real(std::string_view& text) {
    float number = 0;
    take(text, "+");
    return take_number(text, number) ? std::optional(number) : std::nullopt;
}

/// Numbers up to the unsigned limit wrap, as masks are written so.
template <typename Signed>
std::optional<std::int64_t> take_integer(std::string_view& text) {
    std::make_unsigned_t<Signed> bits = 0;
    Signed number = 0;
    take(text, "+");
    if (text.starts_with('-')) return take_number(text, number) ? std::optional<std::int64_t>(number) : std::nullopt;
    const int base = take(text, "0x") ? 16 : 10;
    return take_number(text, bits, base) ? std::optional<std::int64_t>(static_cast<Signed>(bits)) : std::nullopt;
}

template <typename T>
bool take_list(std::string_view& text, int count, std::optional<T> (*take_one)(std::string_view&),
               std::vector<T>& list) {
    for (int i = 0; i < count; ++i) {
        const auto number = i == 0 || take(text, ",") ? take_one(text) : std::nullopt;
        if (!number) return false;
        list.push_back(*number);
    }
    return true;
}

std::optional<Held> parse_flag(std::string_view text) {
    const std::string word = fold_case(text);
    if (word == "yes" || word == "true" || word == "on" || word == "1") return true;
    if (word == "no" || word == "false" || word == "off" || word == "0") return false;
    return std::nullopt;
}

std::optional<Held> parse_color(std::string_view text) {
    std::vector<std::int64_t> parts;
    if (!take_list(text, 3, take_integer<std::int32_t>, parts)) return std::nullopt;
    parts.push_back(take(text, ",") ? take_integer<std::int32_t>(text).value_or(-1) : 255);
    if (std::ranges::any_of(parts, [](std::int64_t part) { return part < 0 || part > 255; })) return std::nullopt;
    return parts;
}

std::optional<Held> parse_matrix(std::string_view text) {
    std::vector<float> numbers;
    if (!take(text, "[")) return std::nullopt;
    for (int column = 0; column < 4; ++column) {
        if (!take(text, "[") || !take_list(text, 3, take_real, numbers) || !take(text, "]")) return std::nullopt;
    }
    if (!take(text, "]")) return std::nullopt;
    return numbers;
}

template <typename T>
std::optional<Held> parse_whole(std::string_view text, std::optional<T> (*take_one)(std::string_view&)) {
    const auto number = take_one(text);
    return number && text.empty() ? std::optional<Held>(*number) : std::nullopt;
}

template <typename T>
std::optional<Held> parse_point(std::string_view text, int count, std::optional<T> (*take_one)(std::string_view&)) {
    std::vector<T> list;
    return take_list(text, count, take_one, list) ? std::optional<Held>(std::move(list)) : std::nullopt;
}

std::optional<Held> parse(Type type, std::string_view text) {
    switch (type) {
    case Type::Text: return std::string(text);
    case Type::Int: return parse_whole(text, take_integer<std::int32_t>);
    case Type::Int64: return parse_whole(text, take_integer<std::int64_t>);
    case Type::Real: return parse_whole(text, take_real);
    case Type::Bool: return parse_flag(text);
    case Type::Color: return parse_color(text);
    case Type::Point2: return parse_point(text, 2, take_real);
    case Type::Point3: return parse_point(text, 3, take_real);
    case Type::Point4: return parse_point(text, 4, take_real);
    case Type::IPoint2: return parse_point(text, 2, take_integer<std::int32_t>);
    case Type::IPoint3: return parse_point(text, 3, take_integer<std::int32_t>);
    case Type::IPoint4: return parse_point(text, 4, take_integer<std::int32_t>);
    case Type::Matrix: return parse_matrix(text);
    }
    return std::nullopt;
}

} // namespace

Parameter parse_parameter(std::string name, Type type, std::string_view text, Place place) {
    if (auto value = parse(type, text)) return {std::move(name), type, std::move(*value), std::move(place)};
    constexpr std::size_t longest = 60;
    const bool runs_on = text.find_first_of("=]") != text.npos && type != Type::Matrix;
    throw Error(place,
                fmt::format("'{}' is no value of type {}, for '{}'", text.substr(0, longest), to_string(type), name),
                runs_on ? "a value without quotes runs to a ';' or the end of the line" : "");
}

} // namespace smelt::blk
