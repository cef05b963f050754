#pragma once

#include "engine/catalog.hpp"
#include "engine/executor.hpp"
#include "engine/report.hpp"
#include "engine/team_cache.hpp"
#include "engine/workspace.hpp"

namespace smelt::engine {

/// Lets another thread change a build while it runs. Assets are positions in the catalog.
class Steering {
public:
    virtual ~Steering() = default;

    /// Checks them again before all else, and starts over any that are being compiled. They must have been part of
    /// the build's selection. Returns false if the build is over.
    virtual bool redo(std::span<const std::size_t> assets, bool force) = 0;

    /// Leaves the asset as the last build did.
    virtual void cancel(std::size_t asset) = 0;

    /// Ends the build as Ctrl-C would, but lets running compilers finish.
    virtual void stop() = 0;
};

/// For a caller that keeps a catalog and a workspace from build to build, and has called `recall_requested`.
/// Its builds leave the catalog as it is, so other threads may read it.
class Resident {
public:
    virtual ~Resident() = default;

    /// Whether to treat the asset as fresh, unless another needs it. Any thread may ask.
    virtual bool is_held(const Asset& asset) const = 0;

    /// A compiler may have to run for the asset; and then it starts to.
    virtual void on_queued(const Asset& asset, std::size_t platform) = 0;
    virtual void on_begun(const Asset& asset, std::size_t platform, double expected_seconds) = 0;

    /// Before any compiler runs, and with null once none does. The others above mustn't call the steering.
    virtual void on_steerable(Steering* steering) = 0;

    /// Of the catalog.
    const AssetIndex* index = nullptr;
    /// Says that nothing but these assets has changed since a whole build of this catalog, which makes the time that a
    /// build takes independent of the rest. Nothing is then removed for being unreached.
    std::optional<std::vector<std::size_t>> focus;
    /// These go first.
    std::vector<std::size_t> urgent;
    /// Sorted.
    std::vector<std::size_t> forced;
    /// Off, an asset that failed is tried again only if something that it read has changed.
    bool retries_failures = true;
};

/// Other machines' part in a build.
struct Remote {
    /// Null if there is none.
    TeamCache* cache = nullptr;
    /// Empty if there is no farm.
    ExecutorFactory make_farm_executor;
    int farm_slots = 0;
    /// Off, local cores compile only what the farm declines.
    bool uses_local_cores = true;
    /// How many actions are looked up at once, beside those being compiled. A farm needs some.
    int lookouts = 0;
};

/// One action, run again and compared with what the cache has.
struct Verified {
    std::string asset;
    std::string platform;
    std::string compiler;
    /// Those that it ran.
    std::vector<std::string> programs;
    /// The names of the results that differ.
    std::vector<std::string> differences;
    /// Otherwise it was compared with a second run.
    bool was_cached = false;
};

/// A stretch of work on one thread.
struct Span {
    std::string_view category;
    std::string name;
    std::chrono::steady_clock::time_point begin;
};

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

    /// From any thread. With it, forced actions are compared with the cache instead of replacing what it has.
    std::function<void(Verified)> on_verified;
    /// From the thread that did the work, as it ends.
    std::function<void(Span)> on_span;

    Resident* resident = nullptr;
    Remote remote;
    /// In bytes. A build that takes the local cache past it trims it.
    std::uint64_t cache_limit = UINT64_MAX;

    /// Null unless there is one.
    const std::vector<std::size_t>* focus() const { return resident && resident->focus ? &*resident->focus : nullptr; }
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
