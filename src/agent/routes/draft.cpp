#include "agent/routes/draft.hpp"

#include "agent/routes/crytif.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/project/own_settings.hpp"
#include "edit/toml_text.hpp"
#include "project/instructions.hpp"

#include <fmt/core.h>

namespace smelt::agent {
namespace {

std::string spell(const Json& value) {
    if (value.is_string()) return edit::toml_string(value.get<std::string>());
    if (!value.is_structured()) return value.dump();
    std::vector<std::string> parts;
    for (const auto& item : value.items()) {
        parts.push_back((value.is_object() ? edit::toml_string(item.key()) + " = " : "") + spell(item.value()));
    }
    return value.is_object() ? '{' + join(parts, ", ") + '}' : '[' + join(parts, ", ") + ']';
}

} // namespace

Draft::Draft(const KeptProject& project, std::size_t position, const Json& request)
    : path(asset_file_of(project, position)), choice(project.inventory.choice_for(position)) {
    const Json settings = request.value("settings", Json::object());
    if (!settings.is_object()) throw Error("'settings' must be an object");
    if (is_crytif(project.asset(position))) {
        edit_crytif(project, project.asset(position), request);
        return;
    }
    if (project.dialect() && path) {
        edit_foreign(project, position, request);
        return;
    }
    if (!path) {
        if (!settings.empty() || request.contains("preset"))
            throw Error("this asset takes its settings from what makes it, not from an asset file");
        recipes = *project.asset(position).recipes;
        return;
    }
    const std::string before = os::stamp_of(*path) ? std::string(as_text(os::read_file(*path))) : "";
    parse_toml(before, *path);
    text = before;
    const auto set = [&](std::vector<std::string> keys, const Json& value) {
        if (edit::set_key(text, keys, value.is_null() ? std::nullopt : std::optional(spell(value)))) return;
        throw Error(Place{*path}, fmt::format("can't set '{}' here", keys.back()), "edit the file by hand");
    };

    if (request.contains("preset")) set({"preset"}, request["preset"] == Json("") ? Json() : request["preset"]);
    const Json only_for = request.value("only_for", Json());
    for (const auto& item : settings.items()) {
        // Above all not `source`, which could name any file on the machine.
        if (project::is_reserved_key(item.key())) throw Error(fmt::format("'{}' is no setting", item.key()));
        if (only_for.is_null()) set({item.key()}, item.value());
        if (!only_for.is_null())
            set({"platform", project.config.platform_name(only_for.get<std::string>()), item.key()}, item.value());
    }
    is_changed = text != before;

    file_ = project::read_asset_file(project.config, parse_toml(text, *path));
    choice.asset_file = &file_;
    if (!choice.compiler()) throw Error(Place{*path}, "this asset needs a `type`");
    for (const std::string& platform : project.catalog().platforms) {
        recipes.emplace_back(*choice.compiler(),
                             resolve(project.config, choice, platform, project.scan_options.overrides).settings);
    }
}

void Draft::edit_foreign(const KeptProject& project, std::size_t position, const Json& request) {
    const Json settings = request.value("settings", Json::object()), preset = request.value("preset", Json());
    if (!preset.is_null() && preset != Json("")) throw Error("this project has no presets");
    project::SettingChanges changes;
    if (const Json only_for = request.value("only_for", Json()); !only_for.is_null())
        changes.only_for = platform_of(project, only_for.get<std::string>());
    for (const auto& item : settings.items()) {
        std::optional<Value>& value = changes.values[item.key()];
        if (!item.value().is_null()) value = parse_toml("value = " + spell(item.value()), "").children.at(0).value();
    }
    project::EditedSettings edited = project.dialect()->edit(project.catalog(), position, changes);
    text = std::move(edited.text);
    recipes = std::move(edited.recipes);
    foreign = std::move(edited.settings);
    is_changed = !changes.values.empty() && (!os::stamp_of(*path) || as_text(os::read_file(*path)) != text);
}

void Draft::edit_crytif(const KeptProject& project, const engine::Asset& asset, const Json& request) {
    const cryengine::OwnSettings own(asset.source);
    const cryengine::Properties before = own.read_for_editing(), after = apply_to_crytif(project, before, request);
    path = own.file;
    is_changed = after != before;
    if (is_changed) text = as_text(own.with(after));
    // None at all would mean those of the file.
    arguments = cryengine::spell_file_settings(after) + ' ';
    recipes = *asset.recipes;
}

} // namespace smelt::agent
