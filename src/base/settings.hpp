#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace smelt {

struct Settings;

/// One setting's value.
using Value = std::variant<bool, std::int64_t, double, std::string, std::vector<double>, std::vector<std::string>,
                           std::vector<Settings>>;

/// The value as TOML would spell it.
std::string to_string(const Value& value);

/// A compiler's effective settings: a checked value for each of its options. Asking for a key that is no option, or
/// for the wrong type, is the compiler's mistake and throws.
struct Settings {
    std::map<std::string, Value, std::less<>> values;

    const Value& at(std::string_view key) const;
    bool flag(std::string_view key) const { return std::get<bool>(at(key)); }
    std::int64_t integer(std::string_view key) const { return std::get<std::int64_t>(at(key)); }
    double number(std::string_view key) const { return std::get<double>(at(key)); }
    const std::string& text(std::string_view key) const { return std::get<std::string>(at(key)); }
    const std::vector<double>& numbers(std::string_view key) const { return std::get<std::vector<double>>(at(key)); }
    const std::vector<std::string>& texts(std::string_view key) const {
        return std::get<std::vector<std::string>>(at(key));
    }
    const std::vector<Settings>& tables(std::string_view key) const { return std::get<std::vector<Settings>>(at(key)); }

    bool operator==(const Settings&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.values); }
};

} // namespace smelt
