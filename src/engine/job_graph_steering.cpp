// How the agent restarts and cancels the jobs of a running build.

#include "engine/job_graph.hpp"

namespace smelt::engine {

bool JobGraph::redo(std::span<const std::size_t> assets, bool force) {
    return scheduler_.while_open([&] {
        scheduler_.hurry(assets);
        const std::lock_guard lock(mutex_);
        for (std::size_t i = 0; i < assets.size() * platform_count_; ++i) {
            const Target target{assets[i / platform_count_], i % platform_count_};
            Standing& stands = standing(target);
            stands.fresh = false;
            stands.wanted |= !roster_.at(target.asset).on_demand;
            if (!stands.wanted && !stands.reached) continue;
            Job& job = obtain(target);
            job.is_outdated = true;
            job.is_cancelled = false;
            job.forces_next |= force;
            job.restarts = 0;
            for (Executor* executor : job.executors) executor->cancel();
            if (job.done) restart(job, std::nullopt);
        }
    });
}

void JobGraph::cancel(std::size_t asset) {
    const std::lock_guard lock(mutex_);
    for (std::size_t platform = 0; platform < platform_count_; ++platform) {
        Job* job = standing({asset, platform}).job.get();
        if (!job || job->done) continue;
        job->is_cancelled = true;
        for (Executor* executor : job->executors) executor->cancel();
    }
}

/// Returns whether the job's work still counts.
bool JobGraph::enter(Job& job, Executor& executor) {
    const std::lock_guard lock(mutex_);
    job.executors.push_back(&executor);
    return !job.is_outdated && !job.is_cancelled;
}

void JobGraph::leave(Job& job, Executor& executor) {
    {
        const std::lock_guard lock(mutex_);
        std::erase(job.executors, &executor);
    }
    executor.resume();
}

} // namespace smelt::engine
