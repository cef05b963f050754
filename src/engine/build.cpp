#include "engine/build.hpp"

#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "engine/cost.hpp"
#include "engine/job_graph.hpp"
#include "engine/publisher.hpp"
#include "os/interrupt.hpp"

#include <fmt/core.h>

#include <deque>
#include <unordered_set>

namespace smelt::engine {
namespace {

/// Long enough that neighbours share open folders, short enough to share out evenly.
constexpr std::size_t assets_per_piece = 256;

void fail(Record& attempt, const Asset& asset) {
    attempt.diagnostics.push_back(current_failure());
    attempt.diagnostics.back().place.file = asset.source;
    attempt.failed = true;
}

void refuse_repeated_products(const Record& attempt) {
    std::unordered_set<std::string> seen;
    for (const Product& product : attempt.products) {
        if (!seen.insert(fold_case(product.name)).second) throw Error(fmt::format("it makes '{}' twice", product.name));
    }
}

/// A dry run can't ask the compiler, so it goes by what is declared and what was made before.
void guess_products(Record& attempt, const Job& job) {
    attempt.products.clear();
    for (const auto& name : job.recipe.declared_products)
        attempt.products.push_back({name.resolve(job.asset.base_name())});
    const bool named_alike =
        job.record.recipe == job.recipe.digest && job.record.product_name == job.asset.product_name;
    if (!named_alike && !attempt.products.empty()) return;
    for (const Product& product : job.record.products) {
        if (std::ranges::count(attempt.products, product.name, &Product::name) == 0) {
            attempt.products.push_back({product.name});
        }
    }
}

/// One build, in three phases: survey every asset, run the jobs, settle what had to wait for all of them.
class Build {
public:
    Build(Workspace& workspace, const Catalog& catalog, const BuildOptions& options)
        : workspace_(workspace), state_(workspace.state()), catalog_(catalog), options_(options),
          graph_(workspace, catalog, options, std::bind_front(&Build::conclude, this)),
          platforms_(catalog.platforms.size()) {}

    Report run() {
        for (std::size_t platform = 0; platform < platforms_.size(); ++platform) {
            survey(platform);
            remove_orphans(platform, false);
        }
        try {
            graph_.run();
            publish_deferred();
            for (std::size_t platform = 0; platform < platforms_.size(); ++platform) fail_clashes(platform);
        } catch (const os::Interrupted&) {
            report_.interrupted = true;
        }
        for (std::size_t platform = 0; platform < platforms_.size(); ++platform) remove_orphans(platform, true);
        if (!workspace_.read_only()) workspace_.journal().settle();
        return collect_report();
    }

private:
    struct Platform {
        std::map<std::string, Record> orphans;
        /// Made at first need: a build that changes nothing shouldn't pay for indexing every product.
        std::optional<Publisher> publisher;
        std::once_flag publisher_made;
    };

    bool is_selected(const Asset& asset) const { return options_.selection.includes(asset.name, asset.source); }

    Publisher& publisher(std::size_t index) {
        Platform& platform = platforms_[index];
        std::call_once(platform.publisher_made, [&] { platform.publisher.emplace(workspace_, catalog_, index); });
        return *platform.publisher;
    }

    /// Makes a job for each selected asset that isn't simply fresh. When nothing has changed, this is the whole build.
    void survey(std::size_t platform) {
        const RecordTable& table = state_.table(catalog_.platforms[platform]);
        std::atomic<std::size_t> living_records = 0;
        parallel_for(catalog_.assets.size(), assets_per_piece, [&](std::size_t begin, std::size_t end) {
            FreshnessCheck freshness(workspace_, options_.compilers, catalog_.platforms[platform]);
            Record record;
            std::size_t found = 0;
            for (std::size_t asset = begin; asset < end && os::interrupt_signal() == 0; ++asset) {
                const bool has_record = table.find(catalog_.assets[asset].name, record);
                found += has_record ? 1 : 0;
                if (!has_record) record = {};
                if (is_selected(catalog_.assets[asset])) survey({asset, platform}, record, freshness);
            }
            living_records += found;
        });
        surveyed_all_ = os::interrupt_signal() == 0;
        report_.interrupted |= !surveyed_all_;
        if (living_records < table.size()) find_orphans(platform);
    }

