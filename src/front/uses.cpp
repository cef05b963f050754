#include "front/uses.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace smelt::front {

std::set<Use> uses_of(const Project& project, const engine::Asset& asset) {
    using Kind = engine::Input::Kind;
    std::set<Use> uses{{"source", asset.source}};
    engine::Record record;
    for (std::size_t platform = 0; platform < project.catalog().platforms.size(); ++platform) {
        if (!project.workspace.state().find_latest(project.catalog().folder(platform), asset.name, record)) continue;
        for (const engine::Input& input : record.inputs) {
            if (input.kind == Kind::File) uses.insert({input.digest ? "read" : "absent", input.name});
            if (input.kind == Kind::Program) uses.insert({"run", input.name});
            if (input.kind == Kind::Embed) uses.insert({"embed", input.name});
        }
        for (const std::string& name : record.requirements) uses.insert({"require", name});
    }
    return uses;
}

Users::Users(const Project& project) {
    for (const engine::Asset& asset : project.catalog().assets) {
        for (const Use& use : uses_of(project, asset))
            users_[{use.is_asset(), fold_case(use.name)}].insert({use.how, asset.name});
    }
}

std::set<Use> Users::find(bool is_asset, const std::string& name) const {
    const auto found = users_.find({is_asset, fold_case(name)});
    return found == users_.end() ? std::set<Use>() : found->second;
}

std::set<Use> Users::of(const engine::Asset& asset) const {
    std::set<Use> users = of_file(asset.source);
    users.erase({"source", asset.name});
    users.merge(find(true, asset.name));
    return users;
}

engine::Selection with_embedders(const Project& project, engine::Selection selection) {
    if (selection.is_everything()) return selection;
    const engine::RecordTable& table = project.workspace.state().table(project.catalog().folder(0));
    std::multimap<std::string, std::string> embedders;
    std::set<std::string> unpublished;
    std::vector<std::string> open;
    engine::Record record;
    for (const engine::Asset& asset : project.catalog().assets) {
        if (!table.find(asset.name, record)) continue;
        for (const engine::Input& input : record.inputs) {
            if (input.kind == engine::Input::Kind::Embed) embedders.emplace(input.name, asset.name);
        }
        if (record.embedded_only) unpublished.insert(asset.name);
        if (record.embedded_only && selection.includes(asset.name, asset.source)) open.push_back(asset.name);
    }
    for (std::size_t next = 0; next < open.size(); ++next) {
        while (auto embedder = embedders.extract(open[next])) {
            (unpublished.contains(embedder.mapped()) ? open : selection.names).push_back(std::move(embedder.mapped()));
        }
    }
    return selection;
}

} // namespace smelt::front
