#include "engine/claims.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace smelt::engine {

void Claims::add(Claim claim) {
    std::string key = fold_case(claim.product);
    const auto [first, last] = by_folded_name_.equal_range(key);
    if (std::any_of(first, last, [&](const auto& entry) { return entry.second == claim; })) return;
    by_folded_name_.emplace(std::move(key), std::move(claim));
}

void Claims::remove(const Claim& claim) {
    const auto [first, last] = by_folded_name_.equal_range(fold_case(claim.product));
    const auto found = std::find_if(first, last, [&](const auto& entry) { return entry.second == claim; });
    if (found != last) by_folded_name_.erase(found);
}

bool Claims::is_claimed(const std::string& product) const {
    const auto [first, last] = by_folded_name_.equal_range(fold_case(product));
    return std::any_of(first, last, [&](const auto& entry) { return entry.second.product == product; });
}

std::vector<Claim> Claims::rivals(const Claim& claim) const {
    std::vector<Claim> others;
    const auto [first, last] = by_folded_name_.equal_range(fold_case(claim.product));
    for (auto entry = first; entry != last; ++entry) {
        if (entry->second.asset != claim.asset) others.push_back(entry->second);
    }
    std::ranges::sort(others);
    return others;
}

std::vector<Claim> Claims::contested() const {
    std::vector<Claim> claims;
    // Equal keys are neighbours, so most entries are dismissed without a look-up.
    for (auto first = by_folded_name_.begin(), last = first; first != by_folded_name_.end(); first = last) {
        last = std::find_if(first, by_folded_name_.end(), [&](const auto& next) { return next.first != first->first; });
        if (std::all_of(first, last, [&](const auto& entry) { return entry.second.asset == first->second.asset; })) {
            continue;
        }
        for (auto entry = first; entry != last; ++entry) claims.push_back(entry->second);
    }
    std::ranges::sort(claims);
    return claims;
}

} // namespace smelt::engine
