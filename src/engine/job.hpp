#pragma once

#include "engine/action.hpp"
#include "engine/freshness.hpp"
#include "engine/report.hpp"
#include "engine/roster.hpp"
#include "engine/scheduler.hpp"

#include <algorithm>
#include <atomic>

namespace smelt::engine {

/// One action of a job: the asset's own, or one derived from it. Only the task that runs it touches it.
struct Step {
    /// What its products are named after.
    std::string name;
    Action action;
    int depth = 0;

    Result result;
    std::vector<Input> inputs;
    std::optional<Diagnostic> failure;
    /// Zero for a cache hit.
    double seconds = 0;
    /// A compiler ran or, in a dry run, would have.
    bool ran = false;
    /// A dry run left it out, so its result isn't known.
    bool skipped = false;
    bool from_team_cache = false;
    bool from_farm = false;
    /// How far it has got on its way from crew to crew.
    bool is_looked_up = false;
    bool is_declined = false;
    std::vector<Step> children;
};

/// Whether the step or any below it has the flag.
inline bool any_step(const Step& step, bool Step::* flag) {
    return step.*flag || std::ranges::any_of(step.children, [&](const Step& child) { return any_step(child, flag); });
}

/// What a finished job offers to those that embed it.
struct Embedded {
    /// Nothing if a dry run can't know them.
    std::optional<std::vector<Product>> products;
    /// A product may be a copy of this, which the store doesn't keep.
    Input source;
    /// Why it can't be embedded.
    std::string problem;
};

/// The work on one asset for one platform during one build.
struct Job {
    Job(const Roster& roster, Target where)
        : target(where), asset(roster.at(where.asset)), platform(roster.catalog().platforms[where.platform]),
          folder(roster.catalog().folder(where.platform)), recipe((*asset.recipes)[where.platform]) {}

    const Target target;
    const Asset& asset;
    const std::string& platform;
    /// Its platform's.
    const std::string& folder;
    const Recipe& recipe;
    Cost cost;

    /// As the state has it.
    Record record;
    /// Nothing until the record has been checked.
    std::optional<Verdict> verdict;
    bool force = false;
    /// Off for an asset that is only embedded.
    bool publishes = false;

    Input source;
    std::unique_ptr<Step> root;
    std::atomic<int> open_steps = 0;
    /// Bytes that needn't be read back from the store.
    Blobs at_hand;
    /// For derived steps, which run side by side.
    std::mutex at_hand_mutex;
    /// The cache lacked a blob that it had promised, so the job must start again.
    std::atomic<bool> lost_blob = false;
    /// That happened on some earlier attempt.
    bool has_lost_blobs = false;

    /// Some compiler has run, on this attempt or an earlier one.
    bool ran = false;
    /// An attempt that waits for the end of the build, because another asset claims one of its products.
    std::optional<Record> deferred;
    AssetReport report;

    // What other jobs see and change, under the graph's mutex.
    bool done = false;
    /// Set through the steering: what it is doing, or has found, no longer counts.
    bool is_outdated = false;
    bool is_cancelled = false;
    bool forces_next = false;
    /// Those that run its steps now.
    std::vector<Executor*> executors;
    int restarts = 0;
    Embedded embedded;
    std::vector<const Job*> embeds;
    std::vector<Scheduler::Task> waiting;
};

/// The assets that a record names, by their positions in the roster.
struct Links {
    std::vector<std::size_t> required;
    std::vector<std::size_t> embedded;
};

/// Where one target stands in one build. Most never need a job.
struct Standing {
    bool recorded = false;
    /// Its record is one of products, not only of embedding.
    bool published = false;
    /// Its record holds, and has nothing to report.
    bool fresh = false;
    /// A root of this build, or required. A job's `publishes` follows it.
    bool wanted = false;
    /// Some asset of this build requires or embeds it.
    bool reached = false;
    /// Of a fresh record, until they have been followed.
    std::unique_ptr<Links> links;
    std::unique_ptr<Job> job;
};

/// Thrown to end a step that needs another job's result first. No std::exception, so that compilers let it pass.
struct Needs {
    Job* job;
};

/// Thrown when a blob is missing or damaged.
struct BlobLost {};

} // namespace smelt::engine
