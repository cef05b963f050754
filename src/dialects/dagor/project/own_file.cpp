#include "dialects/dagor/project/own_file.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "blk/edit.hpp"
#include "blk/write.hpp"
#include "dialects/dagor/project/settings.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::dagor {
namespace {

std::string own_file_of(const Description& asset) {
    return asset.rule ? join_path(asset.folder->path, fmt::format("{}.{}.blk", asset.name, asset.class_name))
                      : asset.file;
}

/// Smelt keeps a choice in lower case, and Dagor compares some of them exactly.
std::string as_dagor_spells(const std::string& key, const std::string& word) {
    static const std::vector<std::string> mixed{"filterBox",   "filterKaiser", "filterCubic",    "filterTriangle",
                                                "filterPoint", "filterStripe", "mipmapGenerate", "mipmapUseExisting",
                                                "mipmapNone",  "mirrorOnce",   "DXT1a",          "tex2D"};
    if (const auto found = std::ranges::find(mixed, word, fold_case); found != mixed.end()) return *found;
    std::string spelled = word;
    if (key == "fmt") std::ranges::transform(word, spelled.begin(), [](unsigned char c) { return std::toupper(c); });
    return spelled;
}

/// The block for one platform's settings. A profile's new block hides its target's, so it starts as a copy.
std::string open_scope(blk::Editor& editor, const Platform& platform) {
    const blk::Block whole = editor.resolved();
    const blk::Block* in_force = platform_block(whole, platform);
    if (in_force && (platform.profile.empty() || in_force->name != platform.target)) return in_force->name;
    std::string name = platform.names().front();
    if (in_force) editor.set("", name, std::vector<blk::Block>{{name, in_force->parameters, in_force->blocks}});
    return name;
}

/// Smelt's words for a key that isn't there, which Dagor would take literally.
bool means_absent(const Option& option, const Value& value) {
    return value == option.fallback && (value == Value("") || value == Value(std::int64_t{-1}));
}

/// People are shown each level's file, but a BLK that left it unsaid should stay so.
void leave_usual_files_unsaid(const Description& asset, const blk::Block& before, std::vector<blk::Block>& levels) {
    const auto says_file = [](const blk::Block& one) { return one.name == "lod" && one.find("fname"); };
    if (std::ranges::any_of(before.blocks, says_file)) return;
    for (std::size_t i = 0; i < levels.size(); ++i) {
        std::erase_if(levels[i].parameters, [&](const blk::Parameter& one) {
            return one.name == "fname" && one.text() == usual_level_file(asset, i);
        });
    }
}

} // namespace

project::ForeignSettings describe_settings(const Description& asset, const Translator& translator,
                                           std::size_t platform) {
    project::ForeignSettings described{asset.rule ? "rule at " + to_string(asset.rule->place) : asset.file};
    if (!translator.built_in_for(asset)) return described;
    described.file = own_file_of(asset);
    const auto add = [&](const auto& items) {
        for (const auto& item : items)
            described.origins.emplace(
                item.name,
                project::ForeignSettings::Origin{to_string(item.place), !asset.rule && item.place.file == asset.file});
    };
    for (const blk::Block* block :
         {platform_block(*asset.parameters, translator.platforms[platform]), asset.parameters.get()}) {
        if (block) add(block->parameters), add(block->blocks);
    }
    if (const blk::Parameter* limit = translator.size_limit_for(asset))
        described.origins.emplace("maxTexSz", project::ForeignSettings::Origin{to_string(limit->place)});
    return described;
}

project::EditedSettings edit_settings(const Description& asset, const std::string& source, const Translator& translator,
                                      BlkFiles files, const project::SettingChanges& changes) {
    const std::string path = own_file_of(asset);
    blk::Editor editor(asset.rule ? blk::write_contents(asset.resolved()) : read_text(path), path, files.host());
    const std::string scope = changes.only_for ? open_scope(editor, translator.platforms[*changes.only_for]) : "";
    for (const auto& [key, value] : changes.values) {
        const Option* option = find_option(translator.built_in_for(asset)->options, key);
        if (!option || option->help.empty()) throw Error(fmt::format("'{}' is no setting", key));
        Settings accepted{{{key, option->accept(value.value_or(option->fallback))}}};
        change_file_names(accepted, [&](const std::string& name) {
            return path_between(asset.folder->path, join_path(folder_of(source), name));
        });
        if (!value || means_absent(*option, accepted.at(key))) {
            editor.remove(scope, key);
            const bool is_inherited = editor.resolved().find(key) || editor.resolved(scope).find(key);
            if (!value || !is_inherited) continue;
        }
        if (!option->keys.empty()) {
            const blk::Block before = editor.resolved(editor.resolved(scope).find_block(key) ? scope : "");
            std::vector<blk::Block> blocks = to_blocks(*option, accepted.tables(key), before);
            leave_usual_files_unsaid(asset, before, blocks);
            editor.set(scope, key, blocks);
        } else {
            editor.set(scope, to_parameter(key, option->choices.empty() ? accepted.at(key)
                                                                        : as_dagor_spells(key, accepted.text(key))));
        }
    }

    Description edited = asset;
    if (!changes.values.empty())
        edited = {asset.name, asset.class_name, asset.folder,
                  path,       nullptr,          std::make_shared<const blk::Block>(editor.resolved())};
    const engine::Asset made = translator.translate(edited, files);
    if (made.problem) throw Error(made.problem->place, made.problem->message);
    project::EditedSettings result{editor.text(), *made.recipes};
    for (std::size_t platform = 0; platform < translator.platforms.size(); ++platform)
        result.settings.push_back(describe_settings(edited, translator, platform));
    return result;
}

} // namespace smelt::dagor
