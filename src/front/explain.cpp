#include "front/explain.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace smelt::front {
namespace {

std::string describe_origin(const std::string& origin, const Place& place) {
    return place.file.empty() ? origin : fmt::format("{}, {}", origin, to_string(place));
}

std::string describe_maker(const Project& project, const engine::Asset& asset, const project::Choice& choice) {
    if (type_of(asset) == "script") return "rule at " + to_string(project.script->rule_for(asset.name));
    if (!choice.compiler()) return asset.problem ? "nothing" : "a material's slot";
    std::vector<std::string> parts;
    if (choice.rule) parts.push_back("rule at " + to_string(choice.rule->place));
    const bool names_nothing =
        !(choice.rule && choice.rule->compiler) && !(choice.asset_file && choice.asset_file->compiler);
    if (choice.built_in && (choice.preset_giver() == choice.built_in || names_nothing))
        parts.emplace_back("built-in rule");
    if (choice.asset_file) parts.push_back(choice.asset_file->place.file);
    return join(parts, ", ");
}

Json list_given_settings(const engine::Recipe& recipe) {
    Json settings = Json::object();
    for (const auto& [key, value] : recipe.settings.values) {
        settings[key] = {{"value", to_json(value)}, {"from", recipe.compiler->type == "script" ? "script" : "variant"}};
    }
    return settings;
}

} // namespace

Json describe_type(const engine::Compiler& compiler, const project::Config& config) {
    Json json{{"type", compiler.shown_as.empty() ? compiler.type : compiler.shown_as},
              {"summary", compiler.summary},
              {"options", Json::array()},
              {"presets", Json::array()}};
    for (const Option& option : compiler.options) {
        if (compiler.internal && option.help.empty()) continue;
        Json row{{"name", option.name},
                 {"type", option.type_name()},
                 {"default", to_json(option.fallback)},
                 {"help", option.help}};
        if (!option.choices.empty()) row["values"] = option.choices;
        if (std::isfinite(option.minimum)) row["minimum"] = option.minimum;
        if (std::isfinite(option.maximum)) row["maximum"] = option.maximum;
        json["options"].push_back(std::move(row));
    }
    for (const auto& [name, preset] : config.presets) {
        if (preset.compiler == &compiler) json["presets"].push_back(name);
    }
    return json;
}

Json explain_settings(const Project& project, const project::Choice& choice, const std::string& platform) {
    Json settings = Json::object();
    const auto resolved = project::resolve(project.config, choice, platform, project.scan_options.overrides);
    for (const Option& option : choice.compiler()->options) {
        const auto winner = resolved.winners.find(option.name);
        const project::Setting setting =
            winner == resolved.winners.end() ? project::Setting{.origin = "default"} : *winner->second;
        settings[option.name] = {{"value", to_json(resolved.settings.at(option.name))},
                                 {"from", describe_origin(setting.origin, setting.place)}};
    }
    return settings;
}

Json explain_foreign_settings(const Project& project, const engine::Recipe& recipe,
                              const project::ForeignSettings& foreign) {
    Json settings = Json::object();
    if (std::ranges::count(project.dialect()->editable_types(), recipe.compiler) == 0) return settings;
    for (const Option& option : recipe.compiler->options) {
        if (option.help.empty()) continue;
        const auto origin = foreign.origins.find(option.name);
        settings[option.name] = {{"value", to_json(recipe.settings.at(option.name))},
                                 {"from", origin == foreign.origins.end() ? "default" : origin->second.from}};
    }
    return settings;
}

std::string refine_state(const Project& project, const engine::Asset& asset, std::string_view state) {
    if (state == "failed" && asset.problem && project.config.dialect == "source") return "invalid";
    const bool is_sound = state == "fresh" || state == "stale";
    return std::string(is_sound && asset.recipes->front().compiler->only_checks ? "not_convertible" : state);
}

Json explain_asset(const Project& project, engine::Target target, const engine::Record& last) {
    const engine::Asset& asset = project.catalog().assets[target.asset];
    const std::string& platform = project.catalog().platforms[target.platform];
    const project::Choice choice = project.inventory.choice_for(target.asset);
    std::vector<std::string> products;
    std::ranges::transform(last.products, std::back_inserter(products), &engine::Product::name);

    Json json{{"name", asset.name},
              {"platform", platform},
              {"type", type_of(asset)},
              {"preset", choice.preset_giver() ? choice.preset_giver()->preset : ""},
              {"source", asset.source},
              {"made_by", nullptr},
              {"state", nullptr},
              {"reason", last.reason},
              {"products", products},
              {"notes", last.notes},
              {"diagnostics", to_json(last.diagnostics)}};
    const engine::Recipe& recipe = (*asset.recipes)[target.platform];
    if (project.dialect()) {
        const project::ForeignSettings foreign = project.dialect()->settings_of(project.catalog(), target);
        json["made_by"] = foreign.made_by;
        json["settings"] = explain_foreign_settings(project, recipe, foreign);
    } else {
        json["made_by"] = describe_maker(project, asset, choice);
        json["settings"] =
            choice.compiler() ? explain_settings(project, choice, platform) : list_given_settings(recipe);
    }
    return json;
}

} // namespace smelt::front
