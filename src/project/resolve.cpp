#include "project/resolve.hpp"

#include "project/instructions.hpp"

#include <array>

namespace smelt::project {
namespace {

std::array<const Instructions*, 3> strongest_first(const Choice& choice) {
    return {choice.asset_file, choice.rule, choice.built_in};
}

/// A part that names one type has nothing to say once a stronger part has picked another.
bool applies(const Instructions* part, const engine::Compiler* compiler) {
    return part && (!part->compiler || part->compiler == compiler);
}

} // namespace

const engine::Compiler* Choice::compiler() const {
    for (const Instructions* part : strongest_first(*this)) {
        if (part && part->compiler) return part->compiler;
    }
    return nullptr;
}

const Instructions* Choice::preset_giver() const {
    for (const Instructions* part : strongest_first(*this)) {
        if (applies(part, compiler()) && !part->preset.empty()) return part;
    }
    return nullptr;
}

Resolved resolve(const Config& config, const Choice& choice, const std::string& platform_name, const Layer& overrides) {
    const engine::Compiler& compiler = *choice.compiler();
    const Platform none;
    const Platform& platform = platform_name.empty() ? none : config.platforms.at(platform_name);
    Resolved resolved{complete_settings(compiler.options)};

    const auto apply_for = [&](const Layer& layer, std::string_view wanted_platform) {
        for (const Setting& setting : layer) {
            const Option* option = find_option(compiler.options, setting.key);
            if (!option || setting.platform != wanted_platform) continue;
            resolved.settings.values[setting.key] = accept_setting(*option, setting);
            resolved.winners[setting.key] = &setting;
        }
    };
    const auto apply = [&](const Layer& layer) {
        apply_for(layer, "");
        for (const std::string& name : platform.lineage) apply_for(layer, name);
    };

    apply(platform.settings);
    const Instructions* giver = choice.preset_giver();
    if (giver) apply(config.presets.at(giver->preset).settings);
    // A built-in rule's settings belong to its guess from the name, and go when somebody names a preset.
    if (giver && giver == choice.built_in) apply(giver->settings);
    if (applies(choice.rule, &compiler)) apply(choice.rule->settings);
    if (choice.asset_file) {
        // Other layers serve many types, but an asset file is about this asset alone.
        for (const Setting& setting : choice.asset_file->settings) check_setting(config, setting, &compiler);
        apply(choice.asset_file->settings);
    }
    apply(overrides);
    return resolved;
}

const Rule* built_in_rule_for(const Config& config, std::string_view name) {
    thread_local std::vector<int> found;
    config.built_in_rules.patterns.match(name, found);
    return found.empty() ? nullptr : &config.built_in_rules.rules[found.front()];
}

} // namespace smelt::project
