// The part of ProjectLayout that explains and edits .mca files.

#include "dialects/source/project/layout.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/source/project/mca.hpp"
#include "dialects/source/project/mods.hpp"
#include "dialects/source/textures/compilers.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "project/file_names.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace smelt::source {
namespace {

using Json = nlohmann::ordered_json;

/// What an .mca file must say to make the same asset.
Json fields_of(const Entry& entry) {
    const std::string_view own = within_mod(entry.name);
    const std::string stem(without_extension(entry.game_file.empty() ? own : entry.game_file));
    Json fields{{"type", entry.type},
                {"displayName", stem.substr(stem.find('/') + 1)},
                {"contentFiles", Json::array()},
                {"gameFiles", Json::array()}};
    if (entry.type != "material" && !project::ends_with_any_case(own, mca_extension)) {
        fields["contentFiles"].push_back(own);
    }
    if (!entry.game_file.empty()) fields["gameFiles"].push_back(entry.game_file);
    return fields;
}

} // namespace

/// A new one goes beside the content, under a name that no other has.
std::string ProjectLayout::mca_path(const Entry& entry) const {
    if (!entry.mca.empty()) return entry.mca;
    std::string stem = join_path(config_.source, without_extension(entry.name));
    if (os::stamp_of(stem + std::string(mca_extension))) stem += extension_of(entry.name);
    return stem.append(mca_extension);
}

project::ForeignSettings ProjectLayout::origins_of(const Entry& entry) const {
    const char* usual = entry.type == "texture" ? "its place in materialsrc/"
                        : entry.type == "model" ? "its .qc"
                                                : "nothing: the game loads it as it is";
    project::ForeignSettings settings{entry.mca.empty() ? usual : entry.mca};
    if (entry.type != "texture") {
        settings.file = entry.mca;
        return settings;
    }
    settings.file = mca_path(entry);
    for (const project::Setting& setting : options_.vtf_options) {
        settings.origins[setting.key] = {"project, " + to_string(setting.place)};
    }
    for (const auto& own : entry.vtf_options.values) settings.origins[own.first] = {settings.file, true};
    for (const project::Setting& setting : scan_options_.overrides) settings.origins[setting.key].from = setting.origin;
    return settings;
}

project::ForeignSettings ProjectLayout::settings_of(const engine::Catalog&, engine::Target target) const {
    return origins_of(entries_.at(target.asset));
}

project::EditedSettings ProjectLayout::edit(const engine::Catalog&, std::size_t asset,
                                            const project::SettingChanges& changes) const {
    Entry entry = entries_.at(asset);
    if (entry.type != "texture") throw Error("only textures have settings");
    const McaFile file = mca_for(entry.name);
    std::string text = with_options(file.text, file.path, changes);
    entry.vtf_options = read_mca(text, file.path).vtf_options;
    // Looking at a texture, or taking out a key that isn't there, makes no file.
    if (!file.exists && text == file.text) text.clear();
    return {std::move(text), {recipe_for(entry)}, {origins_of(entry)}};
}

Entry ProjectLayout::entry_to_be(const std::string& name) const {
    const bool is_mca = project::ends_with_any_case(name, mca_extension);
    if (!is_mca && !is_image(name)) throw Error(fmt::format("'{}' is neither an image nor an .mca file", name));
    const std::string path = join_path(config_.source, name);
    if (!stays_inside(name) || name != normal_path(name) ||
        std::ranges::any_of(split(name, '/'), project::is_passed_over) ||
        !is_within(os::real_path(path), os::real_path(config_.source))) {
        throw Error(fmt::format("'{}' is no path inside {}/", name, config_.source));
    }
    return {.name = name, .type = "texture", .game_file = usual_game_file(name, ".vtf"), .mca = is_mca ? path : ""};
}

ProjectLayout::McaFile ProjectLayout::mca_for(const std::string& name) const {
    const Entry* listed = find_entry(name);
    const Entry entry = listed ? *listed : entry_to_be(name);
    const std::string path = mca_path(entry);
    if (const auto file = os::InputFile::if_present(path)) return {path, true, std::string(as_text(file->read_all()))};
    return {path, false, new_mca(entry.name, fields_of(entry))};
}

} // namespace smelt::source
