#pragma once

// What smelt.toml, .smelt.toml and asset files say, checked as far as that is possible without the sources.

#include "base/error.hpp"
#include "base/patterns.hpp"
#include "base/toml.hpp"
#include "engine/compiler.hpp"

#include <optional>

namespace smelt::project {

/// `key = value`, or `platform.NAME.key = value`.
struct Setting {
    std::string platform;
    std::string key;
    Value value;
    Place place;
    /// For people: "preset 'foliage'", "rule".
    std::string origin;
    /// From the command line or a capture, where the option's type decides how the text is read.
    bool unparsed = false;
};

/// Settings of one strength. A later one beats an earlier one, and one for a platform beats both.
using Layer = std::vector<Setting>;

struct Platform {
    /// The platforms that it is like, the furthest first, and last itself.
    std::vector<std::string> lineage;
    Layer settings;
};

/// With all that it is `like` worked in.
struct Preset {
    /// Null if it suits any type.
    const engine::Compiler* compiler = nullptr;
    Layer settings;
};

/// What rules and asset files have in common.
struct Instructions {
    Place place;
    /// Named as `type`, or by the preset.
    const engine::Compiler* compiler = nullptr;
    std::string preset;
    bool ignore = false;
    Layer settings;
};

struct Rule : Instructions {
    /// The asset's name, relative to the rule's folder, if not the file's own.
    std::string name;
    bool continues = false;
    /// In the rule that gives a plugin's importer its files: the type that it hands them to.
    const engine::Compiler* imports_for = nullptr;
    /// The rule as written, if some text in it has a `$1`: it is then read anew for each file.
    std::shared_ptr<const TomlNode> with_captures;
};

struct RuleFile {
    /// Relative to the source folder.
    std::string folder;
    std::vector<Rule> rules;
    /// One for each rule.
    PatternSet patterns;
    bool inherit = true;
    /// `pack` and `export`, for all in the folder and below.
    Layer shipping;
};

struct AssetFile : Instructions {
    /// Relative to the asset file; empty if it adjusts the file that it is named after.
    std::string source;
    /// Likewise: the model that holds what it adjusts, where that is no file.
    std::string part_of;
    std::string id;
};

struct Limits {
    double seconds = 3600;
    /// In bytes. Nothing means a share of the machine's memory.
    std::optional<std::uint64_t> worker_memory;
    std::optional<std::uint64_t> memory_budget;
    std::uint64_t cache_size = std::uint64_t{10} << 30;
};

/// The table [import].
struct Importing {
    /// "ask", "skip" or "overwrite".
    std::string on_clash = "ask";
    /// A program and its first arguments, which the files about to be overwritten follow.
    std::vector<std::string> checkout;
};

/// A compiler or an importer that a plugin adds.
struct PluginType {
    std::string type;
    /// Empty for a compiler.
    std::string imports_for;
    std::vector<std::string> extensions;
    std::vector<std::string> asset_kinds;
};

struct Config {
    engine::Compilers compilers;
    std::span<const PluginType> plugin_types;
    std::string root;
    /// Empty, or the engine whose own files say what the assets are.
    std::string dialect;
    /// The keys of smelt.toml that are that dialect's own.
    TomlNode dialect_keys;
    /// Relative to the root, or absolute.
    std::string source = "content";
    std::string output = "game";
    /// Where a script set the output, which then has no folder for the platform.
    std::optional<Place> output_set_by_script;
    /// Off with smelt.lua alone, whose rules are then the only ones.
    bool scans_sources = true;
    /// Names, folders or globs. With none, every asset is a root.
    std::vector<std::string> roots;
    Place roots_place;
    /// Built unless the command line names others.
    std::vector<std::string> default_platforms{"pc"};
    Limits limits;
    Importing importing;
    /// The table [remote], as it is written.
    TomlNode remote;

    std::map<std::string, Platform> platforms;
    std::map<std::string, Preset> presets;
    RuleFile rules;
    RuleFile plugin_rules;
    RuleFile built_in_rules;

    /// The type that an importer hands its files to; for any other compiler, itself.
    const engine::Compiler* type_behind(const engine::Compiler* compiler) const;

    /// These take a name in any letter case and return its own spelling, or throw Error with the nearest.
    const std::string& platform_name(std::string_view name) const;
    const std::string& preset_name(std::string_view name) const;
};

constexpr std::string_view project_file_name = "smelt.toml";
constexpr std::string_view dagor_file_name = "application.blk";

/// The configuration of an empty project.
Config built_in_config(engine::Compilers compilers, std::span<const PluginType> plugin_types = {});

/// Takes any letter case. Throws Error if there is no such dialect.
std::string dialect_name(std::string_view name);

/// Adds what smelt.toml says. Throws Error with the file and line of the first mistake.
void read_project_file(Config& config, const TomlNode& document);

/// The nearest folder at or above `folder` that has a smelt.toml, a smelt.lua or an application.blk.
std::optional<std::string> find_root(std::string folder);

} // namespace smelt::project
