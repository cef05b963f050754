#include "project/resolve.hpp"

#include "project/instructions.hpp"

#include <array>

namespace smelt::project {
namespace {

std::array<const Instructions*, 3> strongest_first(const Choice& choice) {
    return {choice.asset_file, choice.rule, choice.built_in};
}

/// A part that names one type has nothing to say once a stronger part has picked another.
bool applies(const Instructions* part, const Choice& choice) {
    if (!part || !part->compiler || part->compiler == choice.compiler()) return part;
    return choice.built_in && choice.built_in->compiler == choice.compiler() &&
           choice.built_in->imports_for == part->compiler;
}

/// Types share keys such as `container`, and a value that is meant for another type passes this one by.
std::optional<Value> value_for(const Config& config, const Option& option, const Setting& setting) {
    try {
        return accept_setting(option, setting);
    } catch (const Error&) {
        check_setting(config, setting, nullptr);
        return std::nullopt;
    }
}

} // namespace

const engine::Compiler* Choice::compiler() const {
    for (const Instructions* part : strongest_first(*this)) {
        if (!part || !part->compiler) continue;
        // Only its importer can read the file for that type.
        return built_in && built_in->imports_for == part->compiler ? built_in->compiler : part->compiler;
    }
    return nullptr;
}

const Instructions* Choice::preset_giver() const {
    for (const Instructions* part : strongest_first(*this)) {
        if (applies(part, *this) && !part->preset.empty()) return part;
    }
    return nullptr;
}

Resolved resolve_layers(const Config& config, std::span<const Option> options, std::span<const Layer* const> layers,
                        const std::string& platform_name) {
    const Platform none;
    const Platform& platform = platform_name.empty() ? none : config.platforms.at(platform_name);
    Resolved resolved{complete_settings(options)};

    const auto apply_for = [&](const Layer& layer, std::string_view wanted_platform) {
        for (const Setting& setting : layer) {
            const Option* option = find_option(options, setting.key);
            if (!option || setting.platform != wanted_platform) continue;
            auto value = value_for(config, *option, setting);
            if (!value) continue;
            resolved.settings.values[setting.key] = std::move(*value);
            resolved.winners[setting.key] = &setting;
        }
    };
    const auto apply = [&](const Layer& layer) {
        apply_for(layer, "");
        for (const std::string& name : platform.lineage) apply_for(layer, name);
    };

    apply(platform.settings);
    for (const Layer* layer : layers) apply(*layer);
    return resolved;
}

Resolved resolve(const Config& config, const Choice& choice, const std::string& platform, const Layer& overrides) {
    std::vector<const Layer*> layers;
    const Instructions* giver = choice.preset_giver();
    if (giver) layers.push_back(&config.presets.at(giver->preset).settings);
    // A built-in rule's settings belong to its guess from the name, and go when somebody names a preset.
    if (giver && giver == choice.built_in) layers.push_back(&giver->settings);
    if (applies(choice.rule, choice)) layers.push_back(&choice.rule->settings);
    if (choice.asset_file) {
        // Other layers serve many types, but an asset file is about this asset alone.
        for (const Setting& setting : choice.asset_file->settings) check_setting(config, setting, choice.compiler());
        layers.push_back(&choice.asset_file->settings);
    }
    layers.push_back(&overrides);
    return resolve_layers(config, choice.compiler()->options, layers, platform);
}

const Rule* built_in_rule_for(const Config& config, std::string_view name) {
    thread_local std::vector<int> found;
    for (const RuleFile* file : {&config.plugin_rules, &config.built_in_rules}) {
        file->patterns.match(name, found);
        if (!found.empty()) return &file->rules[found.front()];
    }
    return nullptr;
}

} // namespace smelt::project
