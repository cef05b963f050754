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

bool Variants::is_texture(std::size_t asset) const {
    const engine::Compiler* compiler = inventory_.choice_for(asset).compiler();
    return compiler && config_.type_behind(compiler)->type == "texture";
}

bool Variants::is_needed(std::size_t asset, const std::string& preset, std::size_t platform) const {
    if (!is_texture(asset)) return false;
    const Instructions* giver = inventory_.choice_for(asset).preset_giver();
    const Settings& settings = (*inventory_.catalog.assets[asset].recipes)[platform].settings;
    // A finished DDS or KTX2 texture was built for its use by whoever made it.
    return !(giver && giver->preset == preset) && settings.text("colorspace") != "keep" && !serves(settings, preset);
}

engine::Recipes Variants::recipes_for(const Choice& choice, const std::string& preset) const {
    const Instructions use{.compiler = choice.compiler(), .preset = preset};
    std::vector<engine::Recipe> recipes;
    for (const std::string& platform : options_.platforms) {
        Settings settings = resolve(config_, choice, platform, options_.overrides).settings;
        const Settings purpose = resolve(config_, {.asset_file = &use}, platform, options_.overrides).settings;
        for (const char* key : purpose_keys) settings.values[key] = purpose.at(key);
        for (const Setting& setting : config_.presets.at(preset).settings) {
            if (purpose.values.contains(setting.key)) settings.values[setting.key] = purpose.at(setting.key);
        }
        recipes.emplace_back(*choice.compiler(), std::move(settings));
    }
    return std::make_shared<const std::vector<engine::Recipe>>(std::move(recipes));
}

engine::Asset Variants::make(std::size_t asset, const std::string& preset) {
    const Choice choice = inventory_.choice_for(asset);
    const std::lock_guard lock(mutex_);
    engine::Recipes& recipes = recipes_[{choice, preset}];
    if (!recipes) recipes = recipes_for(choice, preset);

    const engine::Asset& original = inventory_.catalog.assets[asset];
    const std::string& base = original.base_name();
    return {original.name + variant_mark + preset, original.source, recipes,
            fmt::format("{}.{}{}", without_extension(base), preset, extension_of(base))};
}

std::optional<engine::Asset> Variants::named(const std::string& name) {
    const auto mark = name.rfind(variant_mark);
    if (mark == name.npos || !config_.presets.contains(name.substr(mark + 1))) return std::nullopt;
    const auto original = index_.find_exactly(std::string_view(name).substr(0, mark));
    return original && is_texture(*original) ? std::optional(make(*original, name.substr(mark + 1))) : std::nullopt;
}

} // namespace smelt::project
