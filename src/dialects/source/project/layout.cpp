#include "dialects/source/project/layout.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/source/project/adoption.hpp"
#include "dialects/source/project/after_convert.hpp"
#include "dialects/source/project/gitignore.hpp"
#include "dialects/source/project/material.hpp"
#include "dialects/source/project/mca.hpp"
#include "dialects/source/project/times.hpp"
#include "dialects/source/text/words.hpp"
#include "project/file_names.hpp"
#include "project/instructions.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::source {
namespace {

using engine::Status;

std::set<std::string> products_in(engine::State& state) {
    const engine::RecordTable& table = state.table("");
    std::set<std::string> products;
    engine::Record record;
    for (const std::string_view name : table.names()) {
        table.find(name, record);
        for (engine::Product& product : record.products) products.insert(std::move(product.name));
    }
    return products;
}

/// The products are whole by now, so what fails here is only a warning.
void try_to(engine::Report& report, const std::function<void()>& work) try { work(); } catch (const Error& error) {
    report.diagnostics.push_back({Severity::Warning, error.diagnostic().place, error.what()});
}

} // namespace

ProjectLayout::ProjectLayout(const project::Config& config, const project::ScanOptions& options)
    : config_(config), scan_options_(options), options_(config.dialect_keys),
      texture_compiler_(compiler_for(config.compilers, options_.maretf.empty() ? "source_texture" : "source_maretf")) {
    if (options.platforms.size() > 1) throw Error("a Source project has one game folder, and so one platform");
}

project::Inventory ProjectLayout::scan() {
    project::Inventory found{.catalog = {.platforms = scan_options_.platforms, .without_platform_folder = true}};
    entries_ = list_entries(config_, scan_options_, found);

    std::map<std::pair<std::string, std::string>, engine::Recipes> usual_recipes;
    for (const Entry& entry : entries_) {
        engine::Recipes own;
        engine::Recipes& recipes = entry.vtf_options.values.empty() ? usual_recipes[{entry.type, entry.mod}] : own;
        if (!recipes) recipes = std::make_shared<const std::vector<engine::Recipe>>(1, recipe_for(entry));
        engine::Asset& asset = found.catalog.assets.emplace_back(entry.name, entry.source, recipes);
        if (entry.problem) asset.problem = std::make_shared<const Diagnostic>(*entry.problem);
        if (entry.game_file.empty() || entry.problem) continue;

        if (entry.type == "texture") asset.product_name = join_path(entry.mod, entry.game_file);
        const std::string file = join_path(game_folder(entry), entry.game_file);
        // A material in the game folder beats its namesake among the content.
        const Entry*& behind = by_game_file_[fold_case(file)];
        if (!behind || entry.source == file) behind = &entry;
    }

    found.catalog.make_asset = [](const std::string&) { return std::nullopt; };
    found.catalog.answerers.emplace(game_file_topic, [this](const engine::Asset&, std::size_t, std::string_view file) {
        const auto behind = by_game_file_.find(fold_case(file));
        if (behind != by_game_file_.end()) return behind->second->name + '\0' + behind->second->source;
        return std::string(derived_.contains(fold_case(file)) ? doomed_game_file : "");
    });
    return found;
}

/// vtex's settings say which images are the frames of one texture, and QC files which of them are models.
bool ProjectLayout::holds_settings(std::string_view path) const {
    const std::string extension = fold_case(extension_of(path));
    return extension == mca_extension || is_among(extension, ".txt .qc .qci");
}

bool ProjectLayout::is_source_among_products(std::string_view path) const {
    return project::ends_with_any_case(path, ".vmt");
}

const Entry* ProjectLayout::find_entry(std::string_view name) const {
    const auto found = std::ranges::lower_bound(entries_, name, std::less(), &Entry::name);
    return found != entries_.end() && found->name == name ? &*found : nullptr;
}

std::string ProjectLayout::game_folder(const Entry& entry) const {
    return join_path(config_.output, entry.mod);
}

engine::Recipe ProjectLayout::recipe_for(const Entry& entry) const {
    const auto recipe = [&](std::string_view type, const Settings& given) {
        const engine::Compiler& compiler = compiler_for(config_.compilers, type);
        return engine::Recipe(compiler, complete_settings(compiler.options, given));
    };
    if (entry.type == "model") {
        return recipe("source_model",
                      {{{"command", options_.studiomdl}, {"game", game_folder(entry)}, {"mod", entry.mod}}});
    }
    if (entry.type == "material") {
        return recipe("source_material", {{{"game", game_folder(entry)}, {"texture_keys", options_.texture_keys}}});
    }
    Settings given;
    for (const project::Setting& setting : options_.vtf_options) given.values[setting.key] = setting.value;
    for (const auto& [key, value] : entry.vtf_options.values) given.values[key] = value;
    for (const project::Setting& setting : scan_options_.overrides) {
        const Option* option = find_option(mca_options(), setting.key);
        if (option) given.values[setting.key] = project::accept_setting(*option, setting);
    }
    if (!options_.maretf.empty()) given.values["command"] = options_.maretf;
    return recipe(texture_compiler_.type, given);
}

void ProjectLayout::before_build(engine::Workspace& workspace, const engine::Catalog&,
                                 const engine::Selection& selection) const {
    disown_changed_products(workspace, [&](std::string_view name, const std::string& product) {
        const Entry* entry = find_entry(name);
        return entry &&
               (entry->type == "model" || entry->problem || product == join_path(entry->mod, entry->game_file));
    });
    for (const Entry& entry : entries_) {
        if (selection.includes(entry.name, entry.source)) adopt_products(workspace, entry, options_.adopt_existing);
    }
    workspace.journal().settle();
    derived_.clear();
    for (const std::string& name : products_in(workspace.state()))
        derived_.insert(fold_case(join_path(config_.output, name)));
}

void ProjectLayout::after_build(engine::Workspace& workspace, const engine::Catalog&, engine::Report& report) const {
    if (options_.sync_times) try_to(report, [&] { sync_times(workspace, config_.source, config_.output); });
    if (!report.interrupted) announce(report);
    try_to(report, [&] { ignore_products(config_.output, products_in(workspace.state())); });

    const auto is_blocked = [&](const engine::AssetReport& asset) {
        const Entry* entry = asset.status == Status::Failed ? find_entry(asset.name) : nullptr;
        return entry && !foreign_products(workspace, *entry).empty();
    };
    if (!options_.adopt_existing && std::ranges::any_of(report.assets, is_blocked)) {
        report.diagnostics.push_back({Severity::Warning,
                                      {std::string(project::project_file_name)},
                                      "some game files were made by other tools; `adopt_existing = true` lets Smelt "
                                      "replace those that it can derive"});
    }
}

void ProjectLayout::announce(engine::Report& report) const {
    std::vector<Conversion> conversions;
    for (const engine::AssetReport& asset : report.assets) {
        const Entry* entry = find_entry(asset.name);
        if (!entry || (asset.status != Status::Built && asset.status != Status::Cached)) continue;
        const std::string file = asset.products.empty()
                                     ? entry->game_file
                                     : std::string(trim(asset.products.front().substr(entry->mod.size()), "/"));
        conversions.push_back({entry->type, entry->mod, file, join_path(game_folder(*entry), file)});
    }
    if (auto warning = run_after_convert(options_, conversions)) report.diagnostics.push_back(std::move(*warning));
}

} // namespace smelt::source
