#pragma once

#include "cli/commands.hpp"
#include "engine/build.hpp"
#include "project/extensions.hpp"
#include "project/scan.hpp"

namespace smelt::cli {

/// Makes the project's root the working folder, and returns the one that it left. Throws Error outside a project.
std::string enter_project();

/// From the root, or absolute.
std::string cache_folder(const std::string& started_in);

/// The project around the working folder, read and scanned. Its root becomes the working folder, so that every path
/// in a message is relative to it.
class OpenProject {
public:
    enum class Access { Read, Write };

    /// Throws Error for bad usage or a mistake in a project file.
    OpenProject(Invocation& invocation, Access access);

    /// What a file, folder or asset name selects. Throws Error if it matches no asset, living or built before.
    engine::Selection select(const std::string& path) const;

    /// What all the command line's paths select.
    engine::Selection select() const;

    /// A path from the command line as seen from the root, in the disk's spelling. A folder that holds the
    /// root or the sources stands for the source folder.
    std::string locate(const std::string& path) const;

    engine::BuildOptions build_options(engine::Selection selection) const;

    /// Selecting and building add the assets that are made on request.
    engine::Catalog& catalog() const { return inventory.catalog; }

    Invocation& invocation;
    const std::string started_in;
    const project::Extensions extensions;
    /// Null without smelt.lua.
    script::Script* const script = extensions.script.get();
    const project::Config config = extensions.load_config();
    const project::ScanOptions scan_options;
    mutable engine::Workspace workspace;
    mutable project::Inventory inventory;

private:
    bool matches_anything(const engine::Selection& selection) const;
};

} // namespace smelt::cli
