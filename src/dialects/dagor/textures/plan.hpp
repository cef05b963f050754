#pragma once

#include "dialects/dagor/textures/recipe.hpp"

namespace smelt::dagor {

/// The texture that ships, and where it starts in the chain that it is taken from.
struct Plan {
    runtime::DagorTexture texture;
    int first = 0;
};

/// Chooses among the levels of `chain`. To leave out top levels it may go on beyond them, to `reachable` in all.
/// Throws Error for a cube whose mips are left to the game.
Plan plan_texture(const runtime::DagorTexture& chain, int reachable, const Recipe& recipe,
                  std::vector<std::string>& warnings);

} // namespace smelt::dagor
