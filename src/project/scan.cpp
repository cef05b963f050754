#include "project/scan.hpp"

#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "os/folders.hpp"
#include "project/folder_scan.hpp"

#include <fmt/core.h>

#include <unordered_set>

namespace smelt::project {
namespace {

/// Scans a level of the tree at a time, so that each folder finds its parents' rules ready.
/// Returns every folder, in an order that doesn't depend on timing.
std::vector<Folder*> scan_tree(FolderScanner& scanner, Folder& top) {
    std::vector<Folder*> folders{&top};
    for (std::size_t level = 0; level < folders.size();) {
        const std::size_t level_end = folders.size();
        parallel_for(level_end - level, 1, [&](std::size_t offset, std::size_t) {
            try {
                scanner.scan(*folders[level + offset]);
            } catch (const Error&) {
                folders[level + offset]->failure = std::current_exception();
            }
        });
        for (; level < level_end; ++level) {
            if (folders[level]->failure) std::rethrow_exception(folders[level]->failure);
            for (Folder& child : folders[level]->children) folders.push_back(&child);
        }
    }
    return folders;
}

template <typename T>
void move_to(std::vector<T>& to, std::vector<T>& from) {
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

void refuse_repeated_ids(std::span<Folder* const> folders) {
    std::map<std::string_view, const AssetFile*> by_id;
    for (const Folder* folder : folders) {
        for (const AssetFile* file : folder->identified) {
            const auto [first, is_new] = by_id.emplace(file->id, file);
            if (is_new) continue;
            throw Error(file->place, fmt::format("'{}' has the id '{}' too", first->second->place.file, file->id),
                        "remove it from the copy");
        }
    }
}

void refuse_repeated_names(const Inventory& inventory, std::span<const std::size_t> specially_named) {
    const auto& assets = inventory.catalog.assets;
    std::unordered_map<std::string_view, std::size_t> special;
    for (const std::size_t i : specially_named) special.emplace(assets[i].name, i);
    for (std::size_t i = 0; i < assets.size() && !special.empty(); ++i) {
        const auto other = special.find(assets[i].name);
        if (other == special.end() || other->second == i) continue;
        const Choice& choice = inventory.choices[other->second];
        const Instructions* giver = choice.rule ? choice.rule : choice.asset_file;
        throw Error(giver ? giver->place : Place{assets[i].source},
                    fmt::format("the assets made from '{}' and '{}' are both named '{}'", assets[other->second].source,
                                assets[i].source, assets[i].name));
    }
}

} // namespace

Inventory scan(const Config& config, const ScanOptions& options) {
    Inventory all{.catalog = {options.platforms}};
    all.catalog.without_platform_folder = config.output_set_by_script.has_value();
    if (config.output_set_by_script && options.platforms.size() > 1) {
        throw Error(*config.output_set_by_script, "a script that sets env.output builds one platform at a time",
                    "name one with --platform");
    }
    if (!config.scans_sources) return all;
    const std::string source_folder = join_path(config.root, config.source);
    if (!os::is_folder(source_folder)) {
        all.diagnostics.push_back({Severity::Warning, {config.source}, "there is no such folder; sources go there"});
        return all;
    }
    FolderScanner scanner(config, options);
    Folder top{.trail = os::Trail(source_folder)};
    const auto folders = scan_tree(scanner, top);
    refuse_repeated_ids(folders);

    std::size_t asset_count = 0;
    for (const Folder* folder : folders) asset_count += folder->found.choices.size();
    all.catalog.assets.reserve(asset_count);
    all.choices.reserve(asset_count);
    std::vector<std::size_t> specially_named;
    for (Folder* folder : folders) {
        for (const std::size_t i : folder->specially_named) specially_named.push_back(all.choices.size() + i);
        Inventory& found = folder->found;
        move_to(all.catalog.assets, found.catalog.assets);
        move_to(all.catalog.unreadable_folders, found.catalog.unreadable_folders);
        all.has_stand_ins |= found.has_stand_ins;
        all.parts.merge(found.parts);
        all.folder_settings.merge(found.folder_settings);
        move_to(all.choices, found.choices);
        move_to(all.unmatched, found.unmatched);
        move_to(all.diagnostics, found.diagnostics);
        move_to(all.kept_alive, found.kept_alive);
    }
    refuse_repeated_names(all, specially_named);

    std::unordered_set<std::string_view> adopted;
    for (const std::size_t i : specially_named) adopted.insert(all.catalog.assets[i].source);
    std::erase_if(all.unmatched,
                  [&](const std::string& name) { return adopted.contains(join_path(config.source, name)); });
    return all;
}

} // namespace smelt::project
