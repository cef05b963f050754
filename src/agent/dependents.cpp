#include "agent/dependents.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace smelt::agent {

Dependents::Entry::Entry(Link how, std::string_view name, std::size_t user)
    : key(std::hash<std::string>()(fold_case(name)) + static_cast<std::uint64_t>(how)), asset(user) {}

void Dependents::add(std::vector<Entry> entries) {
    std::ranges::sort(entries);
    entries.erase(std::ranges::unique(entries).begin(), entries.end());
    const std::lock_guard lock(mutex_);
    if (sorted_.empty() && added_.empty()) return sorted_.swap(entries);
    for (const Entry& entry : entries) {
        if (!std::ranges::binary_search(sorted_, entry)) added_.insert(entry);
    }
}

std::vector<std::size_t> Dependents::find(Link how, std::string_view name) const {
    const Entry first(how, name, 0);
    std::vector<std::size_t> found;
    const auto gather = [&](auto at, auto end) {
        for (; at != end && at->key == first.key; ++at) found.push_back(at->asset);
    };
    const std::lock_guard lock(mutex_);
    gather(std::ranges::lower_bound(sorted_, first), sorted_.end());
    gather(added_.lower_bound(first), added_.end());
    return found;
}

} // namespace smelt::agent
