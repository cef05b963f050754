#include "engine/job_graph.hpp"

#include "base/text.hpp"
#include "engine/cost.hpp"

#include <fmt/core.h>

#include <set>

namespace smelt::engine {
namespace {

/// Each restart repairs one lost blob, so only a cache that keeps losing them gets this far.
constexpr int most_restarts = 64;

const Verdict forced{Verdict::Kind::Stale, "forced"};
const Verdict newly_required{Verdict::Kind::Stale, "only embedded until now"};
const Verdict lost_from_cache{Verdict::Kind::Stale, "missing from the cache"};

class Lookout final : public Executor {
    Outcome run(const Compiler&, const Action&, std::vector<Bytes>, const Supplier&) override { throw Declined{}; }
    Crew crew() const override { return Crew::Lookout; }
    void set_batching(bool) override {}
    void set_threads(int) override {}
};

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

Digest digest_to_embed(std::span<const Product> products, const Input& wanted) {
    if (const auto digest = digest_of_part(products, wanted.part)) return *digest;
    throw Error(fmt::format("can't embed '{}': it has no {}", wanted.name,
                            wanted.part.empty() ? "products" : "product '" + wanted.part + "'"));
}

} // namespace

JobGraph::JobGraph(Workspace& workspace, Roster& roster, const BuildOptions& options)
    : workspace_(workspace), roster_(roster), platform_count_(roster.catalog().platforms.size()), options_(options),
      oracle_(workspace.root(), roster.catalog(), options.compilers), runner_(workspace, options, oracle_, *this),
      scheduler_(options.jobs, options.memory_budget, options.make_executor),
      standings_(roster.size() * platform_count_) {
    scheduler_.hire(Crew::Lookout, options.remote.lookouts, [] { return std::make_unique<Lookout>(); });
    scheduler_.hire(Crew::Farm, options.remote.farm_slots, options.remote.make_farm_executor);
}

Standing& JobGraph::standing(Target target) {
    const std::size_t first = target.asset * platform_count_;
    if (first >= standings_.size()) standings_.resize(first + platform_count_);
    return standings_[first + target.platform];
}

Job& JobGraph::job_for(Target target) {
    auto& job = standing(target).job;
    if (!job) {
        job = std::make_unique<Job>(roster_, target);
        job->force = options_.force && options_.selection.includes(job->asset.name, job->asset.source);
        job->force |= options_.resident && std::ranges::binary_search(options_.resident->forced, target.asset);
        if (job->force) job->verdict = forced;
        workspace_.state().table(job->folder).find(job->asset.name, job->record);
    }
    return *job;
}

void JobGraph::run(Conclude conclude) {
    conclude_ = std::move(conclude);
    submit_roots();
    for (std::size_t i = 0; i < standings_.size(); ++i) {
        const Standing& root = standings_[i];
        if (root.wanted && root.fresh && root.links && options_.publishes)
            reach({i / platform_count_, i % platform_count_}, true);
    }
    if (options_.on_start) options_.on_start(progress());
    if (!options_.resident) return scheduler_.run();

    scheduler_.hurry(options_.resident->urgent);
    const std::unique_ptr<Resident, void (*)(Resident*)> steered(options_.resident,
                                                                 [](Resident* one) { one->on_steerable(nullptr); });
    steered->on_steerable(this);
    scheduler_.run();
}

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

void JobGraph::begin(Job& job, Shift& shift) {
    std::unique_lock lock(mutex_);
    if (job.is_cancelled) return mark_done(job, {.problem = "it was cancelled"});
    if (std::exchange(job.is_outdated, false)) {
        job.force |= std::exchange(job.forces_next, false);
        job.verdict = job.force ? std::optional(forced) : std::nullopt;
    }
    lock.unlock();
    try {
        if (!job.verdict) check(job);
    } catch (const Needs& needs) {
        return resume_after(*needs.job, beginning_of(job));
    }
    if (job.verdict->is_fresh()) return finish(job);
    if (Resident* resident = options_.resident) {
        // One that only lost a name to another can still be embedded, which takes its result.
        const bool is_hopeless = job.verdict->kind == Verdict::Kind::FailedBefore && job.record.withheld.empty();
        if (is_hopeless && !resident->retries_failures) {
            job.report = {job.asset.name, job.platform, Status::Failed};
            job.report.diagnostics = job.record.diagnostics;
            job.report.failed_before = true;
            lock.lock();
            return job.is_outdated ? restart(job, std::nullopt) : mark_done(job, {.problem = "it failed"});
        }
        resident->on_begun(job.asset, job.target.platform, job.cost.seconds);
    }
    job.root = std::make_unique<Step>(job.asset.base_name(),
                                      Action{job.recipe.compiler->type, job.recipe.settings, {}, job.asset.arguments});
    job.open_steps = 1;
    run_step(job, *job.root, shift);
}

void JobGraph::check(Job& job) {
    const auto embed_digest = [&](const Input& recorded) -> std::optional<Digest> {
        try {
            return embedded_digest(job, recorded);
        } catch (const Error&) {
            return std::nullopt;
        }
    };
    FreshnessCheck freshness(workspace_, oracle_, options_.compilers, roster_.catalog(), job.target.platform);
    job.verdict = freshness.check(job.record, job.asset, embed_digest);
}

void JobGraph::run_step(Job& job, Step& step, Shift& shift) {
    Executor& executor = shift.executor;
    try {
        if (enter(job, executor)) runner_.run(job, step, executor);
    } catch (const Needs& needs) {
        leave(job, executor);
        return resume_after(*needs.job, running_of(job, step, job.cost));
    } catch (const Declined&) {
        leave(job, executor);
        step.is_looked_up = true;
        step.is_declined = executor.crew() == Crew::Farm;
        return shift.declined.push_back({&job, &step});
    } catch (const BlobLost&) {
        job.lost_blob = true;
    }
    leave(job, executor);
    job.open_steps += static_cast<int>(step.children.size());
    for (Step& child : step.children)
        scheduler_.submit(running_of(job, child, estimate_cost(workspace_, options_.compilers, job, child)));
    if (--job.open_steps == 0) finish(job);
}

void JobGraph::finish(Job& job) {
    std::unique_lock lock(mutex_);
    if (job.is_outdated || job.is_cancelled) {
        job.forces_next |= job.force;
        job.is_outdated = true;
        job.at_hand.clear();
        return restart(job, std::nullopt);
    }
    job.publishes = standing(job.target).wanted && options_.publishes;
    if (job.publishes && job.record.embedded_only && job.verdict->is_fresh()) return restart(job, newly_required);
    const bool may_restart = job.restarts < most_restarts;
    lock.unlock();

    job.ran |= job.root && any_step(*job.root, &Step::ran);
    job.report.from_team_cache |= job.root && any_step(*job.root, &Step::from_team_cache);
    job.report.from_farm |= job.root && any_step(*job.root, &Step::from_farm);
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
    if (standing(job.target).wanted && options_.publishes && !job.publishes) return restart(job, std::nullopt);
    if (options_.on_asset && !job.deferred && job.is_outdated) options_.on_asset(job.report, progress());
    job.is_outdated ? restart(job, std::nullopt) : mark_done(job, std::move(*embedded));
}

void JobGraph::mark_done(Job& job, Embedded embedded) {
    job.embedded = std::move(embedded);
    job.done = true;
    job.is_cancelled &= job.report.name.empty() || !job.embedded.problem.empty();
    if (job.is_cancelled) job.report = {};
    ++counts_.done;
    done_seconds_ += job.cost.seconds;
    for (auto& task : std::exchange(job.waiting, {})) scheduler_.submit(std::move(task));
    if (options_.on_asset && !job.deferred && !job.is_cancelled) options_.on_asset(job.report, progress());
}

void JobGraph::announce(const Job& job) {
    const std::lock_guard lock(mutex_);
    if (options_.on_asset) options_.on_asset(job.report, progress());
}

void JobGraph::resume_after(Job& needed, Scheduler::Task task) {
    scheduler_.pass_hurry(task.owner, needed.target.asset);
    const std::lock_guard lock(mutex_);
    if (needed.done) return scheduler_.submit(std::move(task));
    needed.waiting.push_back(std::move(task));
}

void JobGraph::require(const Job& from, const std::string& name) {
    const Target target{roster_.find(name), from.target.platform};
    const std::lock_guard lock(mutex_);
    if (options_.publishes) reach(target, true);
}

/// Follows fresh records' links without making jobs for them.
void JobGraph::reach(Target target, bool wanted) {
    for (std::vector<std::pair<std::size_t, bool>> open{{target.asset, wanted}}; !open.empty();) {
        const auto [asset, is_required] = open.back();
        open.pop_back();
        Standing& next = standing({asset, target.platform});
        const bool newly_wanted = is_required && !std::exchange(next.wanted, true);
        next.reached = true;
        if (next.job || !next.fresh || (next.wanted && !next.published)) {
            Job& job = obtain({asset, target.platform});
            if (newly_wanted && job.done) restart(job, std::nullopt);
        } else if (const auto links = std::move(next.links)) {
            for (const std::size_t other : links->required) open.emplace_back(other, true);
            for (const std::size_t other : links->embedded) open.emplace_back(other, false);
        }
    }
}

Job& JobGraph::await(Job& from, const std::string& name, std::unique_lock<std::mutex>& lock) {
    const Target target{roster_.find(name), from.target.platform};
    if (const std::string& maker = roster_.at(target.asset).name; fold_case(maker) != fold_case(name)) {
        throw Error(fmt::format("can't embed '{}': it is a by-product of '{}'", name, maker),
                    "give it a rule of its own");
    }
    lock = std::unique_lock(mutex_);
    standing(target).reached = true;
    Job& job = obtain(target);
    if (job.done) {
        if (!job.embedded.problem.empty()) throw Error(fmt::format("can't embed '{}': {}", name, job.embedded.problem));
        return job;
    }
    std::set<const Job*> seen;
    if (std::vector chain{from.asset.name}; find_chain(job, from, seen, chain)) {
        throw Error("assets embed each other in a cycle: " + join(chain, " -> "));
    }
    from.embeds.push_back(&job);
    throw Needs{&job};
}

std::optional<Digest> JobGraph::embedded_digest(Job& from, const Input& wanted) {
    std::unique_lock<std::mutex> lock;
    const auto& products = await(from, wanted.name, lock).embedded.products;
    return products ? std::optional(digest_to_embed(*products, wanted)) : std::nullopt;
}

Bytes JobGraph::embedded_bytes(Job& from, const Input& wanted) {
    const std::string& name = wanted.name;
    std::unique_lock<std::mutex> lock;
    Job* job = &await(from, name, lock);
    if (wanted.part == product_names) return serialize_names(job->embedded.products.value());
    const Digest digest = digest_to_embed(job->embedded.products.value(), wanted);
    const Input source = job->embedded.source;
    lock.unlock();
    try {
        return runner_.blob(source, digest);
    } catch (const BlobLost&) {
        lock.lock();
        if (job->restarts >= most_restarts) throw Error(fmt::format("the cache keeps losing '{}'", name));
        if (job->done) restart(*job, lost_from_cache);
        from.embeds.push_back(job);
        throw Needs{job};
    }
}

Job& JobGraph::obtain(Target target) {
    const bool is_new = !standing(target).job;
    Job& job = job_for(target);
    if (is_new) {
        job.cost = estimate_cost(workspace_, job);
        count_in(job);
        scheduler_.submit(beginning_of(job));
    }
    return job;
}

void JobGraph::count_in(const Job& job) {
    ++counts_.total;
    total_seconds_ += job.cost.seconds;
    if (options_.resident && job.verdict && !job.verdict->is_fresh())
        options_.resident->on_queued(job.asset, job.target.platform);
}

void JobGraph::restart(Job& job, std::optional<Verdict> verdict) {
    job.verdict = std::move(verdict);
    if (std::exchange(job.done, false)) count_in(job);
    ++job.restarts;
    job.force = false;
    job.has_lost_blobs |= job.lost_blob.exchange(false);
    job.deferred.reset();
    scheduler_.submit(beginning_of(job));
}

Progress JobGraph::progress() const {
    return {counts_.done, counts_.total, total_seconds_ > 0 ? done_seconds_ / total_seconds_ : 0};
}

} // namespace smelt::engine
