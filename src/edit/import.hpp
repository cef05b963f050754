#pragma once

// Importing has two phases. `plan_import` lists what might be written and changes nothing. The caller may drop files
// and assets from the plan, and then commits what `changes_for` makes of the rest.

#include "edit/transaction.hpp"
#include "engine/executor.hpp"
#include "project/scan.hpp"

namespace smelt::edit {

struct ImportPlan {
    struct File {
        enum class State { New, Same, Clashes };

        std::string from;
        /// From the project's root.
        std::string to;
        State state = State::New;
        /// The source can't be read right without this very file, as it can without a texture.
        bool is_vital = false;
    };

    struct Asset {
        /// "mesh", "skeleton", "animation", "material" or "texture"; otherwise the type of the source's own asset.
        std::string kind;
        std::string name;
        /// From the project's root.
        std::string asset_file;
        /// What a new asset file says besides its id.
        std::string settings;
    };

    /// In both lists, the source's own comes first.
    std::vector<File> files;
    std::vector<Asset> assets;
    /// For a model, the kinds to make, if not all.
    std::vector<std::string> parts;
    std::vector<Diagnostic> warnings;
};

struct ImportRequest {
    std::string file;
    /// Below the source folder.
    std::string folder;
    /// Empty for all.
    std::vector<std::string> kinds;
};

/// Throws Error if Smelt has no importer for the file, or it is broken.
ImportPlan plan_import(const project::Config& config, const project::Inventory& inventory, engine::Executor& executor,
                       const ImportRequest& request);

/// Asset files that exist keep their ids and settings.
Transaction changes_for(const ImportPlan& plan);

} // namespace smelt::edit
