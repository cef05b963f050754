#pragma once

#include "engine/build.hpp"
#include "engine/scheduler.hpp"
#include "engine/step_runner.hpp"

namespace smelt::engine {

/// Takes jobs through their steps, and adds those that they turn out to need.
///
/// Nothing here waits. A step that needs another job ends, and is queued again when that one is done; the actions
/// that it had got through by then are in the cache. So any chain of embeds runs on one slot.
class JobGraph final : Embedder {
public:
    /// Acts on a job whose steps have ended, and returns what embedding it gives. May throw BlobLost.
    using Conclude = std::function<Embedded(Job&)>;

    JobGraph(Workspace& workspace, const Catalog& catalog, const BuildOptions& options);

    /// Null if the target has no job.
    Job* find(Target target) const { return jobs_[position_of(target)].get(); }

    /// The target's job, made with its record if there is none. While no job runs, threads may ask for
    /// different targets.
    Job& job_for(Target target);

    /// By asset, then platform; null where a target has none.
    std::span<const std::unique_ptr<Job>> jobs() const { return jobs_; }

    /// Runs every job made so far, and all that they ask for. Throws os::Interrupted.
    void run(Conclude conclude);

    /// Sees to it that the named asset is built and published. Throws Error if there is none.
    void require(const Job& from, const std::string& name);

    /// Tells the observer of a job, again if need be.
    void announce(const Job& job);

    const StepRunner& runner() const { return runner_; }

private:
    std::optional<Digest> embedded_digest(Job& from, const std::string& name) override;
    Bytes embedded_bytes(Job& from, const std::string& name) override;
    std::pair<Job*, Embedded> await(Job& from, const std::string& name);

    std::size_t position_of(Target target) const { return target.asset * catalog_.platforms.size() + target.platform; }
    void begin(Job& job, Executor& executor);
    void check(Job& job);
    void run_step(Job& job, Step& step, Executor& executor);
    void finish(Job& job);
    void resume_after(Job& needed, const Job& job, std::function<void(Executor&)> work);

    // These need the mutex held.
    Job& obtain(Target target);
    void count_in(const Job& job);
    void restart(Job& job, std::optional<Verdict> verdict);
    Progress progress() const;

    Workspace& workspace_;
    const Catalog& catalog_;
    const BuildOptions& options_;
    Conclude conclude_;
    AssetIndex index_;
    StepRunner runner_;
    Scheduler scheduler_;

    std::mutex mutex_;
    std::vector<std::unique_ptr<Job>> jobs_;
    Progress counts_;
    double total_seconds_ = 0;
    double done_seconds_ = 0;
};

} // namespace smelt::engine
