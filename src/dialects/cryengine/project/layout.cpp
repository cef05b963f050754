#include "dialects/cryengine/project/layout.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/project/descriptor.hpp"
#include "dialects/cryengine/project/recipes.hpp"
#include "dialects/cryengine/project/types.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "project/file_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace smelt::cryengine {
namespace {

Ini read_ini() {
    const auto file = os::find_file("", ini_file_name);
    return file ? Ini(as_text(os::read_file(*file)), *file) : Ini::built_in();
}

const Platform& platform_for(const Ini& ini, const project::Config& config, const std::string& name) {
    for (const std::string& like : std::views::reverse(config.platforms.at(name).lineage)) {
        if (const Platform* platform = ini.find_platform(like)) return *platform;
    }
    throw Error(fmt::format("CRYENGINE has no platform '{}'", name), "give it a [_platform] section in rc.ini");
}

} // namespace

ProjectLayout::ProjectLayout(const project::Config& config, const project::ScanOptions& options)
    : ini(read_ini()), config_(config), excluded_(options.excluded_folders), platform_names_(options.platforms) {
    excluded_.push_back(config.output);
    std::ranges::transform(excluded_, excluded_.begin(), os::real_path);
    for (const std::string& name : options.platforms) platforms.push_back(platform_for(ini, config, name));
}

std::string ProjectLayout::animation_config_folder() const {
    const Properties globals = ini.globals(platforms.front());
    const std::string folder =
        normal_path(globals.contains("animconfigfolder") ? globals.at("animconfigfolder") : "Animations");
    return join_path(config_.source, os::find_folder(config_.source, folder).value_or(folder));
}

engine::Recipes ProjectLayout::recipes_for(const std::string& type, const std::string& folder) const {
    const bool is_clip = type == "cry_animation";
    const std::lock_guard lock(mutex_);
    engine::Recipes& known = recipes_[is_clip ? type + folder : type];
    if (known) return known;
    const engine::Compiler& compiler = compiler_for(config_.compilers, type);
    std::vector<engine::Recipe> recipes;
    recipes.reserve(platforms.size());
    for (const Platform& platform : platforms) {
        const Settings given =
            settings_for(type, platform, folder, config_.source, is_clip ? animation_config_folder() : "");
        recipes.emplace_back(compiler, complete_settings(compiler.options, given));
    }
    return known = std::make_shared<const std::vector<engine::Recipe>>(std::move(recipes));
}

project::Inventory ProjectLayout::scan() {
    project::Inventory found{.catalog = {platform_names_}};
    if (os::is_folder(config_.source)) {
        scan_folder("", os::Trail(config_.source), found);
    } else {
        found.diagnostics.push_back({Severity::Warning, {config_.source}, "there is no such folder; sources go there"});
    }
    serve(found.catalog);
    return found;
}

bool ProjectLayout::holds_settings(std::string_view path) const {
    return project::ends_with_any_case(path, descriptor_extension);
}

project::ForeignSettings ProjectLayout::settings_of(const engine::Catalog& catalog, engine::Target target) const {
    return {catalog.assets[target.asset].requested ? "a request" : "its .cryasset"};
}

void ProjectLayout::scan_folder(const std::string& folder, const os::Trail& trail, project::Inventory& found) const {
    if (std::ranges::count(excluded_, trail.real_path()) > 0) return;
    const std::string path = join_path(config_.source, folder);
    std::vector<os::FolderEntry> entries;
    try {
        entries = os::list_folder(path);
    } catch (const Error& error) {
        found.diagnostics.push_back(error.at({path}).diagnostic());
        found.catalog.unreadable_folders.push_back(path);
    }
    for (const os::FolderEntry& entry : entries) {
        if (project::is_passed_over(entry.name)) continue;
        if (entry.is_folder) {
            if (const auto further = trail.into(entry)) scan_folder(join_path(folder, entry.name), *further, found);
        } else if (project::ends_with_any_case(entry.name, descriptor_extension)) {
            found.catalog.assets.push_back(asset_for(join_path(folder, entry.name)));
        }
    }
}

engine::Asset ProjectLayout::asset_for(const std::string& descriptor_name) const {
    const std::string name(without_extension(descriptor_name)), path = join_path(config_.source, descriptor_name);
    const std::string folder(folder_of(path)), stem(without_extension(without_extension(path)));
    engine::Asset asset{name, path, recipes_for("cry_data", folder)};
    try {
        const Descriptor descriptor = read_descriptor(os::read_file(path), path);
        const std::string type = copying_type_for(descriptor.type);
        if (type == "cry_dds") {
            if (auto texture = texture_for(name, descriptor.source)) return std::move(*texture);
        }
        if (const auto clip = type == "cry_caf" ? os::find_file("", stem + ".i_caf") : std::nullopt) {
            return {name, *clip, recipes_for("cry_animation", folder)};
        }
        asset.recipes = recipes_for(type, folder);
    } catch (const Error& error) {
        asset.problem = std::make_shared<const Diagnostic>(error.at({path}).diagnostic());
    }
    return asset;
}

std::optional<engine::Asset> ProjectLayout::texture_for(const std::string& name,
                                                        const std::string& given_source) const {
    const std::string stem(without_extension(join_path(config_.source, name)));
    std::vector<std::string> candidates{stem + ".tif", stem + ".tiff", stem + ".hdr"};
    if (stays_inside(given_source) && fold_case(extension_of(given_source)) != ".dds")
        candidates.push_back(join_path(folder_of(stem), given_source));
    for (const std::string& candidate : candidates) {
        if (const auto image = os::find_file("", candidate)) {
            return engine::Asset{name, *image, recipes_for("cry_texture", ""),
                                 std::string(without_extension(name)).append(extension_of(*image))};
        }
    }
    return std::nullopt;
}

void ProjectLayout::serve(engine::Catalog& catalog) const {
    catalog.answerers.emplace(preset_topic,
                              [this](const engine::Asset&, std::size_t platform, std::string_view subject) {
                                  return answer_preset(ini, platforms[platform], {}, subject);
                              });
    catalog.make_asset = [this](const std::string& name) {
        return stays_inside(name) && project::ends_with_any_case(name, ".dds") ? texture_for(name, "") : std::nullopt;
    };
}

} // namespace smelt::cryengine
