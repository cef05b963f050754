#pragma once

#include "engine/workspace.hpp"
#include "project/scan.hpp"

#include <set>

namespace smelt::edit {

/// An asset, with what it used when it was last built. Paths start at the root, in the disk's spelling.
struct User {
    const engine::Asset* asset = nullptr;
    project::Choice choice;
    /// Of an importer's asset, the type that it imports for.
    std::string type;
    bool was_built = false;
    std::set<std::string> files;
    std::set<std::string> required_sources;

    const std::string& source() const { return asset->source; }
    const Settings& settings() const { return asset->recipes->front().settings; }
};

/// What a move must know of the project.
struct Survey {
    Survey(const project::Config& config, const project::Inventory& inventory, engine::Workspace& workspace);

    /// Null if no asset has that source.
    const User* made_from(const std::string& source) const;

    /// Every file among the sources. A link to a folder counts as one, so that it moves whole.
    std::vector<std::string> files;
    std::vector<User> users;
};

} // namespace smelt::edit
