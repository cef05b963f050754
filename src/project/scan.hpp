#pragma once

#include "engine/catalog.hpp"
#include "project/resolve.hpp"

namespace smelt::project {

class Dialect;

/// What the source folder holds. It points into the Config that it was made from.
struct Inventory {
    engine::Catalog catalog;
    /// One for each asset that the scan found; others follow those in the catalog.
    std::vector<Choice> choices;
    /// The asset files of models' parts, by the part's name in folded case: "hero/skin.png".
    std::map<std::string, const AssetFile*> parts;
    /// What folders say about shipping, by their names.
    std::map<std::string, const Layer*, std::less<>> folder_settings;
    /// Files that no rule makes anything of, relative to the source folder.
    std::vector<std::string> unmatched;
    /// About the tree rather than an asset; an error here is a folder that couldn't be listed.
    std::vector<Diagnostic> diagnostics;
    /// A tolerant scan has passed over a mistake.
    bool has_stand_ins = false;
    /// The folder rules and asset files that `choices` point into.
    std::vector<std::shared_ptr<const void>> kept_alive;

    /// Null in a project of Smelt's own kind.
    std::shared_ptr<const Dialect> dialect;

    /// Empty for an asset that a script makes, and for a variant.
    Choice choice_for(std::size_t asset) const { return asset < choices.size() ? choices[asset] : Choice(); }
};

struct ScanOptions {
    std::vector<std::string> platforms;
    Layer overrides;
    /// Folders of Smelt's own, such as the cache, in case they lie among the sources. The output needn't be named.
    std::vector<std::string> excluded_folders;
    /// A mistake in an asset file then only gives its asset a `problem`.
    bool tolerant = false;
};

/// Lists the source folder on all cores and applies the rules, without opening a source.
/// Throws Error for a mistake in a .smelt.toml or an asset file.
Inventory scan(const Config& config, const ScanOptions& options);

} // namespace smelt::project
