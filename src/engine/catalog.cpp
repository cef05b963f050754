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

std::size_t AssetIndex::find(const std::string& name) const {
    const auto& assets = catalog_.assets;
    std::call_once(built_, [&] {
        by_folded_name_.reserve(assets.size());
        for (std::size_t i = 0; i < assets.size(); ++i) by_folded_name_.emplace(fold_case(assets[i].name), i);
    });

    std::vector<std::string> names;
    const auto [first, last] = by_folded_name_.equal_range(fold_case(name));
    for (auto entry = first; entry != last; ++entry) {
        if (assets[entry->second].name == name) return entry->second;
        names.push_back(assets[entry->second].name);
    }
    if (names.size() == 1) return first->second;
    if (names.size() > 1) {
        std::ranges::sort(names);
        throw Error(fmt::format("'{}' could mean '{}'", name, join(names, "' or '")), "rename one of them");
    }
    for (const Asset& asset : assets) names.push_back(asset.name);
    throw Error(fmt::format("there is no asset '{}'", name), did_you_mean(name, names));
}

bool Selection::includes(std::string_view name, std::string_view source) const {
    const auto covers = [](const std::vector<std::string>& folders, std::string_view path) {
        return std::ranges::any_of(folders, [&](const std::string& folder) { return is_within(path, folder); });
    };
    return is_everything() || covers(sources, source) || covers(names, name);
}

} // namespace smelt::engine
