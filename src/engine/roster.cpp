#include "engine/roster.hpp"

#include "base/parallel.hpp"

#include <algorithm>

namespace smelt::engine {
namespace {

constexpr std::size_t names_per_piece = 1024;

std::optional<Asset> make_on_request(const Catalog& catalog, const std::string& name) {
    auto asset = catalog.make_asset ? catalog.make_asset(name) : std::nullopt;
    if (asset) asset->on_demand = asset->requested = true;
    return asset;
}

} // namespace

std::size_t Roster::size() const {
    const std::lock_guard lock(mutex_);
    return catalog_.assets.size() + made_.size();
}

const Asset& Roster::at(std::size_t position) const {
    if (position < catalog_.assets.size()) return catalog_.assets[position];
    const std::lock_guard lock(mutex_);
    return made_[position - catalog_.assets.size()];
}

std::size_t Roster::find(const std::string& name) {
    if (const auto position = index_.find_exactly(name)) return *position;
    auto asset = make_on_request(catalog_, name);
    if (!asset) return index_.find(name);
    // Asking for a by-product gives the asset that makes it.
    if (const auto position = index_.find_exactly(asset->name)) return *position;

    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = made_by_name_.emplace(asset->name, catalog_.assets.size() + made_.size());
    if (is_new) made_.push_back(std::move(*asset));
    return entry->second;
}

std::vector<Asset> Roster::newcomers() const {
    const std::lock_guard lock(mutex_);
    std::vector<Asset> assets(made_.begin(), made_.end());
    std::ranges::sort(assets, {}, &Asset::name);
    return assets;
}

void recall_requested(Workspace& workspace, Catalog& catalog) {
    if (!catalog.make_asset) return;
    for (std::size_t platform = 0; platform < catalog.platforms.size(); ++platform) {
        const RecordTable& table = workspace.state().table(catalog.folder(platform));
        std::vector<char> is_listed(table.size());
        parallel_for(catalog.assets.size(), names_per_piece, [&](std::size_t begin, std::size_t end) {
            std::size_t next = 0;
            for (const Asset& asset : std::span(catalog.assets).subspan(begin, end - begin)) {
                const auto row = table.position_of(asset.name, next);
                if (row) is_listed[*row] = true;
                if (row) next = *row + 1;
            }
        });

        std::vector<std::string_view> names;
        for (std::size_t row = 0; row < table.size(); ++row) {
            if (!is_listed[row]) names.push_back(table.name_at(row));
        }
        std::vector<std::optional<Asset>> made(names.size());
        parallel_for(names.size(), names_per_piece, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) made[i] = make_on_request(catalog, std::string(names[i]));
        });
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (made[i] && made[i]->name == names[i]) catalog.assets.push_back(std::move(*made[i]));
        }
    }
}

} // namespace smelt::engine
