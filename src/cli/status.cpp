// `status` and `explain`: both ask a dry run, so they can't disagree with `build`.

#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"
#include "cli/progress.hpp"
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

const engine::Recipe& recipe_of(const OpenProject& project, const Forecast& one) {
    return (*project.catalog().assets[one.target.asset].recipes)[one.target.platform];
}

const std::string& type_of(const OpenProject& project, const Forecast& one) {
    return recipe_of(project, one).compiler->type;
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

std::string describe_origin(const std::string& origin, const Place& place) {
    return place.file.empty() ? origin : fmt::format("{}, {}", origin, to_string(place));
}

std::string describe_maker(const OpenProject& project, const Forecast& one) {
    const project::Choice choice = project.inventory.choice_for(one.target.asset);
    if (type_of(project, one) == "script") return "rule at " + to_string(project.script->rule_for(one.report.name));
    if (!choice.compiler()) return project.catalog().assets[one.target.asset].problem ? "nothing" : "a material's slot";
    std::vector<std::string> parts;
    if (choice.rule) parts.push_back("rule at " + to_string(choice.rule->place));
    const bool names_nothing =
        !(choice.rule && choice.rule->compiler) && !(choice.asset_file && choice.asset_file->compiler);
    if (choice.built_in && (choice.preset_giver() == choice.built_in || names_nothing))
        parts.emplace_back("built-in rule");
    if (choice.asset_file) parts.push_back(choice.asset_file->place.file);
    return join(parts, ", ");
}

Json explain_settings(const OpenProject& project, const Forecast& one) {
    const project::Choice choice = project.inventory.choice_for(one.target.asset);
    Json settings = Json::object();
    if (!choice.compiler()) {
        const char* origin = type_of(project, one) == "script" ? "script" : "variant";
        for (const auto& [key, value] : recipe_of(project, one).settings.values) {
            settings[key] = {{"value", to_json(value)}, {"from", origin}};
        }
        return settings;
    }
    const auto resolved = project::resolve(project.config, choice, one.report.platform, project.scan_options.overrides);
    for (const Option& option : choice.compiler()->options) {
        const auto winner = resolved.winners.find(option.name);
        const project::Setting setting =
            winner == resolved.winners.end() ? project::Setting{.origin = "default"} : *winner->second;
        settings[option.name] = {{"value", to_json(resolved.settings.at(option.name))},
                                 {"from", describe_origin(setting.origin, setting.place)}};
    }
    return settings;
}

Json explain(const OpenProject& project, const Forecast& one, const engine::Record& last) {
    const project::Choice choice = project.inventory.choice_for(one.target.asset);
    const engine::AssetReport& report = one.report;
    const bool fresh = report.status == Status::Fresh;
    std::vector<std::string> last_products;
    std::ranges::transform(last.products, std::back_inserter(last_products), &engine::Product::name);

    return {{"name", report.name},
            {"platform", report.platform},
            {"type", type_of(project, one)},
            {"preset", choice.preset_giver() ? choice.preset_giver()->preset : ""},
            {"source", project.catalog().assets[one.target.asset].source},
            {"made_by", describe_maker(project, one)},
            {"state", one.state()},
            {"reason", one.unused ? "no root reaches it"
                       : fresh    ? last.reason
                                  : report.reason},
            {"products", fresh ? last_products : report.products},
            {"notes", fresh ? last.notes : std::vector<std::string>()},
            {"diagnostics", to_json(report.failed_before || fresh ? last.diagnostics : report.diagnostics)},
            {"settings", explain_settings(project, one)}};
}

void print_explanation(const Json& json, const Forecast& one, const engine::Record& last) {
    const auto text = [&](const char* key) { return json[key].get<std::string>(); };
    std::string why = one.report.status == Status::Cached ? "will be restored from the cache" : "will be built";
    if (one.report.status == Status::Failed) why = "will fail";
    if (one.report.status == Status::Fresh) {
        why = last.seconds > 0 ? "was built in " + describe_duration(last.seconds) : "was restored from the cache";
    }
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

} // namespace

int run_status(Invocation& invocation) {
    OpenProject project(invocation, OpenProject::Access::Read);
    if (invocation.arguments.unmatched) return list_unmatched(project);

    Json assets = Json::array();
    std::vector<std::vector<std::string>> rows;
    std::map<std::string_view, std::size_t> counts;
    for (const Forecast& one : forecast(project)) {
        const engine::AssetReport& report = one.report;
        ++counts[one.state()];
        if (invocation.arguments.json) {
            assets.push_back({{"name", report.name},
                              {"type", type_of(project, one)},
                              {"platform", report.platform},
                              {"state", one.state()}});
        } else {
            rows.push_back({one.state(), report.platform, type_of(project, one),
                            report.reason.empty() ? report.name : fmt::format("{} ({})", report.name, report.reason)});
        }
    }
    if (invocation.arguments.json) print_json({{"assets", std::move(assets)}});
    print_table(rows);
    std::fflush(stdout);
    const std::string unused = counts["unused"] > 0 ? fmt::format(", {} unused", counts["unused"]) : "";
    invocation.console.say(
        fmt::format("{} fresh, {} stale, {} failed{}", counts["fresh"], counts["stale"], counts["failed"], unused));
    return exit_success;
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
