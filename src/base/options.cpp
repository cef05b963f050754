#include "base/options.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

namespace smelt {
namespace {

template <typename T>
bool is(const Value& value) {
    return std::holds_alternative<T>(value);
}

std::optional<double> as_number(const Value& value) {
    if (const auto* integer = std::get_if<std::int64_t>(&value)) return static_cast<double>(*integer);
    if (const auto* number = std::get_if<double>(&value)) return *number + 0.0; // Adding zero turns -0 into 0.
    return std::nullopt;
}

std::optional<double> parse_number(std::string_view text) {
    double number = 0;
    const auto [end, failure] = std::from_chars(text.begin(), text.end(), number);
    return failure == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

[[noreturn]] void refuse(const Option& option, const Value& value, const std::string& guess = {}) {
    throw Error(fmt::format("{} can't be {}", option.name, to_string(value)),
                fmt::format("{}{}it takes {}", guess, guess.empty() ? "" : " ", option.allowed()));
}

std::string accept_words(const Option& option, const std::string& text) {
    std::vector<std::string> words;
    for (const auto part : option.alternatives ? split(text, '|') : std::vector<std::string_view>{text}) {
        words.push_back(fold_case(trim(part)));
        if (std::ranges::count(option.choices, words.back()) == 0) {
            refuse(option, text, did_you_mean(words.back(), option.choices));
        }
    }
    return join(words, "|");
}

std::vector<std::string> list_items(std::string_view text) {
    if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
    std::vector<std::string> items;
    if (trim(text).empty()) return items;
    for (const auto item : split(text, ',')) items.emplace_back(trim(trim(item), "\""));
    return items;
}

std::vector<Settings> accept_tables(const Option& option, const std::vector<Settings>& tables) {
    std::vector<Option> keys = option.keys;
    std::vector<std::string> names;
    for (Option& key : keys) {
        if (key.name == option.name) key = option;
        names.push_back(key.name);
    }
    std::vector<Settings> accepted;
    for (const Settings& table : tables) {
        for (const auto& given : table.values) {
            if (!find_option(keys, given.first)) throw unknown_name("key of " + option.name, given.first, names);
        }
        accepted.push_back(complete_settings(keys, table));
    }
    return accepted;
}

} // namespace

Value Option::accept(const Value& value) const {
    const auto* tables = std::get_if<std::vector<Settings>>(&value);
    if (tables && is<std::vector<Settings>>(fallback)) return accept_tables(*this, *tables);
    const auto in_range = [&](double number) {
        return std::isfinite(number) && number >= minimum && number <= maximum;
    };
    if (const auto* text = std::get_if<std::string>(&value)) {
        if (!choices.empty()) return accept_words(*this, *text);
        if (is<std::string>(fallback)) return value;
        if (is<std::vector<std::string>>(fallback)) return std::vector{*text};
    } else if (const auto number = as_number(value); number && in_range(*number)) {
        if (is<double>(fallback)) return *number;
        // A choice such as a version is easily written without its quotes.
        if (is<std::string>(fallback) && std::ranges::count(choices, to_string(value)) > 0) return to_string(value);
        if (is<std::vector<double>>(fallback)) return std::vector{*number};
        const bool whole = *number == std::floor(*number) && std::abs(*number) < 0x1p53;
        if (is<std::int64_t>(fallback) && whole) return static_cast<std::int64_t>(*number);
    } else if (const auto* numbers = std::get_if<std::vector<double>>(&value)) {
        if (is<std::vector<double>>(fallback) && std::ranges::all_of(*numbers, in_range)) return value;
        if (is<std::vector<std::string>>(fallback) && numbers->empty()) return std::vector<std::string>{};
        if (is<std::vector<Settings>>(fallback) && numbers->empty()) return std::vector<Settings>{};
    } else if (!number && value.index() == fallback.index()) {
        return value;
    }
    refuse(*this, value);
}

Value Option::parse(std::string_view text) const {
    if (is<std::vector<std::string>>(fallback)) return accept(list_items(text));
    if (is<std::vector<Settings>>(fallback)) {
        return accept(parse_toml(fmt::format("tables = {}", text), "").children.at(0).value());
    }
    if (is<std::vector<double>>(fallback)) {
        std::vector<double> numbers;
        for (const auto& item : list_items(text)) {
            const auto number = parse_number(item);
            if (!number) refuse(*this, std::string(text));
            numbers.push_back(*number);
        }
        return accept(numbers);
    }
    if (!is<std::string>(fallback)) {
        if (const auto word = fold_case(text); word == "true" || word == "false") return accept(word == "true");
        if (const auto number = parse_number(text)) return accept(*number);
    }
    return accept(std::string(trim(text, "\"")));
}

std::string_view Option::type_name() const {
    constexpr std::array names{"flag", "integer", "number", "text", "numbers", "texts", "tables"};
    static_assert(names.size() == std::variant_size_v<Value>);
    return names.at(fallback.index());
}

std::string Option::allowed() const {
    std::string range;
    if (std::isfinite(minimum)) range += fmt::format(" from {}", minimum);
    if (std::isfinite(maximum)) range += fmt::format(" to {}", maximum);

    std::vector<std::string> parts;
    if (is<bool>(fallback)) parts = {"true", "false"};
    if (is<std::int64_t>(fallback)) parts = {"a whole number" + range};
    if (is<double>(fallback)) parts = {"a number" + range};
    if (is<std::string>(fallback) && choices.empty()) parts = {"a text"};
    if (is<std::vector<double>>(fallback)) parts = {"a list of numbers" + range};
    if (is<std::vector<std::string>>(fallback)) parts = {"a list of texts"};
    if (is<std::vector<Settings>>(fallback)) {
        for (const Option& key : keys) parts.push_back(parts.empty() ? "a list of tables with " + key.name : key.name);
    }
    std::ranges::remove_copy(choices, std::back_inserter(parts), "");
    return join(parts, ", ") + (alternatives ? ", or several joined by |" : "");
}

const Option* find_option(std::span<const Option> options, std::string_view name) {
    const auto found = std::ranges::find(options, name, &Option::name);
    return found == options.end() ? nullptr : &*found;
}

Settings complete_settings(std::span<const Option> options, const Settings& given) {
    Settings settings;
    for (const Option& option : options) settings.values[option.name] = option.fallback;
    for (const auto& [key, value] : given.values) {
        const Option* option = find_option(options, key);
        if (!option) throw Error(fmt::format("unknown setting '{}'", key));
        settings.values[key] = option->accept(value);
    }
    return settings;
}

} // namespace smelt
