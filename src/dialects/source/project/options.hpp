#pragma once

#include "project/config.hpp"

namespace smelt::source {

/// A program and its arguments.
using Command = std::vector<std::string>;

/// What smelt.toml says of a Source project.
struct ProjectOptions {
    /// Throws Error at the line of a mistake.
    explicit ProjectOptions(const TomlNode& keys);

    Command studiomdl{"studiomdl"};
    /// Empty for Smelt's own texture compiler.
    Command maretf;
    /// By the type of asset that it follows.
    std::map<std::string, Command> after_convert;
    project::Layer vtf_options;
    /// In lower case.
    std::vector<std::string> texture_keys;
    bool sync_times = false;
    bool adopt_existing = false;
};

} // namespace smelt::source
