#include "engine/build.hpp"

#include "engine/conclusion.hpp"
#include "engine/survey.hpp"
#include "os/interrupt.hpp"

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

void collect_assets(Report& report, const JobGraph& graph, const Catalog& catalog, const Selection& selection) {
    for (std::size_t position = 0; position < catalog.assets.size(); ++position) {
        const Asset& asset = catalog.assets[position];
        for (std::size_t platform = 0; platform < catalog.platforms.size(); ++platform) {
            Job* job = graph.find({position, platform});
            if (!job && selection.includes(asset.name, asset.source)) ++report.silently_fresh;
            if (job && job->done && !job->report.name.empty()) report.assets.push_back(std::move(job->report));
        }
    }
}

} // namespace

Report build(Workspace& workspace, const Catalog& catalog, const BuildOptions& options) {
    workspace.load();
    JobGraph graph(workspace, catalog, options);
    Conclusions conclusions(workspace, catalog, options, graph);
    std::vector<Orphans> orphans;
    Report report;
    try {
        for (std::size_t platform = 0; platform < catalog.platforms.size(); ++platform) {
            orphans.push_back(survey(workspace, catalog, options, platform, graph));
        }
        // Early, so that a file can become a folder, or change its letter case, in one build.
        remove_orphans(conclusions, orphans, false);
        graph.run(std::bind_front(&Conclusions::conclude, &conclusions));
        conclusions.settle_contested_names();
    } catch (const os::Interrupted&) {
        report.interrupted = true;
    }
    report.diagnostics = remove_orphans(conclusions, orphans, true);
    // A dry run leaves the tables as the last build did, for whoever asks about that one.
    if (!workspace.read_only()) workspace.journal().settle();

    report.removed = conclusions.removed();
    const bool surveyed_all = orphans.size() == catalog.platforms.size();
    if (surveyed_all) collect_assets(report, graph, catalog, options.selection);
    return report;
}

} // namespace smelt::engine
