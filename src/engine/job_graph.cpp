#include "engine/job_graph.hpp"

#include "base/text.hpp"
#include "engine/cost.hpp"

#include <fmt/core.h>

#include <set>

namespace smelt::engine {
namespace {

/// Each restart repairs one lost blob, so only a cache that keeps losing them gets this far.
constexpr int most_restarts = 64;

const Verdict lost_from_cache{Verdict::Kind::Stale, "missing from the cache"};

/// Appends the names along a chain of waiting jobs from `from` to `to`, if there is one.
bool find_chain(const Job& from, const Job& to, std::set<const Job*>& seen, std::vector<std::string>& names) {
    if (from.done || !seen.insert(&from).second) return false;
    names.push_back(from.asset.name);
    if (&from == &to) return true;
    for (const Job* next : from.embeds) {
        if (find_chain(*next, to, seen, names)) return true;
    }
    names.pop_back();
    return false;
}

} // namespace

JobGraph::JobGraph(Workspace& workspace, const Catalog& catalog, const BuildOptions& options)
    : workspace_(workspace), catalog_(catalog), options_(options), index_(catalog),
      runner_(workspace, options.compilers, *this),
      scheduler_(options.jobs, options.memory_budget, options.make_executor),
      jobs_(catalog.assets.size() * catalog.platforms.size()) {}

Job& JobGraph::job_for(Target target) {
    auto& job = jobs_[position_of(target)];
    if (!job) {
        job = std::make_unique<Job>(catalog_, target);
        job->wanted = options_.selection.includes(job->asset.name, job->asset.source);
        workspace_.state().table(job->platform).find(job->asset.name, job->record);
    }
    return *job;
}

void JobGraph::run(Conclude conclude) {
    conclude_ = std::move(conclude);
    // One asset's platforms run in a row on one slot, so that they can share what they decode.
    for (std::size_t first = 0; first < jobs_.size(); first += catalog_.platforms.size()) {
        std::vector<Job*> batch;
        Cost cost;
        for (const auto& job : jobs().subspan(first, catalog_.platforms.size())) {
            if (!job) continue;
            count_in(*job);
            batch.push_back(job.get());
            cost = {cost.seconds + job->cost.seconds, std::max(cost.memory, job->cost.memory)};
        }
        if (batch.empty()) continue;
        scheduler_.submit({cost, false, [this, batch = std::move(batch)](Executor& executor) {
                               executor.set_batching(batch.size() > 1);
                               for (Job* job : batch) begin(*job, executor);
                               executor.set_batching(false);
                           }});
    }
    if (options_.on_start) options_.on_start(progress());
    scheduler_.run();
}

void JobGraph::begin(Job& job, Executor& executor) {
    try {
        if (!job.verdict) check(job);
    } catch (const Needs& needs) {
        return resume_after(*needs.job, job, [this, &job](Executor& next) { begin(job, next); });
    }
    if (job.verdict->is_fresh()) return finish(job);
    job.root = std::make_unique<Step>(job.asset.base_name(), Action{job.recipe.compiler->type, job.recipe.settings});
    job.open_steps = 1;
    run_step(job, *job.root, executor);
}

void JobGraph::check(Job& job) {
    const auto embed_digest = [&](const std::string& name) -> std::optional<Digest> {
        try {
            return embedded_digest(job, name);
        } catch (const Error&) {
            return std::nullopt;
        }
    };
    FreshnessCheck freshness(workspace_, options_.compilers, job.platform);
    job.verdict = freshness.check(job.record, job.asset, job.recipe, embed_digest);
}

void JobGraph::run_step(Job& job, Step& step, Executor& executor) {
    try {
        runner_.run(job, step, executor);
    } catch (const Needs& needs) {
        return resume_after(*needs.job, job, [this, &job, &step](Executor& next) { run_step(job, step, next); });
    } catch (const BlobLost&) {
        job.lost_blob = true;
    }
    job.open_steps += static_cast<int>(step.children.size());
    for (Step& child : step.children) {
        const Cost cost = estimate_cost(workspace_, options_.compilers, job, child);
        scheduler_.submit({cost, true, [this, &job, &child](Executor& next) { run_step(job, child, next); }});
    }
    if (--job.open_steps == 0) finish(job);
}

void JobGraph::finish(Job& job) {
    std::unique_lock lock(mutex_);
    job.publishes = job.wanted;
    const bool may_restart = job.restarts < most_restarts;
    lock.unlock();

    job.ran |= job.root && any_ran(*job.root);
    std::optional<Embedded> embedded;
    try {
        if (job.lost_blob && !may_restart)
            job.root->failure = Diagnostic{.message = "the cache keeps losing its files"};
        if (!job.lost_blob || !may_restart) embedded = conclude_(job);
    } catch (const BlobLost&) {
        job.lost_blob = true;
    }
    job.root.reset();
    job.at_hand.clear();

    lock.lock();
    if (!embedded) return restart(job, job.verdict);
    if (job.wanted != job.publishes) return restart(job, std::nullopt);
    job.embedded = *embedded;
    job.done = true;
    ++counts_.done;
    done_seconds_ += job.cost.seconds;
    for (auto& task : std::exchange(job.waiting, {})) scheduler_.submit(std::move(task));
    if (options_.on_asset && !job.deferred) options_.on_asset(job.report, progress());
}

void JobGraph::announce(const Job& job) {
    const std::lock_guard lock(mutex_);
    if (options_.on_asset) options_.on_asset(job.report, progress());
}

void JobGraph::resume_after(Job& needed, const Job& job, std::function<void(Executor&)> work) {
    Scheduler::Task task{job.cost, true, std::move(work)};
    const std::lock_guard lock(mutex_);
    if (needed.done) return scheduler_.submit(std::move(task));
    needed.waiting.push_back(std::move(task));
}

void JobGraph::require(const Job& from, const std::string& name) {
    const Target target{index_.find(name), from.target.platform};
    const std::lock_guard lock(mutex_);
    Job& job = obtain(target);
    if (!std::exchange(job.wanted, true) && job.done) restart(job, std::nullopt);
}

std::pair<Job*, Embedded> JobGraph::await(Job& from, const std::string& name) {
    const Target target{index_.find(name), from.target.platform};
    const std::lock_guard lock(mutex_);
    Job& job = obtain(target);
    if (job.done) {
        if (!job.embedded.problem.empty()) throw Error(fmt::format("can't embed '{}': {}", name, job.embedded.problem));
        return {&job, job.embedded};
    }
    std::set<const Job*> seen;
    if (std::vector chain{from.asset.name}; find_chain(job, from, seen, chain)) {
        throw Error("assets embed each other in a cycle: " + join(chain, " -> "));
    }
    from.embeds.push_back(&job);
    throw Needs{&job};
}

std::optional<Digest> JobGraph::embedded_digest(Job& from, const std::string& name) {
    return await(from, name).second.digest;
}

Bytes JobGraph::embedded_bytes(Job& from, const std::string& name) {
    const auto [job, embedded] = await(from, name);
    try {
        return runner_.blob(embedded.source, embedded.digest.value());
    } catch (const BlobLost&) {
        const std::lock_guard lock(mutex_);
        if (job->restarts >= most_restarts) throw Error(fmt::format("the cache keeps losing '{}'", name));
        if (job->done) restart(*job, lost_from_cache);
        from.embeds.push_back(job);
        throw Needs{job};
    }
}

Job& JobGraph::obtain(Target target) {
    const bool is_new = !find(target);
    Job& job = job_for(target);
    if (is_new) {
        job.cost = estimate_cost(workspace_, job);
        count_in(job);
        scheduler_.submit({job.cost, true, [this, &job](Executor& executor) { begin(job, executor); }});
    }
    return job;
}

void JobGraph::count_in(const Job& job) {
    ++counts_.total;
    total_seconds_ += job.cost.seconds;
}

void JobGraph::restart(Job& job, std::optional<Verdict> verdict) {
    if (std::exchange(job.done, false)) count_in(job);
    ++job.restarts;
    job.verdict = std::move(verdict);
    job.force = false;
    job.lost_blob = false;
    job.deferred.reset();
    scheduler_.submit({job.cost, true, [this, &job](Executor& executor) { begin(job, executor); }});
}

Progress JobGraph::progress() const {
    return {counts_.done, counts_.total, total_seconds_ > 0 ? done_seconds_ / total_seconds_ : 0};
}

} // namespace smelt::engine
