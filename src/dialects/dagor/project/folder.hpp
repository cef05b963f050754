#pragma once

// What a .folder.blk says.

#include "base/patterns.hpp"
#include "blk/block.hpp"

namespace smelt::dagor {

using Parameters = std::shared_ptr<const blk::Block>;

/// A `virtual_res_blk{}`.
class Rule {
public:
    /// Throws Error at the line of a mistake.
    explicit Rule(const blk::Block& block);

    struct Match {
        std::string name;
        /// The same object for every file, where they don't depend on it.
        Parameters parameters;
    };

    /// `path` is from the root.
    std::optional<Match> match(const std::string& path) const;

    Place place;
    std::string class_name;
    bool stops = true;
    bool reads_source = false;
    bool yields_to_older = false;
    bool replaces_older = false;

private:
    /// `find`, and then each `exclude`.
    PatternSet patterns_;
    std::string name_;
    Parameters contents_;
    /// Each named as the folder that it is for, in folded case.
    std::vector<blk::Block> tags_;
    bool needs_tag_ = false;
    bool has_captures_ = false;
};

struct Folder {
    /// From the root.
    std::string path;
    /// Null for a base.
    const Folder* parent = nullptr;
    bool scans_assets = true;
    bool scans_folders = true;
    bool inherits_rules = true;
    bool is_exported = true;
    /// Its `export{}`.
    blk::Block exporting;
    std::vector<Rule> rules;

    void apply(const blk::Block& file);
};

/// Lays one block over another: parameters replace those of their names, and blocks are merged in turn.
void merge(blk::Block& below, const blk::Block& above);

} // namespace smelt::dagor
