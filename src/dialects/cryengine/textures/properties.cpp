#include "dialects/cryengine/textures/properties.hpp"

#include "base/text.hpp"
#include "base/utf16.hpp"

#include <fmt/core.h>

#include <charconv>
#include <optional>

namespace smelt::cryengine {
namespace {

/// Some writers count a string's terminator as part of it.
constexpr std::string_view blanks{" \t\r\n\0", 5};

std::optional<int> to_integer(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    int number = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    return problem == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// Removes a value, with any quotes around it, from the start of `text`.
std::string_view take_value(std::string_view& text, std::string_view key) {
    const bool quoted = text.starts_with('"');
    const std::size_t end = quoted ? text.find('"', 1) : std::min(text.find_first_of(blanks), text.size());
    if (end == std::string_view::npos) throw Error(fmt::format("the setting /{} has no closing quote", key));
    const std::string_view value = quoted ? text.substr(1, end - 1) : text.substr(0, end);
    text.remove_prefix(quoted ? end + 1 : end);
    return value;
}

} // namespace

bool read_flag(std::string_view key, std::string_view value) {
    const std::string word = fold_case(trim(value));
    if (const auto number = to_integer(word)) return *number != 0;
    for (const std::string_view yes : {"", "true", "yes", "enable", "y", "t"}) {
        if (word == yes) return true;
    }
    for (const std::string_view no : {"false", "no", "disable", "n", "f"}) {
        if (word == no) return false;
    }
    throw Error(fmt::format("{}={} is neither true nor false", key, value), "write 1 or 0");
}

int read_integer(std::string_view key, std::string_view value) {
    const auto number = to_integer(trim(value));
    if (!number) throw Error(fmt::format("{}={} isn't a whole number", key, value));
    return *number;
}

Properties parse_file_settings(std::string_view text) {
    refuse_utf16(text);
    Properties settings;
    for (text = trim(without_byte_order_mark(text), blanks); !text.empty(); text = trim(text, blanks)) {
        const std::string_view word = text.substr(0, text.find_first_of(blanks));
        const std::size_t equals = word.find('=');
        if (!word.starts_with('/') || equals == std::string_view::npos || equals == 1) {
            throw Error(fmt::format("the settings hold '{}', which isn't /key=value", word),
                        "put double quotes around a value with spaces");
        }
        const std::string key = fold_case(word.substr(1, equals - 1));
        text.remove_prefix(equals + 1);
        settings[key] = take_value(text, key);
    }
    return settings;
}

std::string spell_file_settings(const Properties& settings) {
    std::string text;
    for (const auto& [key, value] : settings) {
        if (key.empty() || key.find('=') != std::string::npos || key.find_first_of(blanks) != std::string::npos) {
            throw Error(fmt::format("'{}' can't be the name of a setting", key));
        }
        const bool needs_quotes =
            value.find_first_of("=;:/") != std::string::npos || value.find_first_of(blanks) != std::string::npos;
        if (value.find('"') != std::string::npos) {
            throw Error(fmt::format("the setting /{} can't hold a double quote", key));
        }
        const char* quote = needs_quotes || value.empty() ? "\"" : "";
        text += fmt::format("{}/{}={}{}{}", text.empty() ? "" : " ", key, quote, value, quote);
    }
    return text;
}

} // namespace smelt::cryengine
