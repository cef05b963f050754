#include "project/folder_scan.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/folders.hpp"
#include "os/stamp.hpp"
#include "project/file_names.hpp"
#include "project/instructions.hpp"
#include "project/level_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace smelt::project {
namespace {

constexpr std::string_view folder_rules_name = ".smelt.toml";
constexpr std::string_view asset_extension = ".asset";

} // namespace

/// The scan of one folder.
struct FolderScanner::Pass {
    FolderScanner& scanner;
    const Config& config;
    Folder& folder;
    Inventory& found = folder.found;
    /// From the project's root.
    std::string path = join_path(config.source, folder.name);

    /// The nearest first.
    std::vector<const RuleFile*> rule_files;
    struct Sidecar {
        std::string asset_name;
        const AssetFile* file;
        bool used = false;
    };
    std::multimap<std::string, Sidecar> sidecars_by_folded_name;
    /// In folded case: files that only serve an asset file, and the NAME of models whose NAME.lod00.EXT and its kin do.
    std::set<std::string> adopted_files, stems_with_levels;
    std::vector<int> matches;
    /// Neighbours mostly follow the same rule, which spares them the scanner's lock.
    std::pair<Choice, engine::Recipes> last;

    void run() {
        std::vector<os::FolderEntry> entries;
        try {
            entries = os::list_folder(join_path(config.root, path));
        } catch (const Error& error) {
            found.diagnostics.push_back(error.at({path}).diagnostic());
            found.catalog.unreadable_folders.push_back(path);
        }
        read_folder_rules_among(entries);
        std::erase_if(entries,
                      [&](const auto& entry) { return is_passed_over(entry.name) || !has_usable_name(entry); });

        for (const auto& entry : entries) {
            if (entry.is_folder || !ends_with_any_case(entry.name, asset_extension)) continue;
            try {
                add_asset_file(entry.name, entries);
            } catch (const Error& error) {
                if (!scanner.options_.tolerant) throw;
                add_stand_in(entry.name, error);
            }
        }
        found.catalog.assets.reserve(entries.size());
        for (const auto& entry : entries) {
            if (entry.is_folder) {
                add_folder(entry);
            } else if (!ends_with_any_case(entry.name, asset_extension) && !is_adopted(entry.name)) {
                add_file(entry.name);
            }
        }
        std::erase_if(found.unmatched, [&](const std::string& name) { return serves_a_model(name, entries); });
        for (const auto& [folded_name, sidecar] : sidecars_by_folded_name) {
            if (!sidecar.used) report_unused(sidecar);
        }
    }

    void warn(std::string file, std::string message) {
        found.diagnostics.push_back({Severity::Warning, {std::move(file)}, std::move(message)});
    }

    template <typename T>
    const T* keep(T value) {
        auto kept = std::make_shared<const T>(std::move(value));
        found.kept_alive.push_back(kept);
        return kept.get();
    }

    bool has_usable_name(const os::FolderEntry& entry) {
        const bool usable = is_utf8(entry.name);
        if (!usable) warn(join_path(path, entry.name), "passed over, because its name isn't UTF-8; rename it");
        return usable;
    }

    void read_folder_rules_among(std::span<const os::FolderEntry> entries) {
        for (const auto& entry : entries) {
            if (entry.is_folder || !is_named(entry.name, folder_rules_name)) continue;
            const TomlNode document = read_toml(config.root, join_path(path, entry.name));
            if (folder.rules) throw Error(document.place, "this folder has its rules in two files", "keep one");
            folder.rules = keep(read_folder_rules(config, document, folder.name));
            if (!folder.rules->shipping.empty()) found.folder_settings[folder.name] = &folder.rules->shipping;
        }
        for (const Folder* at = &folder; at; at = at->parent) {
            if (at->rules) rule_files.push_back(at->rules);
            if (at->rules && !at->rules->inherit) return;
        }
        rule_files.push_back(&config.rules);
    }

    void add_folder(const os::FolderEntry& entry) {
        auto trail = folder.trail.into(entry);
        if (!trail) return warn(join_path(path, entry.name), "passed over, because it leads in a loop");
        if (std::ranges::count(scanner.excluded_, trail->real_path()) > 0) return;
        folder.children.push_back({&folder, join_path(folder.name, entry.name), std::move(*trail)});
    }

