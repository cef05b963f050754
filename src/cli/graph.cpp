#include "cli/graph.hpp"

#include "base/text.hpp"
#include "front/uses.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::cli {
namespace {

/// Graphviz reads escapes and entities inside quotes too.
std::string in_quotes(std::string_view text) {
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
        return fmt::format("  {} -> {}{};\n", in_quotes(user), in_quotes(use.name),
                           use.how == "embed" ? " [style=bold, label=embeds]" : "");
    }
    const std::string node = in_quotes("//" + use.name);
    std::string lines;
    if (drawn_files.insert(node).second) {
        lines = fmt::format("  {} [label={}, shape={}, style=solid, color=gray55, fontcolor=gray35];\n", node,
                            in_quotes(use.name), use.how == "run" ? "cds" : "note");
    }
    return lines + fmt::format("  {} -> {} [style=dashed, color=gray55];\n", in_quotes(user), node);
}

} // namespace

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
        text += fmt::format("  {};\n", in_quotes(asset.name));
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
