#pragma once

// Reads the parts of TOML files that say what to make of a source. All throw Error at the line of a mistake.

#include "project/config.hpp"
#include "project/toml.hpp"

namespace smelt::project {

/// The keys of `table` other than `reserved`, as settings for `compiler`; if that is null, for any compiler.
Layer read_settings(const Config& config, std::span<const TomlNode> table, std::vector<std::string> reserved,
                    const engine::Compiler* compiler, const std::string& origin);

/// Checks one setting in the same way. `reserved` only adds to the spellings that an error may suggest.
void check_setting(const Config& config, const Setting& setting, const engine::Compiler* compiler,
                   std::vector<std::string> reserved = {});

/// The value of a setting for its option.
Value accept_setting(const Option& option, const Setting& setting);

/// Reads `[[rule]]` tables.
void read_rules(const Config& config, const TomlNode& tables, const std::string& origin, RuleFile& file);

/// A rule with `$1` and its kin replaced.
Rule expand_rule(const Config& config, const Rule& rule, std::span<const std::string> captures);

/// Reads a .smelt.toml.
RuleFile read_folder_rules(const Config& config, const TomlNode& document, std::string folder);

AssetFile read_asset_file(const Config& config, const TomlNode& document);

/// Reads the arguments of `--set`.
Layer read_overrides(const Config& config, std::span<const std::string> assignments);

/// Reads a script's `:compile` stage, as a table with its `type`.
Instructions read_stage(const Config& config, const TomlNode& table);

/// Whether rules, presets or asset files use the key themselves, so that it can't name an option.
bool is_reserved_key(const std::string& key);

} // namespace smelt::project
