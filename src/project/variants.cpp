#include "project/variants.hpp"

#include "base/paths.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::project {
namespace {

constexpr char variant_mark = '#';

/// The settings that say what a texture is for. A variant keeps all others, such as its size limit.
constexpr std::array purpose_keys{"format",         "colorspace",     "renormalize", "check_normals",
                                  "alpha_weighted", "alpha_coverage", "pad_color"};

/// Whether settings serve a use, whichever preset they came from.
bool serves(const Settings& settings, const std::string& preset) {
    const bool is_linear = settings.text("colorspace") == "linear";
    const bool is_normal_map = settings.flag("renormalize");
    if (preset == "normal") return is_linear && is_normal_map;
    if (preset == "data") return is_linear && !is_normal_map;
    return preset == "color" && !is_normal_map && (!is_linear || settings.flag("alpha_weighted"));
}

} // namespace

engine::Recipes Variants::recipes_for(const Choice& choice, const std::string& preset_name) const {
    const engine::Compiler& compiler = *choice.compiler();
    const Instructions* giver = choice.preset_giver();
    if (config_.type_behind(&compiler)->type != "texture" || (giver && giver->preset == preset_name)) return nullptr;

    const Instructions use{.compiler = &compiler, .preset = preset_name};
    std::vector<engine::Recipe> recipes;
    bool is_needed = false;
    for (const std::string& platform : options_.platforms) {
        Settings settings = resolve(config_, choice, platform, options_.overrides).settings;
        // A finished DDS or KTX2 texture was built for its use by whoever made it.
        is_needed |= settings.text("colorspace") != "keep" && !serves(settings, preset_name);
        const Settings purpose = resolve(config_, {.asset_file = &use}, platform, options_.overrides).settings;
        for (const char* key : purpose_keys) settings.values[key] = purpose.at(key);
        for (const Setting& setting : config_.presets.at(preset_name).settings) {
            if (purpose.values.contains(setting.key)) settings.values[setting.key] = purpose.at(setting.key);
        }
        recipes.emplace_back(compiler, std::move(settings));
    }
    return is_needed ? std::make_shared<const std::vector<engine::Recipe>>(std::move(recipes)) : nullptr;
}

std::optional<engine::Asset> Variants::for_use(std::size_t asset, const std::string& preset) {
    const Choice choice = inventory_.choice_for(asset);
    if (!choice.compiler()) return std::nullopt;
    const std::lock_guard lock(mutex_);
    auto known = recipes_.find({choice, preset});
    if (known == recipes_.end()) known = recipes_.emplace(std::pair(choice, preset), recipes_for(choice, preset)).first;
    if (!known->second) return std::nullopt;

    const engine::Asset& original = inventory_.catalog.assets[asset];
    const std::string& base = original.base_name();
    return engine::Asset{original.name + variant_mark + preset, original.source, known->second,
                         fmt::format("{}.{}{}", without_extension(base), preset, extension_of(base))};
}

std::optional<engine::Asset> Variants::named(const std::string& name) {
    const auto mark = name.rfind(variant_mark);
    if (mark == name.npos || !config_.presets.contains(name.substr(mark + 1))) return std::nullopt;
    const auto original = index_.find_exactly(std::string_view(name).substr(0, mark));
    return original ? for_use(*original, name.substr(mark + 1)) : std::nullopt;
}

} // namespace smelt::project
