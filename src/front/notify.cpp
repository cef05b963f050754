#include "front/notify.hpp"

#include <algorithm>
#include <unordered_set>

namespace smelt::front {
namespace {

/// All that a sleeping phone, or a game stopped in a debugger, can add to a build.
constexpr std::chrono::seconds patience(2);

} // namespace

std::vector<os::Address> listeners_of(const Project& project) {
    std::vector<os::Address> listeners;
    if (!project.script) return listeners;
    for (const script::Stated& stated : project.script->declarations().listeners) {
        try {
            const os::Address address = os::parse_address(stated.text);
            if (std::ranges::count(listeners, address) == 0) listeners.push_back(address);
        } catch (const Error& error) {
            throw error.at(stated.place);
        }
    }
    return listeners;
}

std::vector<std::string> names_to_announce(const engine::AssetReport& asset, std::string_view type) {
    if (asset.status != engine::Status::Built && asset.status != engine::Status::Cached) return {};
    std::vector<std::string> names = asset.products;
    if (type == "script" && !names.empty()) names.front() = asset.name;
    return names;
}

std::vector<std::string> names_to_announce(const engine::Catalog& catalog, const engine::Report& report) {
    const engine::AssetIndex index(catalog);
    std::vector<std::string> names;
    std::unordered_set<std::string> seen;
    for (const engine::AssetReport& asset : report.assets) {
        const auto position = index.find_exactly(asset.name);
        for (std::string& name : names_to_announce(asset, position ? type_of(catalog.assets[*position]) : "")) {
            if (seen.insert(name).second) names.push_back(std::move(name));
        }
    }
    return names;
}

void notify(const os::Address& listener, std::span<const std::string> names) {
    std::string lines;
    for (const std::string& name : names) {
        // The protocol can't carry a line break, and half a name might be another asset's.
        if (name.find_first_of("\r\n") == name.npos) lines.append(name).push_back('\n');
    }
    os::send_once(listener, as_bytes(lines), patience);
}

} // namespace smelt::front
