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
    return described;
}

project::EditedSettings edit_settings(const Description& asset, const std::string& source, const Translator& translator,
                                      BlkFiles files, const project::SettingChanges& changes) {
    const std::string path = own_file_of(asset);
    blk::Editor editor(asset.rule ? blk::write_contents(asset.resolved()) : read_text(path), path, files.host());
    const std::string scope = changes.only_for ? translator.platforms[*changes.only_for].names().front() : "";
    for (const auto& [key, value] : changes.values) {
        const Option* option = find_option(translator.built_in_for(asset)->options, key);
        if (!option || option->help.empty()) throw Error(fmt::format("'{}' is no setting", key));
        Settings accepted{{{key, option->accept(value.value_or(option->fallback))}}};
        change_file_names(accepted, [&](const std::string& name) {
            return path_between(asset.folder->path, join_path(folder_of(source), name));
        });
        if (!value || (*value == option->fallback && *value == Value(""))) {
            editor.remove(scope, key);
        } else if (!option->keys.empty()) {
            editor.set(scope, key, to_blocks(*option, accepted.tables(key), editor.resolved()));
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
