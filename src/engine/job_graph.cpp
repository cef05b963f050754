#include "engine/job_graph.hpp"

#include "engine/cost.hpp"

namespace smelt::engine {
namespace {

const Verdict forced{Verdict::Kind::Stale, "forced"};
const Verdict newly_required{Verdict::Kind::Stale, "only embedded until now"};

class Lookout final : public Executor {
    Outcome run(const Compiler&, const Action&, std::vector<Bytes>, const Supplier&) override { throw Declined{}; }
    Crew crew() const override { return Crew::Lookout; }
    void set_batching(bool) override {}
    void set_threads(int) override {}
};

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
