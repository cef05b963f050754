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
    /// If given, the file may refer to nothing outside this folder.
    std::string confined_to;
};

/// Throws Error if Smelt has no importer for the file, or it is broken.
ImportPlan plan_import(const project::Config& config, const project::Inventory& inventory, engine::Executor& executor,
                       const ImportRequest& request);

/// In the spelling of a file that is there already, so that two don't come to differ only in letter case.
std::string as_on_disk(const std::string& path);

/// Reads lists such as "mesh,skeleton". Throws Error for an unknown kind.
std::vector<std::string> read_kinds(std::span<const std::string> given);

/// Returns the files that stay as they are. If a vital one does, the rest of the plan doesn't apply.
std::vector<std::string> settle_clashes(ImportPlan& plan,
                                        const std::function<bool(const ImportPlan::File&)>& may_overwrite);

/// Asset files that exist keep their ids and settings.
Transaction changes_for(const ImportPlan& plan);

} // namespace smelt::edit
