#include "agent/routes/crytif.hpp"

#include "base/text.hpp"
#include "dialects/cryengine/project/layout.hpp"
#include "dialects/cryengine/project/own_settings.hpp"
#include "dialects/cryengine/textures/compiler.hpp"

#include <fmt/core.h>

namespace smelt::agent {
namespace {

using namespace cryengine;

const ProjectLayout& layout_of(const KeptProject& project) {
    return dynamic_cast<const ProjectLayout&>(*project.dialect());
}

Json explain(const KeptProject& project, std::size_t platform, const Properties& own, const std::string& preset) {
    const Properties stronger = preset_settings(layout_of(project).ini, layout_of(project).platforms[platform], preset);
    Json settings = Json::object();
    for (const TextureKey& key : texture_keys()) {
        const std::string name(key.name);
        const bool is_own = own.contains(name), is_preset = stronger.contains(name);
        const std::string from_preset = fmt::format("preset '{}'{}", preset, is_own ? ", which beats the image" : "");
        settings[name] = {{"value", setting(is_preset ? stronger : own, name)},
                          {"from", is_preset ? from_preset
                                   : is_own  ? "the image"
                                             : "default"},
                          {"own", is_own}};
    }
    settings.erase("preset");
    return settings;
}

std::string spell(const Json& value) {
    if (value.is_boolean()) return value ? "1" : "0";
    if (!value.is_string() && !value.is_number()) throw Error("an image's settings are texts and numbers");
    return value.is_string() ? value.get<std::string>() : value.dump();
}

} // namespace

bool is_crytif(const engine::Asset& asset) {
    return asset.recipes->front().compiler->type == "cry_texture";
}

Json describe_crytif_type(const KeptProject& project) {
    Json options = Json::array();
    for (const TextureKey& key : texture_keys()) {
        if (key.name != "preset")
            options.push_back({{"name", key.name}, {"type", "text"}, {"default", key.fallback}, {"help", key.help}});
    }
    return {{"type", "texture"},
            {"summary", "Compiles an image as rc.ini says"},
            {"options", options},
            {"presets", layout_of(project).ini.preset_names()}};
}

Json describe_crytif(const KeptProject& project, engine::Target target, const engine::Record& record) try {
    const OwnSettings own(project.asset(target.asset).source);
    const Properties settings = own.read();
    const auto named =
        settings.contains("preset") ? layout_of(project).ini.find_preset(settings.at("preset")) : std::nullopt;
    const std::string preset = named.value_or(facts_in(record.notes).value_or(TextureFacts()).preset);
    return {{"preset", preset},
            {"made_by", named ? "the image" : "its name and its size"},
            {"asset_file", own.file},
            {"settings", explain(project, target.platform, settings, preset)}};
} catch (const Error&) {
    return {
        {"settings", explain(project, target.platform, {}, "")}}; // Its diagnostics say what is wrong with the image.
}

Json describe_crytif_preview(const KeptProject& project, std::size_t platform, const std::string& settings,
                             std::span<const std::string> notes) {
    const TextureFacts facts = facts_in(notes).value();
    return {{"size", facts.memory + facts.attached_memory},
            {"texture", {{"container", "dds"}}},
            {"settings", explain(project, platform, parse_file_settings(settings), facts.preset)}};
}

Properties apply_to_crytif(const KeptProject& project, Properties settings, const Json& request) {
    const Json changes = request.value("settings", Json::object()), preset = request.value("preset", Json());
    if (!changes.empty() && !request.value("only_for", Json()).is_null())
        throw Error("an image's settings go for every platform", "`reduce` takes a list, such as pc:0,es3:1");
    if (request.contains("preset")) settings.erase("preset");
    if (!preset.is_null() && !spell(preset).empty()) {
        const auto known = layout_of(project).ini.find_preset(spell(preset));
        if (!known) throw unknown_name("preset", spell(preset), layout_of(project).ini.preset_names());
        settings["preset"] = *known;
    }
    for (const auto& item : changes.items()) {
        const std::string key = fold_case(item.key());
        if (!find_texture_key(key)) throw Error(fmt::format("'{}' is no setting", item.key()));
        settings.erase(key);
        if (!item.value().is_null()) settings[key] = spell(item.value());
    }
    return settings;
}

} // namespace smelt::agent
