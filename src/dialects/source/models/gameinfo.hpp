#pragma once

// gameinfo.txt, which tells the game and its tools where a mod's files are.

#include "engine/context.hpp"

namespace smelt::source {

constexpr std::string_view gameinfo_name = "gameinfo.txt";

/// The folders that a mod's search paths name, other than its own. They and `game_folder` start at the project's root.
/// Throws Error if its gameinfo.txt is malformed.
std::vector<std::string> other_search_folders(engine::Context& context, const std::string& game_folder);

/// A gameinfo.txt for a stand-in of the mod's folder: that is searched first, and then all that the real one would
/// have searched. `spell` gives an absolute path as the tool needs it.
std::string staged_gameinfo(engine::Context& context, const std::string& game_folder,
                            const std::function<std::string(const std::string&)>& spell);

} // namespace smelt::source