    void add_asset_file(const std::string& file_name, std::span<const os::FolderEntry> neighbours) {
        const AssetFile* file = keep(read_asset_file(config, read_toml(config.root, join_path(path, file_name))));
        const std::string stem(without_extension(file_name));
        if (!file->id.empty()) folder.identified.push_back(file);
        if (!file->part_of.empty()) return add_part(stem, *file);
        if (std::ranges::count(file->settings, "lod", &Setting::key) > 0) stems_with_levels.insert(model_stem(stem));

        std::string source = file->compiler && file->compiler->needs_no_source ? file_name : file->source;
        if (source.empty() && extension_of(stem).empty()) source = implied_source(*file, stem, neighbours);
        if (source.empty()) {
            sidecars_by_folded_name.emplace(fold_case(stem), Sidecar{stem, file});
            return;
        }
        if (file->source.empty()) adopted_files.insert(fold_case(source));
        source = normal_path(join_path(path, source));
        try {
            source = os::find_file(config.root, source).value_or(source);
        } catch (const Error& error) {
            throw error.at(file->place);
        }
        const Choice choice{.built_in = built_in_rule_for(config, source), .asset_file = file};
        if (file->ignore) return;
        if (!choice.compiler()) throw Error(file->place, "this asset needs a `type`");
        add_named_asset(join_path(folder.name, stem), std::move(source), choice);
    }

    /// For the asset of an asset file that can't be read.
    void add_stand_in(const std::string& file_name, const Error& error) {
        const std::string stem(without_extension(file_name));
        const auto adjusted = os::stamp_of(join_path(config.root, join_path(path, stem)));
        if (adjusted) adopted_files.insert(fold_case(stem));
        add_invalid({join_path(folder.name, stem), join_path(path, adjusted ? stem : file_name)}, error);
    }

    void add_invalid(engine::Asset asset, const Error& error) {
        const Rule* built_in = built_in_rule_for(config, asset.source);
        const Instructions* plain =
            built_in ? nullptr : keep(Instructions{.compiler = &compiler_for(config.compilers, "copy")});
        found.has_stand_ins = true;
        asset.problem = std::make_shared<const Diagnostic>(error.diagnostic());
        add_asset(std::move(asset), {.built_in = built_in, .asset_file = plain});
    }

    /// For tank.asset with a type and no source: tank.EXT or tank.lod00.EXT, of that type.
    std::string implied_source(const AssetFile& file, const std::string& stem,
                               std::span<const os::FolderEntry> neighbours) const {
        std::string source;
        for (const auto& entry : neighbours) {
            if (entry.is_folder || !file.compiler || level_of(entry.name).value_or(0) > 0) continue;
            if (fold_case(entry.name) == fold_case(stem)) return {};
            const Rule* rule =
                model_stem(entry.name) == fold_case(stem) ? built_in_rule_for(config, entry.name) : nullptr;
            if (!rule || config.type_behind(rule->compiler) != file.compiler) continue;
            if (!source.empty()) {
                throw Error(file.place, fmt::format("its source could be '{}' or '{}'", source, entry.name),
                            "give it a `source`");
            }
            source = entry.name;
        }
        return source;
    }

    void add_part(const std::string& name, const AssetFile& file) {
        found.parts.emplace(fold_case(join_path(folder.name, name)), &file);
        if (os::find_file(config.root, normal_path(join_path(path, file.part_of)))) return;
        warn(file.place.file, fmt::format("there is no '{}' for it to be part of", file.part_of));
    }

    /// Such a file is no asset of its own, unless an asset file of its own says so.
    bool is_adopted(const std::string& file_name) const {
        if (adopted_files.empty() && stems_with_levels.empty()) return false;
        const std::string folded = fold_case(file_name);
        const bool is_level = level_of(file_name) && stems_with_levels.contains(model_stem(file_name));
        return (is_level || adopted_files.contains(folded)) && !sidecars_by_folded_name.contains(folded);
    }

    const AssetFile* sidecar_of(const std::string& file_name) {
        if (sidecars_by_folded_name.empty()) return nullptr;
        Sidecar* best = nullptr;
        const auto [first, end] = sidecars_by_folded_name.equal_range(fold_case(file_name));
        for (auto entry = first; entry != end; ++entry) {
            if (!best || entry->second.asset_name == file_name) best = &entry->second;
        }
        if (best) best->used = true;
        return best ? best->file : nullptr;
    }

