#include "engine/survey.hpp"

#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "engine/cost.hpp"
#include "os/interrupt.hpp"

#include <unordered_set>

namespace smelt::engine {
namespace {

/// Long enough that neighbours share open folders, short enough to share out evenly.
constexpr std::size_t assets_per_piece = 256;

Orphans find_orphans(const RecordTable& table, const Catalog& catalog, Selection selection) {
    // Whoever builds Rock.png after renaming rock.png means the old name too.
    for (auto* paths : {&selection.sources, &selection.names})
        std::ranges::transform(*paths, paths->begin(), fold_case);
    std::unordered_set<std::string_view> living(catalog.assets.size());
    for (const Asset& asset : catalog.assets) living.insert(asset.name);

    Orphans orphans;
    for (const auto name : table.names()) {
        Record record;
        if (living.contains(name) || !table.find(name, record)) continue;
        const auto hides_it = [&](const std::string& folder) { return is_within(record.source.name, folder); };
        if (selection.includes(fold_case(name), fold_case(record.source.name)) &&
            std::ranges::none_of(catalog.unreadable_folders, hides_it)) {
            orphans.emplace(name, std::move(record));
        }
    }
    return orphans;
}

} // namespace

Orphans survey(Workspace& workspace, const Catalog& catalog, const BuildOptions& options, std::size_t platform,
               JobGraph& graph) {
    const std::string& platform_name = catalog.platforms[platform];
    const RecordTable& table = workspace.state().table(platform_name);

    const auto examine = [&](std::size_t position, Record& record, FreshnessCheck& freshness) {
        const Asset& asset = catalog.assets[position];
        // Embedded assets can't be judged before they are built, so such a record is left to its job.
        const bool embeds = std::ranges::count(record.inputs, Input::Kind::Embed, &Input::kind) > 0;
        std::optional<Verdict> verdict;
        if (options.force) {
            verdict = {Verdict::Kind::Stale, "forced"};
        } else if (!embeds) {
            verdict = freshness.check(record, asset, (*asset.recipes)[platform], {});
        }
        const bool fresh = verdict && verdict->is_fresh();
        if (fresh && record.requirements.empty() && record.diagnostics.empty()) {
            if (verdict->kind == Verdict::Kind::Restamped) workspace.state().put(platform_name, asset.name, record);
            return;
        }
        Job& job = graph.job_for({position, platform});
        job.record = record;
        job.verdict = std::move(verdict);
        job.force = options.force;
        if (!fresh) job.cost = estimate_cost(workspace, job);
    };

    std::atomic<std::size_t> living_records = 0;
    parallel_for(catalog.assets.size(), assets_per_piece, [&](std::size_t begin, std::size_t end) {
        FreshnessCheck freshness(workspace, options.compilers, platform_name);
        Record record;
        std::size_t found = 0;
        for (std::size_t position = begin; position < end; ++position) {
            if (os::interrupt_signal() != 0) throw os::Interrupted{};
            const Asset& asset = catalog.assets[position];
            const bool has_record = table.find(asset.name, record);
            found += has_record ? 1 : 0;
            if (!has_record) record = {};
            if (options.selection.includes(asset.name, asset.source)) examine(position, record, freshness);
        }
        living_records += found;
    });
    return living_records < table.size() ? find_orphans(table, catalog, options.selection) : Orphans();
}

} // namespace smelt::engine
