#pragma once

#include "engine/build.hpp"
#include "project/dialect.hpp"
#include "project/extensions.hpp"
#include "remote/session.hpp"

namespace smelt::front {

/// From the root, or absolute.
std::string cache_folder(const std::string& started_in);

/// In bytes: the project's, unless the environment has another.
std::uint64_t cache_limit(const project::Limits& limits);

/// As people see it. A dialect's own types go by the names of their like.
const std::string& type_of(const engine::Asset& asset);

/// With this executable's workers.
engine::BuildOptions build_options(engine::Compilers compilers, const project::Limits& limits, int jobs);

struct Opening {
    enum class Stage { Locking, Scanning, Loading };

    /// The user's working folder.
    std::string started_in;
    /// Empty for the project's own.
    std::vector<std::string> platforms;
    /// "KEY=VALUE".
    std::vector<std::string> assignments;
    bool read_only = false;
    /// As in ScanOptions.
    bool tolerant = false;
    std::function<void()> before_waiting = [] {};
    std::function<void(Stage, const project::Config&)> on_stage = [](auto&&...) {};
};

/// The project whose root is the working folder, read and scanned.
class Project {
public:
    /// Throws Error for a mistake in the opening or in a project file.
    explicit Project(const Opening& opening);

    /// What a file, folder or asset name selects. Throws Error if it matches no asset, living or built before.
    engine::Selection select(const std::string& path) const;

    /// The same, if it is spelled exactly and needn't be made on request.
    std::optional<engine::Selection> select_listed(const std::string& path, const std::string& seen_from) const;

    engine::Selection unite(std::vector<engine::Selection> parts) const;

    /// A user's path as seen from the root, in the disk's spelling. A folder that holds the root or the sources stands
    /// for the source folder.
    std::string locate(const std::string& path, const std::string& seen_from) const;

    engine::BuildOptions build_options(int jobs) const {
        return front::build_options(config.compilers, config.limits, jobs);
    }

    /// `engine::build` with the team cache and the farm, and whatever the dialect does around one.
    engine::Report build(engine::BuildOptions options) const;

    /// Null in a project of Smelt's own kind.
    const project::Dialect* dialect() const { return inventory.dialect.get(); }

    /// What the scan and the script have to say that belongs to no asset.
    std::vector<Diagnostic> remarks() const;

    /// The files that no rule matches. Which ones a script's rules will ask for can't be told from their names.
    std::span<const std::string> unmatched() const {
        return script ? std::span<const std::string>() : inventory.unmatched;
    }

    /// Selecting and building add the assets that are made on request.
    engine::Catalog& catalog() const { return inventory.catalog; }

    const std::string started_in;
    const project::Extensions extensions;
    /// Null without smelt.lua.
    script::Script* const script = extensions.script.get();
    const project::Config config;
    const project::ScanOptions scan_options;
    const remote::RemoteSettings remote_settings =
        remote::read_settings(config.remote, remote::Seconds(config.limits.seconds));
    mutable engine::Workspace workspace;
    mutable project::Inventory inventory;
    /// Null if there is neither a team cache nor a farm, and in a dry run.
    const std::shared_ptr<remote::Session> remote =
        workspace.read_only() ? nullptr : remote::Session::open(remote_settings, workspace.store());

private:
    bool matches_anything(const engine::Selection& selection) const;
};

} // namespace smelt::front