    void report_unused(const Sidecar& sidecar) {
        if (sidecar.file->compiler && extension_of(sidecar.asset_name).empty()) {
            throw Error(sidecar.file->place, "this asset needs a `source`");
        }
        warn(sidecar.file->place.file, fmt::format("there is no '{}' for it to adjust", sidecar.asset_name));
    }

    void add_file(const std::string& file_name) {
        const std::string name = join_path(folder.name, file_name);
        const AssetFile* asset_file = sidecar_of(file_name);
        if (asset_file && asset_file->ignore) return;
        const Rule* built_in = built_in_rule_for(config, name);
        int named_after_file = 0;
        bool matched = false;

        const auto add = [&](const Rule* rule, std::string_view rule_folder) {
            const bool renamed = rule && !rule->name.empty();
            // The asset file is that of the one asset that bears the file's name.
            const Choice choice{built_in, rule, !renamed && named_after_file == 0 ? asset_file : nullptr};
            if (!choice.compiler()) return;
            matched = true;
            if (renamed) return add_named_asset(join_path(rule_folder, rule->name), join_path(path, file_name), choice);
            if (++named_after_file == 1) return add_asset({name, join_path(path, file_name)}, choice);
            add_asset({fmt::format("{}#{}", name, named_after_file), join_path(path, file_name), {}, name}, choice);
            folder.specially_named.push_back(found.choices.size() - 1);
        };
        // Returns whether later rules get their turn.
        const auto try_rules = [&](const RuleFile* file) {
            const auto relative = std::string_view(name).substr(file->folder.empty() ? 0 : file->folder.size() + 1);
            file->patterns.match(relative, matches);
            return std::ranges::all_of(matches, [&](int position) {
                const Rule* rule = &file->rules[position];
                if (rule->with_captures) {
                    rule = keep(expand_rule(config, *rule, file->patterns.captures(position, relative)));
                }
                matched |= rule->ignore;
                if (!rule->ignore) add(rule, file->folder);
                return rule->continues && !rule->ignore;
            });
        };
        if (std::ranges::all_of(rule_files, try_rules)) add(nullptr, "");
        if (!matched) found.unmatched.push_back(name);
    }

    void add_named_asset(const std::string& name, std::string source, const Choice& choice) {
        std::string product_name = extension_of(name).empty() ? name + std::string(extension_of(source)) : "";
        add_asset({name, std::move(source), {}, std::move(product_name)}, choice);
        folder.specially_named.push_back(found.choices.size() - 1);
    }

    void add_asset(engine::Asset asset, const Choice& choice) {
        try {
            if (!last.second || last.first != choice) last = {choice, scanner.recipes_for(choice)};
        } catch (const Error& error) {
            if (!scanner.options_.tolerant || !choice.asset_file || asset.problem) throw;
            return add_invalid(std::move(asset), error);
        }
        asset.recipes = last.second;
        found.catalog.assets.push_back(std::move(asset));
        found.choices.push_back(choice);
    }
};

FolderScanner::FolderScanner(const Config& config, const ScanOptions& options)
    : config_(config), options_(options), excluded_(options.excluded_folders) {
    excluded_.push_back(config.output);
    for (std::string& folder : excluded_) folder = os::real_path(join_path(config.root, folder));
}

void FolderScanner::scan(Folder& folder) {
    Pass{*this, config_, folder}.run();
}

engine::Recipes FolderScanner::recipes_for(const Choice& choice) {
    std::unique_lock lock(mutex_);
    if (const auto known = recipes_.find(choice); known != recipes_.end()) return known->second;
    lock.unlock();

    std::vector<engine::Recipe> recipes;
    recipes.reserve(options_.platforms.size());
    for (const std::string& platform : options_.platforms) {
        try {
            recipes.emplace_back(*choice.compiler(), resolve(config_, choice, platform, options_.overrides).settings);
        } catch (const Error& error) {
            // A compiler that is asked for its products may find that its settings don't go together.
            const Instructions* giver = choice.asset_file ? choice.asset_file : choice.rule;
            throw error.at(giver ? giver->place : Place());
        }
    }
    auto shared = std::make_shared<const std::vector<engine::Recipe>>(std::move(recipes));
    lock.lock();
    return recipes_.emplace(choice, std::move(shared)).first->second;
}

} // namespace smelt::project
