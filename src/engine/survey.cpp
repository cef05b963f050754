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

/// The survey of one platform.
class Surveyor {
public:
    Surveyor(Workspace& workspace, const BuildOptions& options, std::size_t platform, JobGraph& graph)
        : workspace_(workspace), options_(options), platform_(platform), graph_(graph),
          catalog_(graph.roster().catalog()), table_(workspace.state().table(catalog_.folder(platform))) {}

    Orphans run() {
        std::atomic<std::size_t> living_records = 0;
        parallel_for(focus_ ? focus_->size() : catalog_.assets.size(), assets_per_piece,
                     [&](std::size_t begin, std::size_t end) { living_records += examine_piece(begin, end); });
        judge_embedders();
        return !focus_ && living_records < table_.size() ? find_orphans(table_, catalog_, options_.selection)
                                                         : Orphans();
    }

private:
    /// An asset that is fresh if those that it embeds are, and give the same bytes.
    struct Embedder {
        std::size_t position = 0;
        std::vector<Input> embeds;
    };

    /// Returns how many of the assets have a record.
    std::size_t examine_piece(std::size_t begin, std::size_t end) {
        FreshnessCheck freshness(workspace_, graph_.oracle(), options_.compilers, catalog_, platform_);
        Record record;
        std::size_t found = 0;
        for (std::size_t i = begin; i < end; ++i) {
            const std::size_t position = focus_ ? (*focus_)[i] : i;
            if (os::interrupt_signal() != 0) throw os::Interrupted{};
            const Asset& asset = catalog_.assets[position];
            Standing& standing = graph_.standing({position, platform_});
            standing.recorded = table_.find(asset.name, record);
            found += standing.recorded ? 1 : 0;
            if (!standing.recorded) record = {};
            standing.published = standing.recorded && !record.embedded_only;
            standing.wanted = options_.selection.starts_from(asset, standing.published);
            // Nobody follows the links that lead to it.
            standing.wanted |= focus_ && standing.published;
            const bool may_be_reached = standing.recorded && options_.selection.includes(asset.name, asset.source);
            if (standing.wanted || may_be_reached) examine(position, record, freshness);
        }
        return found;
    }

    void examine(std::size_t position, Record& record, FreshnessCheck& freshness) {
        const Asset& asset = catalog_.assets[position];
        Standing& standing = graph_.standing({position, platform_});
        Embedder embedder{position};
        const auto assume_unchanged = [&](const Input& input) { return embedder.embeds.emplace_back(input).digest; };
        std::optional<Verdict> verdict;
        const Resident* resident = options_.resident;
        if (resident && resident->is_held(asset)) {
            standing.fresh = true;
            link(standing, record);
            return;
        }
        const bool is_forced = options_.force || (resident && std::ranges::binary_search(resident->forced, position));
        if (!is_forced) verdict = freshness.check(record, asset, assume_unchanged);

        const bool is_enough = standing.published || !standing.wanted;
        if (verdict && verdict->is_fresh() && record.diagnostics.empty() && is_enough && link(standing, record)) {
            if (verdict->kind == Verdict::Kind::Restamped) {
                workspace_.state().put(catalog_.folder(platform_), asset.name, record);
            }
            standing.fresh = embedder.embeds.empty();
            if (standing.fresh) return;
            const std::lock_guard lock(mutex_);
            embedders_.push_back(std::move(embedder));
        } else if (standing.wanted) {
            Job& job = give_job(position);
            if (!verdict || !embedder.embeds.empty()) return;
            job.record = record;
            job.verdict = std::move(verdict);
        }
    }

    /// Returns false if the record names an asset that is no more, which is for a job to report.
    bool link(Standing& standing, const Record& record) {
        Links links;
        try {
            for (const std::string& name : record.requirements) links.required.push_back(graph_.roster().find(name));
            for (const Input& input : record.inputs) {
                if (input.kind == Input::Kind::Embed) links.embedded.push_back(graph_.roster().find(input.name));
            }
        } catch (const Error&) {
            return false;
        }
        if (!links.required.empty() || !links.embedded.empty()) {
            standing.links = std::make_unique<Links>(std::move(links));
        }
        return true;
    }

    Job& give_job(std::size_t position) {
        Job& job = graph_.job_for({position, platform_});
        job.cost = estimate_cost(workspace_, job);
        return job;
    }

    /// Each round settles one more level of embedding.
    void judge_embedders() {
        Record record;
        const auto settles = [&](const Embedder& embedder) {
            Standing& standing = graph_.standing({embedder.position, platform_});
            const auto gives = [&](std::size_t position, const Input& embed) {
                return position < catalog_.assets.size() && graph_.standing({position, platform_}).fresh &&
                       table_.find(catalog_.assets[position].name, record) &&
                       digest_of_part(record.offered(), embed.part) == embed.digest;
            };
            return standing.fresh = std::ranges::equal(standing.links->embedded, embedder.embeds, gives);
        };
        while (std::erase_if(embedders_, settles) > 0) continue;
        for (const Embedder& embedder : embedders_) {
            if (graph_.standing({embedder.position, platform_}).wanted) give_job(embedder.position);
        }
    }

    Workspace& workspace_;
    const BuildOptions& options_;
    const std::vector<std::size_t>* focus_ = options_.focus();
    std::size_t platform_;
    JobGraph& graph_;
    const Catalog& catalog_;
    const RecordTable& table_;
    std::mutex mutex_;
    std::vector<Embedder> embedders_;
};

} // namespace

Orphans survey(Workspace& workspace, const BuildOptions& options, std::size_t platform, JobGraph& graph) {
    return Surveyor(workspace, options, platform, graph).run();
}

} // namespace smelt::engine
