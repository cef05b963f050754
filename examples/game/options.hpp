#pragma once

#include "stage.hpp"

namespace game {

struct Options {
    /// Packs, folders of packs, and folders of products.
    std::vector<std::string> data;
    Direction direction;
    /// Stops the clock at `direction.time`.
    bool is_paused = false;
    int width = 1280, height = 720;
    SmeltMipChoice mips{};
    /// Draws to this file instead of a window: once or, with an agent, after each change.
    std::string screenshot;

    std::string agent_file, token, platform;
    std::uint16_t port = 0;
    bool fetches = false;

    bool has_agent() const { return !agent_file.empty() || port != 0; }
};

/// Throws std::exception, with the usage, for a bad command line.
Options read_options(std::span<char*> words);

} // namespace game
