#pragma once

#include "engine/build.hpp"
#include "engine/scheduler.hpp"
#include "engine/step_runner.hpp"

namespace smelt::engine {

/// Takes jobs through their steps, and adds those that they turn out to need.
///
/// Nothing here waits. A step that needs another job ends, and is queued again when that one is done; the actions
/// that it had got through by then are in the cache. So any chain of embeds runs on one slot.
class JobGraph final : Embedder, Steering {
public:
    /// Acts on a job whose steps have ended, and returns what embedding it gives. May throw BlobLost.
    using Conclude = std::function<Embedded(Job&)>;

    JobGraph(Workspace& workspace, Roster& roster, const BuildOptions& options);

    /// For callers while no job runs. Threads may ask about different targets of the catalog.
    Standing& standing(Target target);

    /// Likewise: the target's job, made with its record if there is none.
    Job& job_for(Target target);

    /// By asset, then platform.
    std::span<const Standing> standings() const { return standings_; }

    /// Runs every job made so far, and all that they or the fresh roots ask for. Throws os::Interrupted.
    void run(Conclude conclude);

    /// Sees to it that the named asset is built and published. Throws Error if there is none.
    void require(const Job& from, const std::string& name);

    /// Tells the observer of a job, again if need be.
    void announce(const Job& job);

    Roster& roster() { return roster_; }
    Oracle& oracle() { return oracle_; }
    const StepRunner& runner() const { return runner_; }

private:
    /// Each restart repairs one lost blob, so only a cache that keeps losing them gets this far.
    static constexpr int most_restarts = 64;

    std::optional<Digest> embedded_digest(Job& from, const Input& wanted) override;
    Bytes embedded_bytes(Job& from, const Input& wanted) override;
    /// Once it returns, the job's `embedded` can be read for as long as the lock is held.
    Job& await(Job& from, const std::string& name, std::unique_lock<std::mutex>& lock);

    bool redo(std::span<const std::size_t> assets, bool force) override;
    void cancel(std::size_t asset) override;
    void stop() override { scheduler_.stop(); }

    /// One task's turn on a slot.
    struct Shift {
        Executor& executor;
        /// The steps that the executor has left to another crew. They stay together, to share what they decode.
        std::vector<std::pair<Job*, Step*>> declined;
    };
    using Work = std::function<void(Shift&)>;

    void submit_roots();
    Scheduler::Task task_for(const Job& job, const Step* step, Cost cost, Work work);
    Scheduler::Lane lane_for(const Job& job, const Step* step) const;
    void pass_on(std::vector<std::pair<Job*, Step*>> steps, Cost cost);
    bool enter(Job& job, Executor& executor);
    void leave(Job& job, Executor& executor);
    void begin(Job& job, Shift& shift);
    void check(Job& job);
    void run_step(Job& job, Step& step, Shift& shift);
    void finish(Job& job);
    void resume_after(Job& needed, Scheduler::Task task);
    Scheduler::Task beginning_of(Job& job);
    Scheduler::Task running_of(Job& job, Step& step, Cost cost);

    // These need the mutex held.
    void reach(Target target, bool wanted);
    Job& obtain(Target target);
    void count_in(const Job& job);
    void restart(Job& job, std::optional<Verdict> verdict);
    void mark_done(Job& job, Embedded embedded);
    Progress progress() const;

    Workspace& workspace_;
    Roster& roster_;
    const std::size_t platform_count_;
    const BuildOptions& options_;
    Conclude conclude_;
    Oracle oracle_;
    StepRunner runner_;
    Scheduler scheduler_;

    std::mutex mutex_;
    std::vector<Standing> standings_;
    Progress counts_;
    double total_seconds_ = 0;
    double done_seconds_ = 0;
};

} // namespace smelt::engine
