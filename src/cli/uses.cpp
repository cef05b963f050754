#include "cli/uses.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::cli {
namespace {

/// Graphviz reads escapes and entities inside quotes too.
std::string quoted(std::string_view text) {
    std::string escaped;
    for (const char c : printable(text)) {
        if (c == '"' || c == '\\') escaped += '\\';
        escaped += c;
        if (c == '&') escaped += "amp;";
    }
    return '"' + escaped + '"';
}

/// Files are named from "//", which keeps them apart from assets.
std::string draw_use(const std::string& user, const Use& use, std::set<std::string>& drawn_files) {
    if (use.is_asset()) {
        return fmt::format("  {} -> {}{};\n", quoted(user), quoted(use.name),
                           use.how == "embed" ? " [style=bold, label=embeds]" : "");
    }
    const std::string node = quoted("//" + use.name);
    std::string lines;
    if (drawn_files.insert(node).second) {
        lines = fmt::format("  {} [label={}, shape={}, style=solid, color=gray55, fontcolor=gray35];\n", node,
                            quoted(use.name), use.how == "run" ? "cds" : "note");
    }
    return lines + fmt::format("  {} -> {} [style=dashed, color=gray55];\n", quoted(user), node);
}

} // namespace

std::set<Use> uses_of(const OpenProject& project, const engine::Asset& asset) {
    using Kind = engine::Input::Kind;
    std::set<Use> uses{{"source", asset.source}};
    engine::Record record;
    for (std::size_t platform = 0; platform < project.catalog().platforms.size(); ++platform) {
        if (!project.workspace.state().table(project.catalog().folder(platform)).find(asset.name, record)) continue;
        for (const engine::Input& input : record.inputs) {
            if (input.kind == Kind::File) uses.insert({input.digest ? "read" : "absent", input.name});
            if (input.kind == Kind::Program) uses.insert({"run", input.name});
            if (input.kind == Kind::Embed) uses.insert({"embed", input.name});
        }
        for (const std::string& name : record.requirements) uses.insert({"require", name});
    }
    return uses;
}

Users::Users(const OpenProject& project) {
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

engine::Selection with_embedders(const OpenProject& project, engine::Selection selection) {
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

std::string draw_graph(const OpenProject& project, const engine::Selection& selection) {
    const auto& assets = project.catalog().assets;
    const engine::AssetIndex index(project.catalog());
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < assets.size(); ++i) {
        if (selection.starts_from(assets[i], true)) open.push_back(i);
    }
    std::set<std::size_t> seen(open.begin(), open.end());

    std::string text = "digraph assets {\n  rankdir=LR;\n  node [shape=box, style=rounded, fontname=sans];\n"
                       "  edge [fontname=sans, fontsize=10];\n";
    std::set<std::string> drawn_files;
    for (std::size_t next = 0; next < open.size(); ++next) {
        const engine::Asset& asset = assets[open[next]];
        text += fmt::format("  {};\n", quoted(asset.name));
        for (Use use : uses_of(project, asset)) {
            const bool goes_without_saying = use.how == "source" && use.name.ends_with('/' + asset.name);
            if (use.how == "absent" || goes_without_saying) continue;
            auto used = use.is_asset() ? index.find_exactly(use.name) : std::nullopt;
            if (use.is_asset() && !used) used = index.find_if_any(use.name);
            if (used) use.name = assets[*used].name;
            if (used && seen.insert(*used).second) open.push_back(*used);
            text += draw_use(asset.name, use, drawn_files);
        }
    }
    return text + "}\n";
}

std::vector<std::string> find_unused(OpenProject& project) {
    const engine::Selection selection = project.select();
    const engine::Catalog& catalog = project.catalog();
    const engine::Report report = engine::build(project.workspace, project.catalog(), project.build_options({}));
    const auto is_reached = [&](const engine::Asset& asset) {
        for (std::size_t platform = 0; platform < catalog.platforms.size(); ++platform) {
            if (!report.unreached.contains({asset.name, platform})) return true;
        }
        return false;
    };
    // A file is in use even if only a variant, or another asset's compiler, reads it.
    std::set<std::string> used_files;
    for (const engine::Asset& asset : catalog.assets) {
        if (!is_reached(asset)) continue;
        for (const Use& use : uses_of(project, asset)) {
            if (!use.is_asset()) used_files.insert(fold_case(use.name));
        }
    }
    std::vector<std::string> unused;
    for (const engine::Asset& asset : catalog.assets) {
        const bool is_used = is_reached(asset) || used_files.contains(fold_case(asset.source));
        if (!asset.requested && !is_used && selection.includes(asset.name, asset.source)) unused.push_back(asset.name);
    }
    std::ranges::sort(unused);

    if (const auto stale = report.count(engine::Status::Built); stale > 0 && !unused.empty()) {
        project.invocation.console.report(
            {Severity::Warning,
             {},
             fmt::format("{} must be built to know for certain what is used; run `smelt build` first",
                         count_of(stale, "asset"))});
    }
    return unused;
}

} // namespace smelt::cli
