#include "project/config.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/folders.hpp"
#include "project/instructions.hpp"
#include "project/keys.hpp"
#include "script/script.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::project {
namespace {

constexpr std::string_view built_in_text =
#include "built_in_toml.inc"
    ;

template <typename T>
const std::string& own_spelling(const std::map<std::string, T>& named, std::string_view kind, std::string_view name) {
    if (const auto exact = named.find(std::string(name)); exact != named.end()) return exact->first;
    std::vector<std::string> names;
    for (const auto& entry : named) {
        if (fold_case(entry.first) == fold_case(name)) return entry.first;
        names.push_back(entry.first);
    }
    throw unknown_name(kind, name, names);
}

/// Calls `define(table, own name, name of what it is like)` for each table of `[preset]` or `[platform]`, after the
/// one that it is `like`, in whatever order they were written.
template <typename T>
void define_in_order(const TomlNode& section, std::map<std::string, T>& named, const auto& define) {
    std::map<std::string, const TomlNode*> undefined;
    for (const TomlNode& table : section.table()) {
        const auto same = [&](const auto& entry) { return fold_case(entry.first) == fold_case(table.key); };
        auto entry = std::ranges::find_if(named, same);
        if (entry == named.end()) entry = named.try_emplace(table.key).first;
        if (!undefined.emplace(entry->first, &table).second) {
            throw Error(table.place, fmt::format("{} '{}' is defined twice", section.key, table.key));
        }
    }
    while (!undefined.empty()) {
        std::vector chain{undefined.begin()->first};
        while (!chain.empty()) {
            const TomlNode& table = *undefined.at(chain.back());
            const TomlNode* like = find_key(table, "like");
            const std::string parent =
                like ? at_place_of(*like, [&] { return own_spelling(named, section.key, like->text()); }) : "";
            if (!like || !undefined.contains(parent)) {
                define(table, chain.back(), parent);
                undefined.erase(chain.back());
                chain.pop_back();
                continue;
            }
            const bool is_cycle = std::ranges::count(chain, parent) > 0;
            chain.push_back(parent);
            if (is_cycle) throw Error(like->place, "`like` goes round in a circle: " + join(chain, " -> "));
        }
    }
}

void read_platforms(Config& config, const TomlNode& section) {
    define_in_order(section, config.platforms, [&](const TomlNode& table, const std::string& name, const auto& like) {
        const auto is_plain = [](unsigned char c) { return c >= 0x80 || std::isalnum(c) || c == '_' || c == '-'; };
        if (name.empty() || !std::ranges::all_of(name, is_plain)) {
            throw Error(table.place, fmt::format("'{}' can't name a platform's folder", name),
                        "use letters, digits, '-' and '_'");
        }
        Platform& platform = config.platforms.at(name);
        if (!like.empty()) platform = config.platforms.at(like);
        if (std::ranges::count(platform.lineage, name) == 0) platform.lineage.push_back(name);
        std::ranges::move(
            read_settings(config, table.table(), names_of(platform_keys()), nullptr, "platform '" + name + "'"),
            std::back_inserter(platform.settings));
    });
}

void read_presets(Config& config, const TomlNode& section) {
    define_in_order(section, config.presets, [&](const TomlNode& table, const std::string& name, const auto& like) {
        Preset& preset = config.presets.at(name);
        if (!like.empty()) preset = config.presets.at(like);
        if (const TomlNode* type = find_key(table, "type")) {
            const auto* named =
                at_place_of(*type, [&] { return &engine::compiler_for(config.compilers, type->text()); });
            if (preset.compiler && preset.compiler != named) {
                throw Error(type->place,
                            fmt::format("preset '{}' is for type {} already", name, preset.compiler->type));
            }
            preset.compiler = named;
        }
        std::ranges::move(
            read_settings(config, table.table(), names_of(preset_keys()), preset.compiler, "preset '" + name + "'"),
            std::back_inserter(preset.settings));
    });
}

void read_limits(Limits& limits, const TomlNode& section) {
    const auto mebibytes = [](const TomlNode& node) {
        return static_cast<std::uint64_t>(node.positive_number() * 0x1p20);
    };
    for (const TomlNode& node : section.table()) {
        if (node.key == "seconds") {
            limits.seconds = node.positive_number();
        } else if (node.key == "worker_memory_mb") {
            limits.worker_memory = mebibytes(node);
        } else if (node.key == "memory_budget_mb") {
            limits.memory_budget = mebibytes(node);
        } else if (node.key == "cache_mb") {
            limits.cache_size = mebibytes(node);
        } else {
            refuse_key(node, names_of(limit_keys()));
        }
    }
}

void read_importing(Importing& importing, const TomlNode& section) {
    const Option& on_clash = *find_option(import_keys(), "on_clash");
    for (const TomlNode& node : section.table()) {
        if (node.key == on_clash.name) {
            importing.on_clash = std::get<std::string>(at_place_of(node, [&] { return on_clash.accept(node.text()); }));
        } else if (node.key == "checkout") {
            importing.checkout = node.texts();
        } else {
            refuse_key(node, names_of(import_keys()));
        }
    }
}

void read_definitions(Config& config, const TomlNode& document, const std::string& rule_origin, RuleFile& rules) {
    if (const TomlNode* platforms = find_key(document, "platform")) read_platforms(config, *platforms);
    if (const TomlNode* presets = find_key(document, "preset")) read_presets(config, *presets);
    if (const TomlNode* tables = find_key(document, "rule")) read_rules(config, *tables, rule_origin, rules);
}

void add_plugin_rules(Config& config) {
    for (const PluginType& added : config.plugin_types) {
        Rule rule;
        rule.compiler = &engine::compiler_for(config.compilers, added.type);
        if (!added.imports_for.empty()) rule.imports_for = config.type_behind(rule.compiler);
        for (const std::string& extension : added.extensions) {
            config.plugin_rules.rules.push_back(rule);
            config.plugin_rules.patterns.add(glob_to_regex("**/*" + extension));
        }
    }
    config.plugin_rules.patterns.seal();
}

void read_folders(Config& config, const TomlNode& document) {
    const auto real = [&](const std::string& folder) { return os::real_path(join_path(config.root, folder)); };
    const TomlNode* source = find_key(document, "source");
    const TomlNode* output = find_key(document, "output");
    if (output) config.output = normal_path(output->text());
    if (source) config.source = normal_path(source->text());
    // As any other reference, the source folder may be spelled in another letter case.
    config.source = os::find_folder(config.root, config.source).value_or(config.source);
    // Taken for an empty folder, an unmounted drive would cost every product.
    if (source && !os::is_folder(join_path(config.root, config.source))) {
        throw Error(source->place, fmt::format("there is no folder '{}'", source->text()));
    }
    if (is_within(real(config.source), real(config.output))) {
        const TomlNode* culprit = output ? output : source;
        throw Error(culprit ? culprit->place : document.place, "the source folder is inside the output folder",
                    "give products a folder of their own");
    }
}

/// Sets aside the dialect's own keys, and refuses those that are nobody's.
void sort_out_keys(Config& config, const TomlNode& document) {
    std::vector<std::string> keys = names_of(project_keys());
    const std::vector<std::string> source_keys = names_of(source_project_keys());
    if (config.dialect == "source") keys.insert(keys.end(), source_keys.begin(), source_keys.end());
    for (const TomlNode& node : document.table()) {
        if (std::ranges::count(keys, node.key) == 0) refuse_key(node, keys);
        if (std::ranges::count(source_keys, node.key) > 0) config.dialect_keys.children.push_back(node);
    }
}

} // namespace

