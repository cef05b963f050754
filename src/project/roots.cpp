#include "project/roots.hpp"

#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "os/stamp.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <unordered_set>

namespace smelt::project {
namespace {

constexpr std::size_t names_per_piece = 512;

/// The script's rules come first, so they take over a source's name if they have something to make it from.
void take_over_sources(Inventory& inventory, const script::Script& script) {
    auto& assets = inventory.catalog.assets;
    parallel_for(assets.size(), names_per_piece, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            auto made = script.make_asset(assets[i].name);
            if (!made || made->name != assets[i].name || made->problem || !os::stamp_of(made->source)) continue;
            assets[i] = std::move(*made);
            inventory.choices[i] = {};
        }
    });
}

/// Leaves on demand every asset that no root names, holds as a folder or matches as a glob. Returns the roots that
/// do none of these.
std::vector<std::string> mark_roots(engine::Catalog& catalog, std::span<const std::string> roots) {
    const engine::AssetIndex index(catalog);
    std::vector<std::size_t> named;
    std::vector<std::string> globs;
    PatternSet patterns;
    for (const std::string& root : roots) {
        if (const auto position = index.find_if_any(normal_path(root))) {
            named.push_back(*position);
        } else {
            patterns.add(fmt::format("(?:{})(?:/.*)?", glob_to_regex(normal_path(root))));
            globs.push_back(root);
        }
    }
    patterns.seal();

    std::vector<int> matches;
    for (engine::Asset& asset : catalog.assets) {
        patterns.match(asset.name, matches);
        asset.on_demand = matches.empty();
        for (const int match : matches) globs[match].clear();
    }
    for (const std::size_t position : named) catalog.assets[position].on_demand = false;
    std::erase(globs, "");
    return globs;
}

/// Returns the roots that the script must make.
std::vector<script::Stated> apply_roots(Inventory& inventory, const Config& config, const script::Script* script) {
    std::vector<script::Stated> starts;
    for (const std::string& root : mark_roots(inventory.catalog, config.roots)) {
        if (root.find_first_of("*?[{") != root.npos) {
            inventory.diagnostics.push_back(
                {Severity::Warning, config.roots_place, fmt::format("the root '{}' matches no asset", root)});
        } else if (script && script->make_asset(root)) {
            starts.push_back({root, config.roots_place});
        } else {
            // Going on would remove the products of all that the root was meant to reach.
            throw Error(fmt::format("the root '{}' is no asset", root),
                        engine::AssetIndex(inventory.catalog).suggest(root));
        }
    }
    return starts;
}

/// An asset whose build only says why there is none.
engine::Asset impossible_asset(const Config& config, std::size_t platforms, const script::Stated& start,
                               const std::string& hint) {
    const Error error(start.place, fmt::format("no rule makes '{}'", start.text), hint);
    const engine::Recipe any(engine::compiler_for(config.compilers, "copy"), {});
    return {.name = start.text,
            .source = start.place.file,
            .recipes = std::make_shared<const std::vector<engine::Recipe>>(platforms, any),
            .problem = std::make_shared<const Diagnostic>(error.diagnostic())};
}

void add_started(engine::Catalog& catalog, const Config& config, const script::Script& script,
                 std::span<const script::Stated> starts) {
    std::vector<std::optional<engine::Asset>> made(starts.size());
    parallel_for(starts.size(), names_per_piece, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) made[i] = script.make_asset(starts[i].text);
    });

    const engine::AssetIndex listed(catalog);
    std::unordered_set<std::string_view> seen(starts.size());
    std::vector<engine::Asset*> added;
    for (std::size_t i = 0; i < starts.size(); ++i) {
        const std::string& name = made[i] ? made[i]->name : starts[i].text;
        if (const auto position = made[i] ? listed.find_exactly(name) : listed.find_if_any(name)) {
            catalog.assets[*position].on_demand = false;
        } else if (seen.insert(name).second) {
            if (!made[i]) made[i] = impossible_asset(config, catalog.platforms.size(), starts[i], listed.suggest(name));
            added.push_back(&*made[i]);
        }
    }
    // The survey is quickest when neighbours on disk come in a row.
    std::ranges::stable_sort(added, {}, [](const engine::Asset* asset) { return folder_of(asset->source); });
    catalog.assets.reserve(catalog.assets.size() + added.size());
    for (engine::Asset* asset : added) catalog.assets.push_back(std::move(*asset));
}

} // namespace

void choose_roots(Inventory& inventory, const Config& config, const script::Script* script) {
    if (script && !inventory.dialect) take_over_sources(inventory, *script);
    std::vector<script::Stated> starts;
    try {
        if (!config.roots.empty()) starts = apply_roots(inventory, config, script);
    } catch (const Error& error) {
        throw error.at(config.roots_place);
    }
    if (!script) return;
    add_started(inventory.catalog, config, *script, script->declarations().starts);
    if (!starts.empty()) add_started(inventory.catalog, config, *script, starts);
}

} // namespace smelt::project
