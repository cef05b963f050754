#pragma once

// What a .dba or an Animations.img lists. `database.hpp` has their writers.

#include "dialects/cryengine/models/animation/caf.hpp"

#include <optional>

namespace smelt::cryengine {

constexpr std::uint16_t database_version = 0x905;

struct DatabaseContents {
    struct Keys {
        std::uint32_t controller = 0;
        std::size_t rotations = 0, positions = 0;
    };

    struct Clip {
        std::string path;
        MotionParameters motion;
        std::vector<Keys> controllers;
    };

    std::size_t time_tracks = 0, position_tracks = 0, rotation_tracks = 0;
    /// Nothing for a database that was prepared for streaming, whose layout isn't known.
    std::optional<std::vector<Clip>> clips;
};

DatabaseContents read_database(const Chunk& chunk);

struct ClipHeader {
    std::string path;
    std::uint32_t database_hash = 0;
    float duration = 0;
    std::uint32_t controllers = 0;
};

ClipHeader read_clip_header(const Chunk& chunk);

} // namespace smelt::cryengine
