#pragma once

#include "engine/catalog.hpp"
#include "engine/executor.hpp"
#include "engine/report.hpp"
#include "engine/workspace.hpp"

namespace smelt::engine {

struct BuildOptions {
    Compilers compilers;
    ExecutorFactory make_executor;
    Selection selection;
    /// The threads of all executors together.
    int jobs = 1;
    /// For the estimates of all running actions together, in bytes.
    std::uint64_t memory_budget = UINT64_MAX;
    /// Runs the selected assets' compilers, whatever the state and the cache say.
    bool force = false;
    /// Off, it only puts the selected assets' results in the cache, and leaves alone what they require.
    bool publishes = true;
    /// Reports an asset with a warning as failed. Its products are published all the same.
    bool warnings_are_errors = false;

    /// Called as each asset ends, never from two threads at once. An asset comes again if a clash fails it later.
    std::function<void(const AssetReport&, const Progress&)> on_asset;
    /// Called once, before any compiler runs.
    std::function<void(const Progress&)> on_start;
};

/// Brings the selected assets, and those that they require, up to date on all the catalog's platforms, and removes
/// the products of assets that are gone or unreached. A failure is local to its asset; Error is thrown only if the
/// workspace itself can't be written. In a read-only workspace it reports what it would do. Assets made on request join
/// the catalog.
Report build(Workspace& workspace, Catalog& catalog, const BuildOptions& options);

/// Removes the selected assets' products from platforms' folders, and returns them as "folder/name". The cache keeps
/// them.
std::vector<std::string> clean(Workspace& workspace, std::span<const std::string> folders, const Selection& selection);

} // namespace smelt::engine
