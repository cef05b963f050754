#include "engine/conclusion.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "engine/step_summary.hpp"
#include "engine/timed.hpp"
#include "engine/windows_names.hpp"

#include <fmt/core.h>

#include <set>
#include <unordered_set>

namespace smelt::engine {
namespace {

void fail(Record& attempt, const Asset& asset, std::string message) {
    attempt.diagnostics.push_back({Severity::Error, {asset.source}, std::move(message)});
    attempt.failed = true;
}

void refuse_repeated_products(const Record& attempt) {
    std::unordered_set<std::string> seen;
    for (const Product& product : attempt.products) {
        if (!seen.insert(fold_case(product.name)).second) throw Error(fmt::format("it makes '{}' twice", product.name));
    }
    for (const Product& product : attempt.products) {
        for (auto folder = folder_of(product.name); !folder.empty() && folder != "/"; folder = folder_of(folder)) {
            if (seen.contains(fold_case(folder)))
                throw Error(fmt::format("it makes '{}' as a file and as a folder", folder));
        }
    }
}

/// Of the first only, since the rest are most likely named after the same source.
void warn_of_unportable_name(Record& attempt, const Asset& asset) {
    for (const Product& product : attempt.products) {
        const std::string why = why_windows_refuses(product.name);
        if (why.empty()) continue;
        attempt.diagnostics.push_back({Severity::Warning,
                                       {asset.source},
                                       fmt::format("Windows would refuse the product '{}', as {}", product.name, why)});
        return;
    }
}

/// A dry run can't ask the compiler, so it goes by what is declared and what was made before.
std::vector<Product> guess_products(const Job& job) {
    std::vector<Product> products;
    products.reserve(job.recipe.declared_products.size());
    for (const auto& name : job.recipe.declared_products) products.push_back({name.resolve(job.asset.base_name())});
    const bool named_alike =
        job.record.recipe == job.recipe.digest && job.record.product_name == job.asset.product_name;
    if (!named_alike && !products.empty()) return products;
    for (const Product& product : job.record.products) {
        if (std::ranges::count(products, product.name, &Product::name) == 0) products.push_back({product.name});
    }
    return products;
}

/// The journal gives back a failed asset's last good products, with no digests, but not what they refer to.
bool has_unknown_needs(const Record& record) {
    return record.requirements.empty() && std::ranges::count(record.products, Digest{}, &Product::digest) > 0;
}

/// The assets that have products only because something required them.
std::vector<std::string> published_on_demand(const Catalog& catalog, const RecordTable& table) {
    std::vector<std::string> names;
    Record record;
    for (const Asset& asset : catalog.assets) {
        if (asset.on_demand && table.find(asset.name, record) && !record.embedded_only) names.push_back(asset.name);
    }
    return names;
}

/// A program that fails needn't say what it read. It was most likely what it read before, so those files count, as
/// they are now.
void assume_past_reads(Record& attempt, const Record& past, const std::string& root) {
    if (std::ranges::count(attempt.inputs, Input::Kind::Program, &Input::kind) == 0) return;
    std::set<std::string> known;
    for (const Input& input : attempt.inputs) {
        if (input.kind == Input::Kind::File) known.insert(input.name);
    }
    for (const Input& old : past.inputs) {
        if (old.kind != Input::Kind::File || known.contains(old.name)) continue;
        Input& now = attempt.inputs.emplace_back(Input::Kind::File, old.name);
        now.digest = digest_of_file(join_path(root, old.name), now.stamp);
    }
}

/// Another asset may have taken a name while this one was away, since what is absent claims nothing.
bool has_its_products(const Job& job, const Workspace& workspace) {
    const std::string folder = workspace.platform_folder(job.folder);
    return std::ranges::all_of(job.record.products, [&](const Product& product) {
        return os::stamp_of(join_path(folder, product.name)) == product.stamp;
    });
}

Embedded offer_for_embedding(const Record& attempt, bool guessed) {
    if (attempt.failed) return {.problem = "it failed"};
    if (guessed) return {};
    return {attempt.offered(), attempt.source};
}

} // namespace

Conclusions::Conclusions(Workspace& workspace, const BuildOptions& options, JobGraph& graph)
    : workspace_(workspace), catalog_(graph.roster().catalog()), options_(options), graph_(graph),
      publishers_(catalog_.platforms.size()) {}

/// Indexing every product is a third of the work when one file of a million has changed. The last build has done it,
/// and found no clash, if all that is stale now was published by then under the same recipe and name.
void Conclusions::notice_settled_names() {
    for (LazyPublisher& lazy : publishers_) lazy.is_settled = options_.focus() || options_.selection.is_everything();
    if (options_.focus()) return;
    for (const Standing& standing : graph_.standings()) {
        const Job* job = standing.job.get();
        if (!job) continue;
        bool& is_settled = publishers_[job->target.platform].is_settled;
        is_settled = is_settled && standing.published && !job->record.failed &&
                     job->record.recipe == job->recipe.digest && job->record.product_name == job->asset.product_name &&
                     has_its_products(*job, workspace_);
    }
}

Publisher& Conclusions::publisher(std::size_t platform) {
    LazyPublisher& lazy = publishers_[platform];
    std::call_once(lazy.made, [&] { lazy.value.emplace(workspace_, graph_.roster(), platform, lazy.is_settled); });
    return *lazy.value;
}

std::vector<std::string> Conclusions::removed() const {
    std::vector<std::string> paths;
    for (const LazyPublisher& lazy : publishers_) {
        if (lazy.value) std::ranges::move(lazy.value->removed(), std::back_inserter(paths));
    }
    return paths;
}

Embedded Conclusions::conclude(Job& job) {
    const Timed timed(options_, "publish", job.asset.name);
    const bool fresh = job.verdict->is_fresh();
    const bool guessed = !fresh && any_step(*job.root, &Step::skipped);
    Record attempt = fresh ? job.record : summarize_steps(job);
    Embedded embedded = offer_for_embedding(attempt, guessed);

    if (guessed) attempt.products = guess_products(job);
    if (!fresh && !attempt.failed && job.publishes) warn_of_unportable_name(attempt, job.asset);
    if (guessed || attempt.failed) attempt.requirements = job.record.requirements;
    if (attempt.failed && has_unknown_needs(job.record) && options_.selection.is_everything() && !options_.focus())
        attempt.requirements = published_on_demand(catalog_, workspace_.state().table(job.folder));
    start_requirements(job, attempt, !guessed && !attempt.failed);

    if (job.publishes && (!fresh || attempt.failed)) {
        commit(job, std::move(attempt));
        return embedded;
    }
    if (job.verdict->kind == Verdict::Kind::Restamped) workspace_.state().put(job.folder, job.asset.name, job.record);
    describe(job, attempt);
    if (!fresh && !guessed) remember_embedding(job, std::move(attempt));
    return embedded;
}

/// Spares the next build a look in the cache. A record that owns products stays as it is.
void Conclusions::remember_embedding(Job& job, Record attempt) {
    const bool is_new = job.record.source.name.empty();
    const bool only_fills_cache = !options_.publishes && options_.selection.is_everything();
    if (!(job.asset.on_demand || only_fills_cache) || !(is_new || job.record.embedded_only)) return;
    attempt.embedded_only = true;
    attempt.unpublished = std::move(attempt.products);
    attempt.products.clear();
    job.record = std::move(attempt);
    workspace_.state().remember(job.recipe);
    workspace_.state().put(job.folder, job.asset.name, job.record);
}

void Conclusions::start_requirements(const Job& job, Record& attempt, bool must_exist) {
    for (const std::string& name : attempt.requirements) {
        try {
            graph_.require(job, name);
        } catch (const Error& error) {
            if (must_exist) fail(attempt, job.asset, error.what());
        }
    }
}

/// Publishes an attempt, or records its failure, or puts it off while its product names are contested.
void Conclusions::commit(Job& job, Record attempt) {
    const auto blob = [&](const Digest& digest) {
        auto at_hand = job.at_hand.extract(digest);
        return at_hand ? std::move(at_hand.mapped()) : graph_.runner().blob(attempt.source, digest);
    };
    try {
        if (!attempt.failed) {
            refuse_repeated_products(attempt);
            Publisher& to = publisher(job.target.platform);
            if (!job.deferred && !to.claim(job, attempt)) {
                // A damaged blob must come to light now, while the job can still start again.
                for (const Product& product : attempt.products) {
                    if (!workspace_.read_only()) graph_.runner().blob(attempt.source, product.digest);
                }
                job.deferred = std::move(attempt);
                return;
            }
            to.publish(job, attempt, blob);
        }
    } catch (const std::exception&) {
        fail(attempt, job.asset, current_failure().message);
    }
    if (attempt.failed) {
        assume_past_reads(attempt, job.record, workspace_.root());
        attempt.embedded_only = false;
        attempt.products = std::move(job.record.products);
        attempt.withheld = std::move(job.record.withheld);
        attempt.requirements = std::move(job.record.requirements);
        job.record = std::move(attempt);
    }
    workspace_.state().remember(job.recipe);
    workspace_.state().put(job.folder, job.asset.name, job.record);
    describe(job, job.record);
}

void Conclusions::settle_contested_names() {
    std::vector<Job*> deferred;
    for (const Standing& standing : graph_.standings()) {
        if (standing.job && standing.job->deferred) deferred.push_back(standing.job.get());
    }
    for (const Job* job : deferred) publisher(job->target.platform).claim(*job, *job->deferred);
    for (Job* job : deferred) {
        try {
            // What nobody claims any more goes first, since another may need a file's name for a folder.
            publisher(job->target.platform).remove_orphan(job->asset.name, job->record, false);
        } catch (const Error& error) {
            fail(*job->deferred, job->asset, error.what());
        }
    }
    for (Job* job : deferred) {
        try {
            commit(*job, *job->deferred);
        } catch (const BlobLost&) {
            fail(*job->deferred, job->asset, "the cache lost its product; build again");
            commit(*job, *job->deferred);
        }
    }
    for (std::size_t platform = 0; platform < publishers_.size(); ++platform) {
        // A fresh asset can clash with a new one that isn't selected; otherwise clashes come only from jobs.
        if (publishers_[platform].value || !options_.selection.is_everything()) fail_clashes(platform);
    }
    for (const Job* job : deferred) graph_.announce(*job);
}

void Conclusions::fail_clashes(std::size_t platform) {
    Publisher& names = publisher(platform);
    const auto is_being_built = [&](const Claim& claim) { return graph_.standing({claim.asset, platform}).wanted; };
    std::vector<Claim> clashes = names.contested();
    std::erase_if(clashes, [&](const Claim& claim) {
        return !is_being_built(claim) && std::ranges::none_of(names.rivals(claim), is_being_built);
    });

    for (const Claim& claim : clashes) {
        Job& job = graph_.job_for({claim.asset, platform});
        if (!std::exchange(job.publishes, true)) {
            // It took no part in this build, so the errors in its record are an earlier one's.
            std::erase_if(job.record.diagnostics, [](const auto& old) { return old.severity == Severity::Error; });
            if (job.record.source.name.empty()) job.record.source.name = job.asset.source;
            job.done = true;
        }
        names.lose_clash(job, claim);
        workspace_.state().put(job.folder, job.asset.name, job.record);
        describe(job, job.record);
        if (!job.deferred) graph_.announce(job);
    }
}

void Conclusions::describe(Job& job, const Record& record) const {
    AssetReport& report = job.report;
    const bool was_stale = job.verdict && !job.verdict->is_fresh();
    report.name = job.asset.name;
    report.platform = job.platform;
    report.failed_before = was_stale && job.verdict->kind == Verdict::Kind::FailedBefore;
    report.diagnostics = record.diagnostics;
    report.products.clear();
    if (job.publishes) {
        for (const Product& product : record.products) report.products.push_back(product.name);
    }

    if (record.failed || (options_.warnings_are_errors && !record.diagnostics.empty())) {
        report.status = Status::Failed;
        if (report.reason.empty()) report.reason = record.failed ? "another asset changed" : "it has warnings";
    } else {
        report.status = job.ran ? Status::Built : was_stale && job.publishes ? Status::Cached : Status::Fresh;
    }
    if (was_stale) report.reason = job.verdict->reason;
    if (!options_.warnings_are_errors) return;
    for (Diagnostic& diagnostic : report.diagnostics) diagnostic.severity = Severity::Error;
}

} // namespace smelt::engine
