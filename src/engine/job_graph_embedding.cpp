// How one job gets the products of another.

#include "base/text.hpp"
#include "engine/job_graph.hpp"

#include <fmt/core.h>

#include <set>

namespace smelt::engine {
namespace {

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

void JobGraph::resume_after(Job& needed, Scheduler::Task task) {
    scheduler_.pass_hurry(task.owner, needed.target.asset);
    const std::lock_guard lock(mutex_);
    if (needed.done) return scheduler_.submit(std::move(task));
    needed.waiting.push_back(std::move(task));
}

} // namespace smelt::engine
