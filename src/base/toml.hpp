#pragma once

#include "base/error.hpp"
#include "base/settings.hpp"

#include <span>

namespace smelt {

/// A key of a TOML file and what it holds. The accessors throw Error, at its line, if that is something else.
struct TomlNode {
    enum class Kind { Single, Table, Tables };

    std::string key;
    Place place;
    Kind kind = Kind::Table;
    Value held;
    /// A table's keys, or an array's tables, in the file's order.
    std::vector<TomlNode> children;
    /// Its text was put together from a file's name, so it may stand for a number or a flag.
    bool captured = false;

    /// Whatever it holds, with one table as a list of one.
    Value value() const;
    bool flag() const;
    double positive_number() const;
    /// Never empty.
    const std::string& text() const;
    std::vector<std::string> texts() const;
    std::span<const TomlNode> table() const;
    std::span<const TomlNode> tables() const;
};

constexpr std::uint64_t largest_toml = 16 << 20;

/// `file` is the name that places get.
TomlNode parse_toml(std::string_view text, const std::string& file);

/// Calls `read`, giving any Error that it throws the node's place.
decltype(auto) at_place_of(const TomlNode& node, const auto& read) {
    try {
        return read();
    } catch (const Error& error) {
        throw error.at(node.place);
    }
}

/// Null if the table has no such key.
const TomlNode* find_key(const TomlNode& table, std::string_view key);

[[noreturn]] void refuse_key(const TomlNode& node, const std::vector<std::string>& valid);

} // namespace smelt
