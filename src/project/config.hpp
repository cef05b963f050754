#pragma once

// What smelt.toml, .smelt.toml and asset files say, checked as far as that is possible without the sources.

#include "base/error.hpp"
#include "base/patterns.hpp"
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
    /// The rule as written, if some text in it has a `$1`: it is then read anew for each file.
    std::shared_ptr<const struct TomlNode> with_captures;
};

struct RuleFile {
    /// Relative to the source folder.
    std::string folder;
    std::vector<Rule> rules;
    /// One for each rule.
    PatternSet patterns;
    bool inherit = true;
};

struct AssetFile : Instructions {
    /// Relative to the asset file; empty if it adjusts the file that it is named after.
    std::string source;
    std::string id;
};

struct Limits {
    double seconds = 3600;
    /// In bytes. Nothing means a share of the machine's memory.
    std::optional<std::uint64_t> worker_memory;
    std::optional<std::uint64_t> memory_budget;
};

struct Config {
    engine::Compilers compilers;
    std::string root;
    /// Relative to the root, or absolute.
    std::string source = "content";
    std::string output = "game";
    /// Built unless the command line names others.
    std::vector<std::string> default_platforms{"pc"};
    Limits limits;

    std::map<std::string, Platform> platforms;
    std::map<std::string, Preset> presets;
    RuleFile rules;
    RuleFile built_in_rules;

    /// These take a name in any letter case and return its own spelling, or throw Error with the nearest.
    const std::string& platform_name(std::string_view name) const;
    const std::string& preset_name(std::string_view name) const;
};

constexpr std::string_view project_file_name = "smelt.toml";

/// The configuration of an empty project.
Config built_in_config(engine::Compilers compilers);

/// Reads `root`'s smelt.toml. Throws Error with the file and line of the first mistake.
Config load_config(const std::string& root, engine::Compilers compilers);

/// The nearest folder at or above `folder` that has a smelt.toml.
std::optional<std::string> find_root(std::string folder);

} // namespace smelt::project
