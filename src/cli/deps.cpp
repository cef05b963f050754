#include "base/text.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"

#include <fmt/core.h>

#include <set>

namespace smelt::cli {
namespace {

struct Use {
    /// "source", "read", "absent", "embed" or "require".
    std::string how;
    /// A path from the root, or an asset's name.
    std::string name;

    bool is_asset() const { return how == "embed" || how == "require"; }
    auto operator<=>(const Use&) const = default;
};

/// What the asset used when it was last built, on any platform of this command.
std::set<Use> uses_of(const OpenProject& project, const engine::Asset& asset) {
    std::set<Use> uses{{"source", asset.source}};
    engine::Record record;
    for (const std::string& platform : project.catalog().platforms) {
        if (!project.workspace.state().table(platform).find(asset.name, record)) continue;
        for (const engine::Input& input : record.inputs) {
            if (input.kind == engine::Input::Kind::File) uses.insert({input.digest ? "read" : "absent", input.name});
            if (input.kind == engine::Input::Kind::Embed) uses.insert({"embed", input.name});
        }
        for (const std::string& name : record.requirements) uses.insert({"require", name});
    }
    return uses;
}

/// Every use in the project, turned round.
class Users {
public:
    explicit Users(const OpenProject& project) {
        for (const engine::Asset& asset : project.catalog().assets) {
            for (const Use& use : uses_of(project, asset)) {
                users_[{use.is_asset(), fold_case(use.name)}].insert({use.how, asset.name});
            }
        }
    }

    std::set<Use> of_file(const std::string& path) { return users_[{false, fold_case(path)}]; }

    std::set<Use> of(const engine::Asset& asset) {
        std::set<Use> users = of_file(asset.source);
        users.erase({"source", asset.name});
        users.merge(std::set(users_[{true, fold_case(asset.name)}]));
        return users;
    }

private:
    std::map<std::pair<bool, std::string>, std::set<Use>> users_;
};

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

} // namespace

int run_deps(Invocation& invocation) {
    const OpenProject project(invocation, OpenProject::Access::Read);
    Users users(project);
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
    return exit_success;
}

} // namespace smelt::cli