    void survey(Target target, Record& record, FreshnessCheck& freshness) {
        const Asset& asset = catalog_.assets[target.asset];
        std::optional<Verdict> verdict;
        if (options_.force) {
            verdict = {Verdict::Kind::Stale, "forced"};
        } else if (std::ranges::count(record.inputs, Input::Kind::Embed, &Input::kind) == 0) {
            verdict = freshness.check(record, asset, (*asset.recipes)[target.platform], {});
        }
        const bool fresh = verdict && verdict->is_fresh();
        if (fresh && record.requirements.empty() && record.diagnostics.empty()) {
            if (verdict->kind == Verdict::Kind::Restamped) {
                state_.put(catalog_.platforms[target.platform], asset.name, record);
            }
            return;
        }
        Job& job = graph_.job_for(target);
        job.record = record;
        job.verdict = std::move(verdict);
        job.force = options_.force;
        if (!fresh) job.cost = estimate_cost(workspace_, job);
    }

    void find_orphans(std::size_t platform) {
        std::unordered_set<std::string_view> living(catalog_.assets.size());
        for (const Asset& asset : catalog_.assets) living.insert(asset.name);
        const RecordTable& table = state_.table(catalog_.platforms[platform]);
        for (const auto name : table.names()) {
            Record record;
            if (living.contains(name) || !table.find(name, record)) continue;
            const auto hides_it = [&](const std::string& folder) { return is_within(record.source.name, folder); };
            if (std::ranges::any_of(catalog_.unreadable_folders, hides_it)) continue;
            if (options_.selection.includes(name, record.source.name))
                platforms_[platform].orphans.emplace(name, record);
        }
    }

    void remove_orphans(std::size_t platform, bool last_call) {
        for (auto& [name, record] : platforms_[platform].orphans) {
            try {
                publisher(platform).remove_orphan(name, record, last_call);
            } catch (const Error& error) {
                if (last_call) report_.diagnostics.push_back(error.diagnostic());
            }
        }
    }

    Embedded conclude(Job& job) {
        const bool fresh = job.verdict->is_fresh();
        Record attempt = fresh ? job.record : summarize_steps(job);
        const bool guessed = workspace_.read_only() && !fresh && any_ran(*job.root);

        Embedded embedded{.source = attempt.source};
        if (!guessed && !attempt.products.empty()) embedded.digest = attempt.products.front().digest;
        if (!guessed && attempt.products.empty()) embedded.problem = "it has no products";
        if (attempt.failed) embedded.problem = "it failed";

        if (guessed) guess_products(attempt, job);
        if (guessed || attempt.failed) attempt.requirements = job.record.requirements;
        start_requirements(job, attempt, !guessed && !attempt.failed);

        if (!job.publishes) {
            describe(job, attempt);
        } else if (!fresh || attempt.failed) {
            commit(job, std::move(attempt));
        } else {
            if (job.verdict->kind == Verdict::Kind::Restamped) state_.put(job.platform, job.asset.name, job.record);
            describe(job, job.record);
        }
        return embedded;
    }

    void start_requirements(const Job& job, Record& attempt, bool must_exist) {
        for (const std::string& name : attempt.requirements) {
            try {
                graph_.require(job, name);
            } catch (const Error&) {
                if (must_exist) fail(attempt, job.asset);
            }
        }
    }

    /// Publishes an attempt, or records its failure, or puts it off while its product names are contested.
    void commit(Job& job, Record attempt) {
        const auto blob = [&](const Digest& digest) {
            auto at_hand = job.at_hand.extract(digest);
            return at_hand ? std::move(at_hand.mapped()) : graph_.runner().blob(attempt.source, digest);
        };
        try {
            if (!attempt.failed) {
                refuse_repeated_products(attempt);
                Publisher& to = publisher(job.target.platform);
                if (!job.deferred && !to.claim(job, attempt)) {
                    job.deferred = std::move(attempt);
                    return;
                }
                to.publish(job, attempt, blob);
            }
        } catch (const std::exception&) {
            fail(attempt, job.asset);
        }
        if (attempt.failed) {
            attempt.products = std::move(job.record.products);
            attempt.withheld = std::move(job.record.withheld);
            attempt.requirements = std::move(job.record.requirements);
            job.record = std::move(attempt);
        }
        state_.remember(job.recipe);
        state_.put(job.platform, job.asset.name, job.record);
        describe(job, job.record);
    }

