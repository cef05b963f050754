#pragma once

#include <cstdint>
#include <mutex>
#include <set>
#include <string_view>
#include <vector>

namespace smelt::agent {

/// Finds the assets that a file or another asset concerns. It keeps only hashes, in folded case, and forgets nothing:
/// what it finds is to be checked. Any thread may call.
class Dependents {
public:
    enum class Link : std::uint8_t { Reads, Makes, Embeds, Requires };

    struct Entry {
        Entry(Link how, std::string_view name, std::size_t user);

        std::uint64_t key;
        std::size_t asset;

        auto operator<=>(const Entry&) const = default;
    };

    void add(std::vector<Entry> entries);

    /// Positions in the catalog.
    std::vector<std::size_t> find(Link how, std::string_view name) const;

private:
    mutable std::mutex mutex_;
    /// The first lot, which is most.
    std::vector<Entry> sorted_;
    std::set<Entry> added_;
};

} // namespace smelt::agent
