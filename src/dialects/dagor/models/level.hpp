#pragma once

// One level of detail. As in the engine, each is a tree of its own, which meets the others only in the skeleton.

#include "dialects/dagor/models/rig.hpp"
#include "engine/context.hpp"

namespace smelt::dagor {

struct Level {
    /// From the source's folder; empty for the source.
    std::string file;
    /// Its root comes first. Only what is drawn has a mesh, and only what a game may move is a joint.
    model::Scene scene;
};

Level read_level(engine::Context& context, const std::string& file);

/// The levels so far.
struct Model {
    model::Scene scene;
    model::NodeJoints joints;
};

/// Merges each mesh into the nearest node at or above it that stays separate, and adds only those nodes. `rig` may be
/// null.
void add_level(engine::Context& context, Model& whole, Level level, const model::Detail& detail, const Rig* rig);

} // namespace smelt::dagor
