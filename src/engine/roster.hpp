#pragma once

#include "engine/catalog.hpp"
#include "engine/workspace.hpp"

#include <deque>

namespace smelt::engine {

/// The assets of one build: the catalog's, and after them those that are made as they are asked for. Any thread may
/// call, and an asset keeps its position and its address.
class Roster {
public:
    /// `index` spares it making one.
    explicit Roster(const Catalog& catalog, const AssetIndex* index = nullptr)
        : catalog_(catalog), own_index_(catalog), index_(index ? *index : own_index_) {}

    const Catalog& catalog() const { return catalog_; }
    std::size_t size() const;
    const Asset& at(std::size_t position) const;

    /// The asset of exactly that name; else one that the catalog can make; else one in another letter case.
    /// Throws Error, with the nearest name, if there is none.
    std::size_t find(const std::string& name);

    /// Those that aren't in the catalog, sorted by name.
    std::vector<Asset> newcomers() const;

private:
    const Catalog& catalog_;
    AssetIndex own_index_;
    const AssetIndex& index_;
    mutable std::mutex mutex_;
    std::deque<Asset> made_;
    std::unordered_map<std::string, std::size_t> made_by_name_;
};

/// Adds to the catalog the assets that earlier builds made on request, and that it still can make.
void recall_requested(Workspace& workspace, Catalog& catalog);

} // namespace smelt::engine
