#pragma once

#include "base/error.hpp"
#include "base/settings.hpp"

#include <span>

namespace smelt::project {

/// A key of a TOML file and what it holds. The accessors throw Error, at its line, if that is something else.
struct TomlNode {
    enum class Kind { Value, Table, Tables };

    std::string key;
    Place place;
    Kind kind = Kind::Table;
    smelt::Value held;
    /// A table's keys, or an array's tables, in the file's order.
    std::vector<TomlNode> children;
    /// Its text was put together from a file's name, so it may stand for a number or a flag.
    bool captured = false;

    bool flag() const;
    double positive_number() const;
    /// Never empty.
    const std::string& text() const;
    std::vector<std::string> texts() const;
    std::span<const TomlNode> table() const;
    std::span<const TomlNode> tables() const;
};

/// `file` is the name that places get.
TomlNode parse_toml(std::string_view text, const std::string& file);

/// `file` is relative to `root`.
TomlNode read_toml(const std::string& root, const std::string& file);

} // namespace smelt::project
