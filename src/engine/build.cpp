#include "engine/build.hpp"

#include "engine/conclusion.hpp"
#include "engine/staging.hpp"
#include "engine/survey.hpp"
#include "engine/timed.hpp"
#include "engine/trim.hpp"
#include "os/folders.hpp"
#include "os/interrupt.hpp"

#include <numeric>

namespace smelt::engine {
namespace {

/// Returns the errors of products that couldn't be removed.
std::vector<Diagnostic> remove_orphans(Conclusions& conclusions, std::span<Orphans> by_platform, bool last_call) {
    std::vector<Diagnostic> errors;
    for (std::size_t platform = 0; platform < by_platform.size(); ++platform) {
        for (auto& [name, record] : by_platform[platform]) {
            try {
                conclusions.publisher(platform).remove_orphan(name, record, last_call);
            } catch (const Error& error) {
                errors.push_back(error.diagnostic());
            }
        }
    }
    return errors;
}

/// Only a build that started from every root, and knows what each asset requires, knows what none of them reaches.
bool knows_what_is_reached(JobGraph& graph, const Selection& selection) {
    const auto is_cancelled = [](const Standing& standing) { return standing.job && standing.job->is_cancelled; };
    return selection.is_everything() && graph.roster().catalog().unreadable_folders.empty() &&
           std::ranges::none_of(graph.standings(), is_cancelled);
}

/// Removes what a script's `env.output` left when it came or went, which has moved the products within the folder.
std::vector<std::string> clean_other_layout(Workspace& workspace, const Catalog& catalog, const Selection& selection) {
    const std::string other = catalog.without_platform_folder ? catalog.platforms.front() : "";
    if (workspace.read_only() || !catalog.platform_folders.empty() || workspace.state().table(other).size() == 0)
        return {};
    return clean(workspace, {&other, 1}, selection);
}

/// Adds to the orphans what was built for an asset that asks for it no longer.
void abandon_unreached(Workspace& workspace, JobGraph& graph, Conclusions& conclusions, std::span<Orphans> orphans) {
    const Catalog& catalog = graph.roster().catalog();
    for (std::size_t position = 0; position < catalog.assets.size(); ++position) {
        for (std::size_t platform = 0; platform < catalog.platforms.size(); ++platform) {
            const Standing& standing = graph.standing({position, platform});
            if (!standing.recorded || standing.wanted || (standing.reached && !standing.published)) continue;
            Record& record = orphans[platform][catalog.assets[position].name];
            workspace.state().table(catalog.folder(platform)).find(catalog.assets[position].name, record);
            conclusions.publisher(platform).withdraw_claims(position, record);
        }
    }
}

/// Even a build with nothing to publish does this, or else the files would ship.
void clear_staging(const Workspace& workspace, const std::string& platform) {
    const std::string folder = staging_folder_in(workspace.platform_folder(platform));
    if (!workspace.read_only() && os::is_folder(folder)) os::remove_tree(folder);
}

/// A cache that can't be written still serves what it has.
void take_lease(const Workspace& workspace, std::optional<CacheLease>& lease) try {
    lease.emplace(workspace.store().folder());
} catch (const Error&) {
    lease.reset();
}

void trim_if_grown(const Store& store, const BuildOptions& options, Report& report) try {
    if (const std::uint64_t added = store.take_added()) keep_cache_within(store.folder(), options.cache_limit, added);
} catch (const Error& error) {
    report.diagnostics.push_back({Severity::Warning, {}, std::string("the cache wasn't trimmed: ") + error.what()});
}

void collect_assets(Report& report, JobGraph& graph, bool is_whole) {
    const Roster& roster = graph.roster();
    std::vector<std::size_t> order(roster.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(std::span(order).subspan(roster.catalog().assets.size()), {},
                      [&](std::size_t position) -> const std::string& { return roster.at(position).name; });

    for (const std::size_t position : order) {
        for (std::size_t platform = 0; platform < roster.catalog().platforms.size(); ++platform) {
            const Standing& standing = graph.standing({position, platform});
            Job* job = standing.job.get();
            if (!job && (standing.wanted || standing.reached)) ++report.silently_fresh;
            if (job && job->done && !job->report.name.empty()) report.assets.push_back(std::move(job->report));
            if (is_whole && roster.at(position).on_demand && !standing.wanted && !standing.reached) {
                report.unreached.emplace(roster.at(position).name, platform);
            }
        }
    }
}

} // namespace

Report build(Workspace& workspace, Catalog& catalog, const BuildOptions& options) {
    workspace.load();
    Report report{.removed = clean_other_layout(workspace, catalog, options.selection)};
    if (!options.resident) recall_requested(workspace, catalog);
    Roster roster(catalog, options.resident ? options.resident->index : nullptr);
    JobGraph graph(workspace, roster, options);
    Conclusions conclusions(workspace, options, graph);
    std::vector<Orphans> orphans;
    std::optional<CacheLease> lease;
    try {
        for (std::size_t platform = 0; platform < catalog.platforms.size(); ++platform) {
            const Timed timed(options, "survey", catalog.platforms[platform]);
            clear_staging(workspace, catalog.folder(platform));
            orphans.push_back(survey(workspace, options, platform, graph));
        }
        conclusions.notice_settled_names();
        // Early, so that a file can become a folder, or change its letter case, in one build.
        remove_orphans(conclusions, orphans, false);
        const auto has_job = [](const Standing& standing) { return standing.job != nullptr; };
        if (!workspace.read_only() && std::ranges::any_of(graph.standings(), has_job)) take_lease(workspace, lease);
        graph.run(std::bind_front(&Conclusions::conclude, &conclusions));
        if (!options.focus() && knows_what_is_reached(graph, options.selection)) {
            abandon_unreached(workspace, graph, conclusions, orphans);
            remove_orphans(conclusions, orphans, false);
        }
        conclusions.settle_contested_names();
    } catch (const os::Interrupted&) {
        report.interrupted = true;
    }
    report.diagnostics = remove_orphans(conclusions, orphans, true);
    // A dry run leaves the tables as the last build did, for whoever asks about that one.
    if (!workspace.read_only()) workspace.journal().settle();

    lease.reset();
    if (!report.interrupted) trim_if_grown(workspace.store(), options, report);

    std::ranges::move(conclusions.removed(), std::back_inserter(report.removed));
    const bool surveyed_all = orphans.size() == catalog.platforms.size();
    if (surveyed_all) collect_assets(report, graph, !options.focus());
    if (!options.resident) std::ranges::move(roster.newcomers(), std::back_inserter(catalog.assets));
    return report;
}

} // namespace smelt::engine