const std::string& Config::platform_name(std::string_view name) const {
    return own_spelling(platforms, "platform", name);
}

const std::string& Config::preset_name(std::string_view name) const {
    return own_spelling(presets, "preset", name);
}

const engine::Compiler* Config::type_behind(const engine::Compiler* compiler) const {
    const auto added = std::ranges::find(plugin_types, compiler->type, &PluginType::type);
    const bool imports = added != plugin_types.end() && !added->imports_for.empty();
    return imports ? &engine::compiler_for(compilers, added->imports_for) : compiler;
}

Config built_in_config(engine::Compilers compilers, std::span<const PluginType> plugin_types) {
    Config config{compilers, plugin_types};
    add_plugin_rules(config);
    read_definitions(config, parse_toml(built_in_text, ""), "built-in rule", config.built_in_rules);
    return config;
}

std::string dialect_name(std::string_view name) {
    const std::vector<std::string>& known = find_option(project_keys(), "dialect")->choices;
    if (std::ranges::count(known, fold_case(name)) == 0) throw unknown_name("dialect", name, known);
    return fold_case(name);
}

void read_project_file(Config& config, const TomlNode& document) {
    const TomlNode* dialect = find_key(document, "dialect");
    if (dialect) config.dialect = at_place_of(*dialect, [&] { return dialect_name(dialect->text()); });
    sort_out_keys(config, document);
    if (dialect) {
        for (const char* key : {"rule", "preset"}) {
            if (const TomlNode* node = find_key(document, key)) {
                throw Error(node->place, fmt::format("a project of dialect {} has no {}s here", config.dialect, key),
                            "its own files say what to make");
            }
        }
    }
    read_folders(config, document);
    read_definitions(config, document, "rule", config.rules);
    if (const TomlNode* limits = find_key(document, "limits")) read_limits(config.limits, *limits);
    if (const TomlNode* remote = find_key(document, "remote")) config.remote = *remote;
    if (const TomlNode* importing = find_key(document, "import")) read_importing(config.importing, *importing);
    if (const TomlNode* platforms = find_key(document, "platforms")) {
        config.default_platforms = platforms->texts();
        for (std::string& platform : config.default_platforms) {
            platform = at_place_of(*platforms, [&] { return config.platform_name(platform); });
        }
    }
    if (const TomlNode* roots = find_key(document, "roots")) {
        config.roots = roots->texts();
        config.roots_place = roots->place;
    }
}

std::optional<std::string> find_root(std::string folder) {
    for (;; folder.resize(folder_of(folder).size())) {
        for (const auto name : {project_file_name, script::script_file_name, dagor_file_name}) {
            if (os::find_file(folder, std::string(name))) return folder;
        }
        if (folder == "/" || folder.empty()) return std::nullopt;
    }
}

} // namespace smelt::project
