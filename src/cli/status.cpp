// `status` and `explain`: both ask a dry run, so they can't disagree with `build`.

#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/ask_agent.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"
#include "cli/progress.hpp"
#include "front/explain.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

namespace smelt::cli {
namespace {

using engine::Status;

/// What a build would do with one selected asset on one platform.
struct Forecast {
    engine::Target target;
    engine::AssetReport report;
    /// No root reaches it, so a build leaves it out.
    bool unused = false;

    const char* state() const {
        if (unused) return "unused";
        if (report.status == Status::Fresh) return "fresh";
        const bool fails = report.status == Status::Failed || (report.failed_before && report.status == Status::Built);
        return fails ? "failed" : "stale";
    }
};

/// Sorted by name.
std::vector<Forecast> forecast(OpenProject& project) {
    const engine::Catalog& catalog = project.catalog();
    const engine::BuildOptions options = project.build_options(project.select());
    engine::Report report = engine::build(project.workspace, project.catalog(), options);
    for (const Diagnostic& diagnostic : project.inventory.diagnostics) project.invocation.console.report(diagnostic);

    std::vector<Forecast> forecasts;
    auto next = report.assets.begin();
    for (std::size_t position = 0; position < catalog.assets.size(); ++position) {
        const engine::Asset& asset = catalog.assets[position];
        for (std::size_t platform = 0; platform < catalog.platforms.size(); ++platform) {
            Forecast one{{position, platform}, {asset.name, catalog.platforms[platform]}};
            one.unused = report.unreached.contains({asset.name, platform});
            if (next != report.assets.end() && next->name == asset.name && next->platform == one.report.platform) {
                one.report = std::move(*next++);
            }
            if (one.unused && asset.requested) continue;
            if (options.selection.includes(asset.name, asset.source)) forecasts.push_back(std::move(one));
        }
    }
    std::ranges::stable_sort(forecasts, {}, [](const Forecast& one) -> const auto& { return one.report.name; });
    return forecasts;
}

int list_unmatched(const OpenProject& project) {
    engine::Selection selection;
    for (const std::string& path : project.invocation.arguments.paths) {
        const std::string& located = selection.sources.emplace_back(project.locate(path));
        if (!os::stamp_of(located) && !os::is_folder(located)) throw Error(fmt::format("there is no '{}'", path));
    }
    std::vector<std::string> files;
    for (const std::string& name : project.inventory.unmatched) {
        if (selection.includes(name, join_path(project.config.source, name))) files.push_back(name);
    }
    std::ranges::sort(files);
    if (project.invocation.arguments.json) {
        print_json({{"unmatched", files}});
    } else {
        for (const std::string& file : files) fmt::print("{}\n", printable(file));
    }
    return exit_success;
}

Json explain(const OpenProject& project, const Forecast& one, const engine::Record& last) {
    const engine::AssetReport& report = one.report;
    Json json = explain_asset(project, one.target, last);
    json["state"] = refine_state(project, project.catalog().assets[one.target.asset], one.state());
    if (report.status != Status::Fresh) {
        json.update({{"reason", report.reason}, {"products", report.products}, {"notes", Json::array()}});
        if (!report.failed_before) json["diagnostics"] = to_json(report.diagnostics);
    }
    if (json["state"] == "invalid") json["reason"] = "it is badly set up";
    if (one.unused) json["reason"] = "no root reaches it";
    return json;
}

void print_explanation(const Json& json, const Forecast& one, const engine::Record& last) {
    const auto text = [&](const char* key) { return json[key].get<std::string>(); };
    std::string why = one.report.status == Status::Cached ? "will be restored from the cache" : "will be built";
    if (one.report.status == Status::Failed) why = "will fail";
    if (one.report.status == Status::Fresh) {
        why = last.seconds > 0 ? "was built in " + describe_duration(last.seconds) : "was restored from the cache";
    }
    if (text("state") == "not_convertible") why = "is only checked";
    if (one.unused) why = "won't be built";
    std::vector<std::vector<std::string>> rows{
        {"state", fmt::format("{}; {} ({})", text("state"), why, text("reason"))},
        {"source", text("source")},
        {"type", text("type") + (text("preset").empty() ? "" : ", preset " + text("preset"))},
        {"made by", text("made_by")}};
    for (const Json& product : json["products"]) rows.push_back({"product", product});
    for (const Json& note : json["notes"]) rows.push_back({"note", note});
    for (const Json& diagnostic : json["diagnostics"]) rows.push_back({diagnostic["severity"], diagnostic["message"]});
    fmt::print("{} for {}\n", printable(text("name")), text("platform"));
    print_table(rows, "  ");

    rows.clear();
    for (const auto& [key, setting] : json["settings"].items()) {
        rows.push_back({key + " = " + setting["value"].dump(), setting["from"]});
    }
    if (!rows.empty()) fmt::print("  settings\n");
    print_table(rows, "    ");
}

int print_status(Invocation& invocation, std::span<const agent::StatusRow> rows) {
    Json assets = Json::array();
    std::vector<std::vector<std::string>> table;
    std::map<std::string_view, std::size_t> counts;
    for (const auto& [name, type, platform, state, reason] : rows) {
        ++counts[state];
        if (invocation.arguments.json) {
            assets.push_back({{"name", name}, {"type", type}, {"platform", platform}, {"state", state}});
        } else {
            const bool says_all = reason.empty() || state == "invalid";
            table.push_back({state, platform, type, says_all ? name : fmt::format("{} ({})", name, reason)});
        }
    }
    if (invocation.arguments.json) print_json({{"assets", std::move(assets)}});
    print_table(table);
    std::fflush(stdout);
    std::string rarer;
    for (const char* state : {"invalid", "not_convertible", "unused"}) {
        if (counts[state] > 0) rarer += fmt::format(", {} {}", counts[state], state);
    }
    invocation.console.say(
        fmt::format("{} fresh, {} stale, {} failed{}", counts["fresh"], counts["stale"], counts["failed"], rarer));
    return exit_success;
}

} // namespace

int run_status(Invocation& invocation) {
    if (invocation.arguments.unmatched) return list_unmatched(OpenProject(invocation, OpenProject::Access::Read));
    if (const auto answer = ask_agent(invocation, agent::Command::Kind::Status)) {
        for (const Diagnostic& diagnostic : answer->diagnostics) invocation.console.report(diagnostic);
        return print_status(invocation, answer->rows);
    }
    OpenProject project(invocation, OpenProject::Access::Read);
    std::vector<agent::StatusRow> rows;
    for (const Forecast& one : forecast(project)) {
        const engine::Asset& asset = project.catalog().assets[one.target.asset];
        rows.push_back({asset.name, type_of(asset), one.report.platform, refine_state(project, asset, one.state()),
                        one.report.reason});
    }
    return print_status(invocation, rows);
}

int run_explain(Invocation& invocation) {
    OpenProject project(invocation, OpenProject::Access::Read);
    Json assets = Json::array();
    for (const Forecast& one : forecast(project)) {
        engine::Record last;
        project.workspace.state().table(project.catalog().folder(one.target.platform)).find(one.report.name, last);
        assets.push_back(explain(project, one, last));
        if (!invocation.arguments.json) print_explanation(assets.back(), one, last);
    }
    if (assets.empty()) throw Error("that asset is gone", "`smelt build` removes its products");
    if (invocation.arguments.json) print_json({{"assets", std::move(assets)}});
    return exit_success;
}

} // namespace smelt::cli
