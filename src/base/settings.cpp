#include "base/settings.hpp"

#include "base/error.hpp"

#include <fmt/format.h>

namespace smelt {

std::string to_string(const Value& value) {
    struct Speller {
        std::string operator()(bool flag) const { return flag ? "true" : "false"; }
        std::string operator()(std::int64_t integer) const { return std::to_string(integer); }
        std::string operator()(double number) const { return fmt::to_string(number); }
        std::string operator()(const std::string& text) const { return '"' + text + '"'; }
        std::string operator()(const std::vector<double>& list) const {
            return fmt::format("[{}]", fmt::join(list, ", "));
        }
        std::string operator()(const std::vector<std::string>& list) const {
            return list.empty() ? "[]" : fmt::format("[\"{}\"]", fmt::join(list, "\", \""));
        }
        std::string operator()(const std::vector<Settings>& list) const {
            std::vector<std::string> tables;
            for (const Settings& table : list) {
                std::vector<std::string> keys;
                keys.reserve(table.values.size());
                for (const auto& [key, held] : table.values) keys.push_back(key + " = " + to_string(held));
                tables.push_back(fmt::format("{{{}}}", fmt::join(keys, ", ")));
            }
            return fmt::format("[{}]", fmt::join(tables, ", "));
        }
    };
    return std::visit(Speller{}, value);
}

const Value& Settings::at(std::string_view key) const {
    const auto found = values.find(key);
    if (found == values.end()) throw Error(fmt::format("the compiler asked for '{}', which is not its option", key));
    return found->second;
}

} // namespace smelt
