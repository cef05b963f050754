#include "cli/notify.hpp"

#include <unordered_set>

namespace smelt::cli {
namespace {

/// All that a sleeping phone, or a game stopped in a debugger, can add to a build.
constexpr std::chrono::seconds patience(2);

} // namespace

std::vector<std::string> names_to_announce(const engine::Catalog& catalog, const engine::Report& report) {
    const engine::AssetIndex index(catalog);
    const auto is_scripted = [&](const std::string& name) {
        const auto position = index.find_exactly(name);
        return position && catalog.assets[*position].recipes->front().compiler->type == "script";
    };
    std::vector<std::string> names;
    std::unordered_set<std::string_view> seen;
    for (const engine::AssetReport& asset : report.assets) {
        if (asset.status != engine::Status::Built && asset.status != engine::Status::Cached) continue;
        for (std::size_t i = 0; i < asset.products.size(); ++i) {
            const std::string& name = i == 0 && is_scripted(asset.name) ? asset.name : asset.products[i];
            if (seen.insert(name).second) names.push_back(name);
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

} // namespace smelt::cli
