#include "base/text.hpp"
#include "cli/graph.hpp"
#include "cli/json.hpp"
#include "engine/roster.hpp"
#include "front/uses.hpp"

#include <fmt/core.h>

namespace smelt::cli {
namespace {

Json describe(const std::string& name, const std::set<Use>& uses, const std::set<Use>& users) {
    Json json{{"name", name}, {"uses", Json::array()}, {"used_by", Json::array()}};
    for (const Use& use : uses) json["uses"].push_back({{"name", use.name}, {"how", use.how}});
    for (const Use& user : users) json["used_by"].push_back({{"name", user.name}, {"how", user.how}});
    return json;
}

void print(const Json& json) {
    std::vector<std::vector<std::string>> rows;
    for (const auto& [key, label] : {std::pair("uses", "uses"), std::pair("used_by", "used by")}) {
        for (const Json& use : json[key]) {
            rows.push_back(
                {label, fmt::format("{} ({})", use["name"].get<std::string>(), use["how"].get<std::string>())});
        }
        if (json[key].empty()) rows.push_back({label, "nothing"});
    }
    fmt::print("{}\n", printable(json["name"].get<std::string>()));
    print_table(rows, "  ");
}

void list_unused(OpenProject& project) {
    const std::vector<std::string> unused = find_unused(project);
    if (project.invocation.arguments.json) return print_json({{"unused", unused}});
    for (const std::string& name : unused) fmt::print("{}\n", printable(name));
    if (project.config.roots.empty())
        project.invocation.console.say("Without `roots` in smelt.toml, every asset is one.");
}

void list_uses(const OpenProject& project) {
    const Invocation& invocation = project.invocation;
    const Users users(project);
    Json assets = Json::array();
    for (const std::string& path : invocation.arguments.paths) {
        // A file that is no asset, such as an include, can still have users.
        const std::string file = project.locate(path);
        const auto readers = users.of_file(file);
        if (!readers.empty() && std::ranges::count(readers, "source", &Use::how) == 0) {
            assets.push_back(describe(file, {}, readers));
            continue;
        }
        const engine::Selection selection = project.select(path);
        for (const engine::Asset& asset : project.catalog().assets) {
            if (!selection.includes(asset.name, asset.source)) continue;
            assets.push_back(describe(asset.name, uses_of(project, asset), users.of(asset)));
        }
    }
    if (assets.empty()) throw Error("that asset is gone", "`smelt build` removes its products");
    if (invocation.arguments.json) {
        print_json({{"assets", std::move(assets)}});
    } else {
        std::for_each(assets.begin(), assets.end(), print);
    }
}

} // namespace

int run_deps(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    if (arguments.paths.empty() && !arguments.unused && !arguments.dot) {
        throw Error("deps needs an asset, --unused or --dot", "see `smelt deps --help`");
    }
    OpenProject project(invocation, OpenProject::Access::Read);
    engine::recall_requested(project.workspace, project.catalog());
    if (arguments.unused) {
        list_unused(project);
    } else if (arguments.dot) {
        const std::string graph = draw_graph(project, project.select());
        arguments.json ? print_json({{"dot", graph}}) : fmt::print("{}", graph);
    } else {
        list_uses(project);
    }
    return exit_success;
}

} // namespace smelt::cli
