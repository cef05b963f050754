#include "dialects/dagor/project/translator.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "base/text.hpp"
#include "blk/write.hpp"
#include "dialects/dagor/project/settings.hpp"
#include "dialects/dagor/project/types.hpp"
#include "dialects/dagor/textures/options.hpp"
#include "os/folders.hpp"
#include "script/script.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::dagor {
namespace {

using Tables = std::vector<Settings>;

std::string typed_name(const Description& asset) {
    return asset.name + '.' + fold_case(asset.class_name);
}

Place place_of(const Description& asset, const blk::Parameter* parameter = nullptr) {
    return parameter ? parameter->place : asset.rule ? asset.rule->place : Place{asset.file};
}

std::string find_beside(const Description& asset, const std::string& name, const Place& place) {
    const std::string path = normal_path(join_path(asset.folder->path, normal_path(name)));
    if (auto found = os::find_file("", path)) return std::move(*found);
    throw Error(place, fmt::format("there is no file '{}', for the {} '{}'", path, asset.class_name, asset.name));
}

/// Nothing if its BLK is all that there is.
std::optional<std::string> source_of(const Description& asset) {
    if (const blk::Parameter* name = asset.parameters->find("name"))
        return find_beside(asset, name->text(), name->place);
    return asset.rule && !asset.rule->reads_source ? std::optional(asset.file) : std::nullopt;
}

/// Returns the finest level's file.
std::string name_levels(const Description& asset, Settings& settings) {
    auto& levels = std::get<Tables>(settings.values.at("lod"));
    if (levels.empty()) {
        if (asset.is("dynmodel"))
            throw Error(place_of(asset), fmt::format("the dynModel '{}' has no lod{{}}", asset.name));
        levels.push_back({{{"range", 0.0}, {"fname", asset.resolved().text("name")}}});
    }
    for (std::size_t i = 0; i < levels.size(); ++i) {
        if (levels[i].text("fname").empty()) levels[i].values["fname"] = usual_level_file(asset, i);
    }
    return find_beside(asset, levels.front().text("fname"),
                       place_of(asset, asset.parameters->block("lod").find("fname")));
}

} // namespace

std::string usual_level_file(const Description& asset, std::size_t level) {
    return fmt::format("{}.lod{:02}.dag", asset.name, level);
}

void change_file_names(Settings& settings, const std::function<std::string(const std::string&)>& change) {
    for (auto& [key, value] : settings.values) {
        if (auto* tables = std::get_if<Tables>(&value)) {
            for (Settings& table : *tables) change_file_names(table, change);
        } else if ((key == "fname" || key == "skel_file") && !settings.text(key).empty()) {
            value = change(settings.text(key));
        }
    }
}

Translator::Translator(const Application& application, engine::Compilers compilers, std::vector<Platform> targets,
                       const script::Script* script)
    : platforms(std::move(targets)), application_(application), compilers_(compilers), script_(script) {}

const engine::Compiler* Translator::built_in_for(const Description& asset) const {
    if (asset.is("tex")) return &compiler_for(compilers_, "dagor_tex");
    if (asset.is_model()) return &compiler_for(compilers_, "dagor_model");
    return asset.is("skeleton") ? &compiler_for(compilers_, "dagor_skeleton") : nullptr;
}

bool Translator::is_exported(const Description& asset, std::size_t platform) const {
    if (!asset.folder->is_exported || !application_.exports(asset.class_name)) return false;
    for (const std::string& name : platforms[platform].names()) {
        if (const blk::Parameter* stated = asset.parameters->find("export_" + name)) return stated->flag();
    }
    return true;
}

const blk::Parameter* Translator::size_limit_for(const Description& asset) const {
    return asset.is("tex") ? application_.building.block("tex").find("defMaxTexSz") : nullptr;
}

engine::Asset Translator::translate(const Description& asset, BlkFiles& files) const {
    engine::Asset made{
        .name = asset.name, .source = asset.file, .product_name = typed_name(asset), .problem = asset.problem};
    const engine::Compiler* built_in = built_in_for(asset);
    try {
        if (!made.problem) built_in ? use_built_in(asset, *built_in, made, files) : use_other(asset, made, files);
    } catch (const Error& error) {
        made.problem = std::make_shared<const Diagnostic>(error.at(place_of(asset)).diagnostic());
    }
    if (!made.recipes) {
        const engine::Compiler& compiler = built_in ? *built_in : shown_as(blk_type, asset.class_name);
        made.recipes = std::make_shared<const std::vector<engine::Recipe>>(
            platforms.size(), engine::Recipe(compiler, complete_settings(compiler.options)));
    }
    return made;
}

engine::Asset Translator::blk_of(const Description& asset) const {
    const engine::Recipe recipe(compiler_for(compilers_, blk_type), {});
    return {.name = typed_name(asset) + ".blk",
            .source = asset.file,
            .recipes = std::make_shared<const std::vector<engine::Recipe>>(platforms.size(), recipe),
            .product_name = typed_name(asset),
            .arguments = blk::write_contents(asset.resolved()),
            .problem = asset.problem};
}

