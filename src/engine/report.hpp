#pragma once

#include "base/error.hpp"

#include <array>
#include <set>
#include <vector>

namespace smelt::engine {

/// Failed; else built, if any compiler ran; else cached, if anything came from the cache; else fresh.
enum class Status { Fresh, Cached, Built, Failed };

inline const char* to_string(Status status) {
    constexpr std::array names{"fresh", "cached", "built", "failed"};
    return names.at(static_cast<std::size_t>(status));
}

/// What a build did with one asset on one platform, or in a dry run would do.
struct AssetReport {
    std::string name;
    std::string platform;
    Status status = Status::Fresh;
    std::string reason;
    std::vector<std::string> products;
    std::vector<Diagnostic> diagnostics;
    /// Nothing has changed since it failed, so it will most likely fail again.
    bool failed_before = false;
    /// Some of its actions' results came from there.
    bool from_team_cache = false;
    bool from_farm = false;

    static auto fields(auto& self, auto& visit) {
        return visit(self.name, self.platform, self.status, self.reason, self.products, self.diagnostics,
                     self.failed_before, self.from_team_cache, self.from_farm);
    }
};

struct Report {
    /// In the catalog's order. Fresh assets are here only if there is something to say of them.
    std::vector<AssetReport> assets;
    /// How many more were fresh.
    std::size_t silently_fresh = 0;
    /// The on-demand assets that nothing asked for, each with the position of a platform.
    std::set<std::pair<std::string, std::size_t>> unreached;
    /// Product files, as "platform/name".
    std::vector<std::string> removed;
    /// Errors that belong to no asset, such as a product that couldn't be removed.
    std::vector<Diagnostic> diagnostics;
    /// Stopped by Ctrl-C; assets that it didn't reach aren't counted.
    bool interrupted = false;

    std::size_t count(Status status) const {
        std::size_t total = status == Status::Fresh ? silently_fresh : 0;
        for (const AssetReport& asset : assets) total += asset.status == status ? 1 : 0;
        return total;
    }

    std::size_t count(Status status, bool AssetReport::* flag) const {
        std::size_t total = 0;
        for (const AssetReport& asset : assets) total += asset.status == status && asset.*flag ? 1 : 0;
        return total;
    }
};

struct Progress {
    std::size_t done = 0;
    std::size_t total = 0;
    /// Of the estimated time, from 0 to 1.
    double fraction = 0;
};

} // namespace smelt::engine
