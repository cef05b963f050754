#pragma once

// The compiler never reads rc.ini. It asks which settings apply to its one image, so an edit to rc.ini rebuilds just
// the textures whose answer changes.

#include "dialects/cryengine/textures/preset_choice.hpp"

namespace smelt::cryengine {

constexpr std::string_view preset_topic = "cry_preset";

struct PresetQuestion {
    ImageTraits image;
    Properties file_settings;
};

struct PresetAnswer {
    /// Texture keys alone, for one platform, with `preset` as rc.ini spells it.
    Properties settings;
    /// Those of the `_diff` cube map; empty unless there is to be one.
    Properties diffuse_settings;
    std::vector<std::string> warnings;

    static auto fields(auto& self, auto& visit) { return visit(self.settings, self.diffuse_settings, self.warnings); }
};

std::string to_subject(const PresetQuestion& question);
PresetAnswer read_preset_answer(std::string_view answer);

/// Answers a question on `preset_topic`. `overrides` is the command line and every stronger level; keys in it that
/// aren't texture keys have no effect. Throws Error if it names an unknown preset, or the platform is a big-endian
/// console.
std::string answer_preset(const Ini& ini, const Platform& platform, const Properties& overrides,
                          std::string_view subject);

/// The texture keys that a preset or an alias gives, with rc.ini's global ones on top. Empty if it is unknown.
Properties preset_settings(const Ini& ini, const Platform& platform, std::string_view preset);

} // namespace smelt::cryengine