void Translator::use_built_in(const Description& asset, const engine::Compiler& compiler, engine::Asset& made,
                              BlkFiles& files) const {
    const std::pair sharing_key(asset.parameters, asset.folder->is_exported);
    const bool is_model = asset.is_model(), may_share = asset.is("tex") && asset.rule;
    if (!is_model) {
        auto source = source_of(asset);
        if (!source)
            throw Error(fmt::format("the {} '{}' has no source", asset.class_name, asset.name),
                        "give its file as name:t");
        made.source = std::move(*source);
    }
    if (const std::lock_guard lock(mutex_); may_share && shared_.contains(sharing_key)) {
        made.recipes = shared_.at(sharing_key);
        return;
    }

    warn_of_miscased(*asset.parameters, compiler.options, files);
    std::vector<Settings> all = settings_for(asset, compiler);
    for (std::size_t platform = 0; platform < all.size(); ++platform) {
        Settings& settings = all[platform];
        if (asset.is("tex")) adjust_texture(asset, platforms[platform], settings);
        if (is_model) {
            settings.values["dynamic"] = asset.is("dynmodel");
            const std::string finest = name_levels(asset, settings);
            if (platform == 0) made.source = finest;
            settings.values["starts_with_source"] = finest == made.source;
        }
        // Compilers look beside the source.
        const std::string folder(folder_of(made.source));
        change_file_names(settings, [&](const std::string& name) {
            return path_between(folder, join_path(asset.folder->path, normal_path(name)));
        });
    }
    made.recipes = recipes_for(asset, compiler, std::move(all));
    if (const std::lock_guard lock(mutex_); may_share) shared_.emplace(sharing_key, made.recipes);
}

void Translator::use_other(const Description& asset, engine::Asset& made, BlkFiles& files) const {
    bool ships = false;
    for (std::size_t platform = 0; platform < platforms.size(); ++platform) ships |= is_exported(asset, platform);
    const auto is_its_plugin = [&](const engine::Compiler& one) {
        return one.definition && asset.is(fold_case(one.type));
    };
    const auto plugin = std::ranges::find_if(compilers_, is_its_plugin);

    if (auto scripted = script_ && ships ? script_->make_asset(typed_name(asset)) : std::nullopt) {
        made = std::move(*scripted);
    } else if (plugin == compilers_.end()) {
        if (const blk::Parameter* name = asset.parameters->find("name"); name && !ships)
            made.source = *source_of(asset);
        made.arguments = blk::write_contents(asset.resolved());
        made.recipes = recipes_for(asset, shown_as(blk_type, asset.class_name));
        if (ships)
            files.warn(
                {application_.file},
                fmt::format(
                    "the class {} has no compiler, so its assets ship as BLK; a plugin or smelt.lua can give it one",
                    asset.class_name));
    } else if (auto source = source_of(asset)) {
        made.source = std::move(*source);
        made.recipes = recipes_for(asset, *plugin, settings_for(asset, *plugin));
    } else {
        made.arguments = as_text(serialize(Handover{plugin->type, blk::write_contents(asset.resolved())}));
        made.recipes = recipes_for(asset, shown_as(handover_type, asset.class_name), settings_for(asset, *plugin));
    }
}

std::vector<Settings> Translator::settings_for(const Description& asset, const engine::Compiler& compiler) const {
    Settings shared = complete_settings(compiler.options);
    const auto lay_over = [&](Settings& below, const Settings& above) {
        for (const auto& [key, value] : above.values) {
            const bool is_hidden = compiler.internal && find_option(compiler.options, key)->help.empty();
            if (!is_hidden) below.values[key] = value;
        }
    };
    if (const blk::Parameter* limit = size_limit_for(asset))
        lay_over(shared, settings_in({.parameters = {{"maxTexSz", limit->type, limit->value, limit->place}}},
                                     compiler.options));
    lay_over(shared, settings_in(*asset.parameters, compiler.options));

    std::vector<Settings> all(platforms.size(), shared);
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (const blk::Block* own = platform_block(*asset.parameters, platforms[i]))
            lay_over(all[i], settings_in(*own, compiler.options));
    }
    return all;
}

void Translator::adjust_texture(const Description& asset, const Platform& platform, Settings& settings) const {
    if (settings.flag("rtMipGen") && !application_.exporting.flag("rtMipGenAllowed", true)) {
        throw Error(place_of(asset, asset.parameters->find("rtMipGen")),
                    fmt::format("'{}' has rtMipGen, and {} has rtMipGenAllowed:b=no", asset.name, application_.file));
    }
    if (platform.target != "PC") settings.values["rtMipGen"] = false;
    try {
        swizzle_letters(settings.text("swizzleARGB"));
    } catch (const Error& error) {
        const blk::Block* own = platform_block(*asset.parameters, platform);
        const blk::Parameter* swizzle = own ? own->find("swizzleARGB") : nullptr;
        throw error.at(place_of(asset, swizzle ? swizzle : asset.parameters->find("swizzleARGB")));
    }
}

engine::Recipes Translator::recipes_for(const Description& asset, const engine::Compiler& compiler,
                                        std::vector<Settings> settings) const {
    settings.resize(platforms.size());
    std::vector<engine::Recipe> recipes;
    recipes.reserve(platforms.size());
    for (std::size_t platform = 0; platform < platforms.size(); ++platform) {
        if (is_exported(asset, platform)) {
            recipes.emplace_back(compiler, std::move(settings[platform]));
        } else {
            recipes.emplace_back(
                shown_as(unshipped_type, compiler.shown_as.empty() ? compiler.type : compiler.shown_as), Settings());
        }
    }
    return std::make_shared<const std::vector<engine::Recipe>>(std::move(recipes));
}

const engine::Compiler& Translator::shown_as(const char* type, const std::string& name) const {
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = renamed_.try_emplace({type, name}, compiler_for(compilers_, type));
    if (is_new) entry->second.shown_as = name.empty() ? "unknown" : name;
    return entry->second;
}

} // namespace smelt::dagor
