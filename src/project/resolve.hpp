#pragma once

#include "project/config.hpp"

namespace smelt::project {

/// What decides an asset's type and settings. Any part may be missing.
struct Choice {
    /// The first built-in rule that matches the file. It fills in what the others don't name.
    const Rule* built_in = nullptr;
    const Rule* rule = nullptr;
    const Instructions* asset_file = nullptr;

    /// Null if nothing says what to make of the file.
    const engine::Compiler* compiler() const;

    /// The part whose preset applies, or null.
    const Instructions* preset_giver() const;

    auto operator<=>(const Choice&) const = default;
};

struct Resolved {
    Settings settings;
    /// The setting that won, for each key that isn't at its default.
    std::map<std::string, const Setting*> winners;
};

/// Layers an asset's settings for one platform, or for none, weakest first: the compiler's defaults, the platform, the
/// preset, the rule, the asset file, `overrides`. The choice must have a compiler. Throws Error at the line of a bad
/// setting.
Resolved resolve(const Config& config, const Choice& choice, const std::string& platform, const Layer& overrides);

/// The options' defaults, then the platform's settings, then each layer in turn.
Resolved resolve_layers(const Config& config, std::span<const Option> options, std::span<const Layer* const> layers,
                        const std::string& platform);

/// The first rule, of plugins or built in, that matches a name, or null.
const Rule* built_in_rule_for(const Config& config, std::string_view name);

} // namespace smelt::project
