#pragma once

#include "dialects/source/project/options.hpp"

namespace smelt::source {

struct Conversion {
    /// "texture", "model" or "material".
    std::string type;
    std::string mod;
    /// What the game loads, from the mod's folder and from the root.
    std::string game_file;
    std::string path;
};

/// Replaces `$(Name)`, `$(Type)`, `$(Mod)`, `$(Output)` and `%VARIABLE%`. Throws Error for any other token.
Command fill_in(const Command& command, const Conversion& conversion);

/// Runs each conversion's command, if its type has one. Returns a warning if any fails.
std::optional<Diagnostic> run_after_convert(const ProjectOptions& options, std::span<const Conversion> conversions);

} // namespace smelt::source
