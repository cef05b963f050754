// How jobs and steps become the scheduler's tasks, and which crew gets each.

#include "engine/job_graph.hpp"

namespace smelt::engine {

/// A null step stands for the job's beginning.
Scheduler::Lane JobGraph::lane_for(const Job& job, const Step* step) const {
    using Lane = Scheduler::Lane;
    const Remote& remote = options_.remote;
    if (remote.lookouts == 0) return Lane::Local;
    const Compiler* compiler =
        step && step->depth > 0 ? find_compiler(options_.compilers, step->action.type) : job.recipe.compiler;
    if (compiler->runs_in_engine) return Lane::Local;
    if (!step || !step->is_looked_up) return Lane::Lookout;
    // A project's own code may use anything on this machine.
    if (remote.farm_slots == 0 || step->is_declined || compiler->definition) return Lane::Local;
    return remote.uses_local_cores ? Lane::Either : Lane::Farm;
}

Scheduler::Task JobGraph::task_for(const Job& job, const Step* step, Cost cost, Work work) {
    auto run = [this, cost, work = std::move(work)](Executor& executor) {
        Shift shift{executor};
        work(shift);
        if (!shift.declined.empty()) pass_on(std::move(shift.declined), cost);
    };
    return {cost, true, std::move(run), job.target.asset, lane_for(job, step)};
}

Scheduler::Task JobGraph::beginning_of(Job& job) {
    return task_for(job, nullptr, job.cost, [this, &job](Shift& shift) { begin(job, shift); });
}

Scheduler::Task JobGraph::running_of(Job& job, Step& step, Cost cost) {
    return task_for(job, &step, cost, [this, &job, &step](Shift& shift) { run_step(job, step, shift); });
}

void JobGraph::pass_on(std::vector<std::pair<Job*, Step*>> steps, Cost cost) {
    const auto [first_job, first_step] = steps.front();
    Scheduler::Task task = task_for(*first_job, first_step, cost, [this, steps = std::move(steps)](Shift& shift) {
        shift.executor.set_batching(steps.size() > 1);
        for (const auto& [job, step] : steps) run_step(*job, *step, shift);
        shift.executor.set_batching(false);
    });
    task.continues = first_step->depth > 0;
    scheduler_.submit(std::move(task));
}

/// One asset's platforms run in a row on one slot, so that they can share what they decode.
void JobGraph::submit_roots() {
    for (std::size_t first = 0; first < standings_.size(); first += platform_count_) {
        std::vector<Job*> batch;
        Cost cost;
        for (const Standing& root : standings().subspan(first, platform_count_)) {
            Job* job = root.job.get();
            if (!job) continue;
            count_in(*job);
            batch.push_back(job);
            cost = {cost.seconds + job->cost.seconds, std::max(cost.memory, job->cost.memory)};
        }
        if (batch.empty()) continue;
        const Job& leader = *batch.front();
        Scheduler::Task task = task_for(leader, nullptr, cost, [this, batch = std::move(batch)](Shift& shift) {
            shift.executor.set_batching(batch.size() > 1);
            for (Job* job : batch) begin(*job, shift);
            shift.executor.set_batching(false);
        });
        task.continues = false;
        scheduler_.submit(std::move(task));
    }
}

} // namespace smelt::engine
