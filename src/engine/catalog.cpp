#include "engine/catalog.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

namespace smelt::engine {

Recipe::Recipe(const Compiler& chosen, Settings effective)
    : compiler(&chosen), settings(std::move(effective)),
      digest(digest_of(serialize(chosen.type, chosen.version, settings))) {
    if (chosen.declare_products) declared_products = chosen.declare_products(settings);
}

std::string referenced_path(const Asset& from, const std::string& path) {
    return normal_path(path.starts_with("//") ? path.substr(2) : join_path(folder_of(from.source), path));
}

std::string referenced_name(const Asset& from, const std::string& name) {
    const bool relative = name.starts_with("./") || name.starts_with("../");
    return normal_path(relative ? join_path(folder_of(from.name), name) : name);
}

const std::string& Catalog::folder(std::size_t platform) const {
    static const std::string none;
    if (!platform_folders.empty()) return platform_folders[platform];
    return without_platform_folder ? none : platforms[platform];
}

std::optional<std::size_t> AssetIndex::find_exactly(std::string_view name) const {
    const auto& assets = catalog_.assets;
    const std::hash<std::string_view> hash;
    std::call_once(exact_built_, [&] {
        by_name_hash_.reserve(assets.size());
        for (std::size_t i = 0; i < assets.size(); ++i) by_name_hash_.emplace(hash(assets[i].name), i);
    });
    const auto [first, last] = by_name_hash_.equal_range(hash(name));
    const auto found = std::find_if(first, last, [&](const auto& entry) { return assets[entry.second].name == name; });
    return found == last ? std::nullopt : std::optional(found->second);
}

std::optional<std::size_t> AssetIndex::find_if_any(const std::string& name) const {
    const auto& assets = catalog_.assets;
    if (const auto exact = find_exactly(name); exact && !assets[*exact].requested) return exact;
    std::call_once(folded_built_, [&] {
        by_folded_name_.reserve(assets.size());
        for (std::size_t i = 0; i < assets.size(); ++i) {
            if (!assets[i].requested) by_folded_name_.emplace(fold_case(assets[i].name), i);
        }
    });

    std::vector<std::string> names;
    const auto [first, last] = by_folded_name_.equal_range(fold_case(name));
    for (auto entry = first; entry != last; ++entry) names.push_back(assets[entry->second].name);
    if (names.size() <= 1) return names.empty() ? std::nullopt : std::optional(first->second);
    std::ranges::sort(names);
    throw Error(fmt::format("'{}' could mean '{}'", name, join(names, "' or '")), "rename one of them");
}

std::size_t AssetIndex::find(const std::string& name) const {
    if (const auto position = find_if_any(name)) return *position;
    throw Error(fmt::format("there is no asset '{}'", name), suggest(name));
}

std::string AssetIndex::suggest(const std::string& name) const {
    std::vector<std::string> names;
    for (const Asset& asset : catalog_.assets) {
        if (!asset.requested) names.push_back(asset.name);
    }
    return did_you_mean(name, names);
}

bool Selection::includes(std::string_view name, std::string_view source) const {
    const auto covers = [](const std::vector<std::string>& folders, std::string_view path) {
        return std::ranges::any_of(folders, [&](const std::string& folder) { return is_within(path, folder); });
    };
    return is_everything() || covers(sources, source) || covers(names, name);
}

bool Selection::starts_from(const Asset& asset, bool published) const {
    if (!includes(asset.name, asset.source)) return false;
    if (!asset.on_demand) return true;
    const bool is_named = std::ranges::count(names, asset.name) > 0 ||
                          (!asset.requested && std::ranges::count(sources, asset.source) > 0);
    return is_named || (published && !is_everything());
}

} // namespace smelt::engine
