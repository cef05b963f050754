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
      oracle_(workspace.root(), roster.catalog(), options.compilers),
      runner_(workspace, options.compilers, oracle_, *this),
      scheduler_(options.jobs, options.memory_budget, options.make_executor),
      standings_(roster.size() * platform_count_) {}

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

void JobGraph::submit(const Job& job, Cost cost, std::function<void(Executor&)> work) {
    scheduler_.submit({cost, true, std::move(work), job.target.asset});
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
        scheduler_.submit({cost, false,
                           [this, batch = std::move(batch)](Executor& executor) {
                               executor.set_batching(batch.size() > 1);
                               for (Job* job : batch) begin(*job, executor);
                               executor.set_batching(false);
                           },
                           first / platform_count_});
    }
}

void JobGraph::begin(Job& job, Executor& executor) {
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
        return resume_after(*needs.job, job, [this, &job](Executor& next) { begin(job, next); });
    }
    if (job.verdict->is_fresh()) return finish(job);
    if (Resident* resident = options_.resident) {
        if (job.verdict->kind == Verdict::Kind::FailedBefore && !resident->retries_failures) {
            job.report = {job.asset.name, roster_.catalog().platforms[job.target.platform], Status::Failed};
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
    run_step(job, *job.root, executor);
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

void JobGraph::run_step(Job& job, Step& step, Executor& executor) {
    try {
        if (enter(job, executor)) runner_.run(job, step, executor);
    } catch (const Needs& needs) {
        leave(job, executor);
        return resume_after(*needs.job, job, [this, &job, &step](Executor& next) { run_step(job, step, next); });
    } catch (const BlobLost&) {
        job.lost_blob = true;
    }
    leave(job, executor);
    job.open_steps += static_cast<int>(step.children.size());
    for (Step& child : step.children) {
        const Cost cost = estimate_cost(workspace_, options_.compilers, job, child);
        submit(job, cost, [this, &job, &child](Executor& next) { run_step(job, child, next); });
    }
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

void JobGraph::resume_after(Job& needed, const Job& job, std::function<void(Executor&)> work) {
    Scheduler::Task task{job.cost, true, std::move(work), job.target.asset};
    scheduler_.pass_hurry(job.target.asset, needed.target.asset);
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
        submit(job, job.cost, [this, &job](Executor& executor) { begin(job, executor); });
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
    job.lost_blob = false;
    job.deferred.reset();
    submit(job, job.cost, [this, &job](Executor& executor) { begin(job, executor); });
}

Progress JobGraph::progress() const {
    return {counts_.done, counts_.total, total_seconds_ > 0 ? done_seconds_ / total_seconds_ : 0};
}

} // namespace smelt::engine
