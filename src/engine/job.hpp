#pragma once

#include "engine/action.hpp"
#include "engine/catalog.hpp"
#include "engine/freshness.hpp"
#include "engine/report.hpp"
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
    std::vector<Step> children;
};

/// Whether a compiler ran for the step or any below it.
inline bool any_ran(const Step& step) {
    return step.ran || std::ranges::any_of(step.children, any_ran);
}

/// What a finished job offers to those that embed it.
struct Embedded {
    /// Of its first product; nothing if a dry run can't know.
    std::optional<Digest> digest;
    /// The product may be a copy of this, which the store doesn't keep.
    Input source;
    /// Why it can't be embedded.
    std::string problem;
};

/// The work on one asset for one platform during one build.
struct Job {
    Job(const Catalog& catalog, Target where)
        : target(where), asset(catalog.assets[where.asset]), platform(catalog.platforms[where.platform]),
          recipe((*asset.recipes)[where.platform]) {}

    const Target target;
    const Asset& asset;
    const std::string& platform;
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
    /// The cache lacked a blob that it had promised, so the job must start again.
    std::atomic<bool> lost_blob = false;

    /// Some compiler has run, on this attempt or an earlier one.
    bool ran = false;
    /// An attempt that waits for the end of the build, because another asset claims one of its products.
    std::optional<Record> deferred;
    AssetReport report;

    // What other jobs see and change, under the graph's mutex.
    bool done = false;
    /// Selected or required. `publishes` follows it.
    bool wanted = false;
    int restarts = 0;
    Embedded embedded;
    std::vector<const Job*> embeds;
    std::vector<Scheduler::Task> waiting;
};

/// Thrown to end a step that needs another job's result first. No std::exception, so that compilers let it pass.
struct Needs {
    Job* job;
};

/// Thrown when a blob is missing or damaged.
struct BlobLost {};

} // namespace smelt::engine