    void publish_deferred() {
        for (const auto& job : graph_.jobs()) {
            if (!job || !job->deferred) continue;
            Record attempt = *job->deferred;
            try {
                commit(*job, attempt);
            } catch (const BlobLost&) {
                attempt.diagnostics.push_back({Severity::Error, {job->asset.source}, "the cache lost it; build again"});
                attempt.failed = true;
                commit(*job, attempt);
            }
        }
    }

    void fail_clashes(std::size_t platform) {
        // A fresh asset can clash with a new one that isn't selected; otherwise clashes come only from jobs.
        if (!options_.selection.is_everything()) publisher(platform);
        auto& made = platforms_[platform].publisher;
        if (!made) return;
        const auto is_being_built = [&](const Claim& claim) {
            const Job* job = graph_.jobs()[claim.asset * platforms_.size() + platform].get();
            return job ? job->publishes : is_selected(catalog_.assets[claim.asset]);
        };
        std::vector<Claim> clashes = made->contested();
        std::erase_if(clashes, [&](const Claim& claim) {
            return !is_being_built(claim) && std::ranges::none_of(made->rivals(claim), is_being_built);
        });
        for (const Claim& claim : clashes) {
            Job& job = graph_.job_for({claim.asset, platform});
            if (!std::exchange(job.publishes, true)) {
                // It took no part in this build, so the errors in its record are an earlier one's.
                std::erase_if(job.record.diagnostics, [](const auto& old) { return old.severity == Severity::Error; });
                job.record.source.name = job.asset.source;
                job.done = true;
            }
            made->lose_clash(job, claim);
            state_.put(job.platform, job.asset.name, job.record);
            describe(job, job.record);
            if (!job.deferred) graph_.announce(job);
        }
        for (const auto& job : graph_.jobs()) {
            if (job && job->deferred && job->target.platform == platform) graph_.announce(*job);
        }
    }

    void describe(Job& job, const Record& record) const {
        AssetReport& report = job.report;
        const bool was_stale = job.verdict && !job.verdict->is_fresh();
        report.name = job.asset.name;
        report.platform = job.platform;
        report.reason = was_stale ? job.verdict->reason : record.failed ? "another asset changed" : report.reason;
        report.failed_before = was_stale && job.verdict->kind == Verdict::Kind::FailedBefore;
        report.diagnostics = record.diagnostics;
        report.products.clear();
        if (job.publishes) {
            for (const Product& product : record.products) report.products.push_back(product.name);
        }

        report.status = job.ran ? Status::Built : was_stale && job.publishes ? Status::Cached : Status::Fresh;
        if (record.failed) report.status = Status::Failed;
        if (!options_.warnings_are_errors || report.diagnostics.empty()) return;
        report.status = Status::Failed;
        if (report.reason.empty()) report.reason = "it has warnings";
        for (Diagnostic& diagnostic : report.diagnostics) diagnostic.severity = Severity::Error;
    }

    Report collect_report() {
        const auto jobs = graph_.jobs();
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            if (!jobs[i]) {
                report_.silently_fresh += surveyed_all_ && is_selected(catalog_.assets[i / platforms_.size()]) ? 1 : 0;
            } else if (jobs[i]->done && !jobs[i]->report.name.empty()) {
                report_.assets.push_back(std::move(jobs[i]->report));
            }
        }
        for (const Platform& platform : platforms_) {
            if (platform.publisher)
                std::ranges::move(platform.publisher->removed(), std::back_inserter(report_.removed));
        }
        return std::move(report_);
    }

    Workspace& workspace_;
    State& state_;
    const Catalog& catalog_;
    const BuildOptions& options_;
    JobGraph graph_;
    std::deque<Platform> platforms_;
    bool surveyed_all_ = false;
    Report report_;
};

} // namespace

Report build(Workspace& workspace, const Catalog& catalog, const BuildOptions& options) {
    workspace.load();
    return Build(workspace, catalog, options).run();
}

} // namespace smelt::engine
