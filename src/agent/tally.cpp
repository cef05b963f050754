#include "agent/tally.hpp"

#include "front/explain.hpp"
#include "os/environment.hpp"

#include <algorithm>

namespace smelt::agent {

using engine::Status;

void Tally::add(const KeptProject& project, const PassPlan& plan, const engine::Report& report) {
    if (plan.is_whole()) {
        reached_ = report.assets.size() + report.silently_fresh;
        unreached_ = report.unreached;
        troubled_.clear();
    }
    for (const engine::AssetReport& asset : report.assets) {
        if (asset.status != Status::Failed && asset.diagnostics.empty()) continue;
        if (const auto position = project.index.find_exactly(asset.name)) troubled_.insert(*position);
    }
}

bool Tally::is_unreached(const std::string& name) const {
    const auto found = unreached_.lower_bound({name, 0});
    return found != unreached_.end() && found->first == name;
}

Answer Tally::sum_up(const KeptProject& project, std::span<const engine::Report> reports,
                     const engine::Selection& selection) const {
    Answer answer{.diagnostics = project.remarks(),
                  .unmatched = {project.unmatched().begin(), project.unmatched().end()}};
    std::map<std::pair<std::string_view, std::string_view>, std::size_t> places;
    for (const engine::Report& report : reports) {
        const bool is_selected = selection.is_everything() || &report == &reports.back();
        for (const engine::AssetReport& asset : report.assets) {
            const auto position = project.index.find_exactly(asset.name);
            if (!is_selected && !(position && selection.includes(asset.name, project.asset(*position).source)))
                continue;
            const auto [place, is_new] = places.emplace(
                std::pair<std::string_view, std::string_view>(asset.name, asset.platform), answer.assets.size());
            if (is_new) answer.assets.emplace_back();
            engine::AssetReport& kept = answer.assets[place->second];
            if (is_new || asset.status != Status::Fresh || kept.status == Status::Failed) kept = asset;
        }
        if (is_selected) std::ranges::copy(report.removed, std::back_inserter(answer.removed));
    }
    std::size_t selected = reached_;
    if (!reports.empty()) std::ranges::copy(reports.back().diagnostics, std::back_inserter(answer.diagnostics));
    if (!selection.is_everything()) selected = reports.back().assets.size() + reports.back().silently_fresh;
    answer.silently_fresh = selected - std::min(selected, answer.assets.size());
    return answer;
}

Answer Tally::list_states(const KeptProject& project, const engine::Selection& selection) const {
    Answer answer{.diagnostics = project.inventory.diagnostics};
    const engine::Catalog& catalog = project.catalog();
    for (std::size_t position = 0; position < catalog.assets.size(); ++position) {
        const engine::Asset& asset = catalog.assets[position];
        if (!selection.includes(asset.name, asset.source)) continue;
        for (std::size_t platform = 0; platform < catalog.platforms.size(); ++platform) {
            const bool unused = asset.on_demand && unreached_.contains({asset.name, platform});
            const bool failed =
                !unused && troubled_.contains(position) && project.record_of({position, platform}).failed;
            if (unused && asset.requested) continue;
            answer.rows.push_back({asset.name, front::type_of(asset), catalog.platforms[platform],
                                   refine_state(project, asset,
                                                unused   ? "unused"
                                                : failed ? "failed"
                                                         : "fresh"),
                                   !failed         ? ""
                                   : asset.problem ? "its rule can't make it"
                                                   : "failed last time"});
        }
    }
    std::ranges::stable_sort(answer.rows, {}, &StatusRow::name);
    return answer;
}

Terms terms_of(const Hub& hub) {
    const auto project = hub.project();
    Terms terms{.root = project->root,
                .cache = front::cache_folder(hub.options.started_in),
                .platforms = project->catalog().platforms,
                .default_platforms = project->config.default_platforms,
                .assignments = hub.options.assignments,
                .is_busy = hub.is_building};
    for (const auto& [name, value] : os::consulted_variables()) {
        terms.variables.push_back(name);
        terms.values.push_back(digest_of(as_bytes(value)).hex()); // It may be a credential.
    }
    return terms;
}

} // namespace smelt::agent
