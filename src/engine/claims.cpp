#include "engine/claims.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"

#include <algorithm>

// Besides claims, the map has an empty entry under "FOLDER/" for each folder that a claim has ever lain in.

namespace smelt::engine {
namespace {

bool is_folder_mark(const auto& entry) {
    return entry.first.ends_with('/');
}

} // namespace

void Claims::add(Claim claim) {
    std::string key = fold_case(claim.product);
    const auto [first, last] = by_folded_name_.equal_range(key);
    if (std::any_of(first, last, [&](const auto& entry) { return entry.second == claim; })) return;

    for (std::string_view folder = folder_of(key); !folder.empty() && folder != "/"; folder = folder_of(folder)) {
        std::string mark = std::string(folder) + '/';
        if (by_folded_name_.contains(mark)) break;
        by_folded_name_.emplace(std::move(mark), Claim());
    }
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

/// A name can't be both a file and a folder, so the claims on its folders and below it count too.
std::vector<Claim> Claims::rivals(const Claim& claim) const {
    std::vector<Claim> others;
    const auto consider = [&](const auto& entry) {
        if (entry.second.asset != claim.asset) others.push_back(entry.second);
    };
    const std::string key = fold_case(claim.product), as_folder = key + '/';
    for (std::string_view name = key; !name.empty() && name != "/"; name = folder_of(name)) {
        const auto [first, last] = by_folded_name_.equal_range(std::string(name));
        std::for_each(first, last, consider);
    }
    if (by_folded_name_.contains(as_folder)) {
        for (const auto& entry : by_folded_name_) {
            if (entry.first.starts_with(as_folder) && !is_folder_mark(entry)) consider(entry);
        }
    }
    std::ranges::sort(others);
    return others;
}

std::vector<Claim> Claims::contested() const {
    std::vector<Claim> claims;
    const auto add_if_contested = [&](const auto& entry) {
        const std::vector<Claim> others = rivals(entry.second);
        if (!others.empty()) claims.push_back(entry.second);
        claims.insert(claims.end(), others.begin(), others.end());
    };
    // Equal keys are neighbours, so most entries are dismissed without a look-up.
    for (auto first = by_folded_name_.begin(), last = first; first != by_folded_name_.end(); first = last) {
        last = std::find_if(first, by_folded_name_.end(), [&](const auto& next) { return next.first != first->first; });
        if (is_folder_mark(*first)) {
            const auto files = by_folded_name_.equal_range(first->first.substr(0, first->first.size() - 1));
            std::for_each(files.first, files.second, add_if_contested);
        } else if (std::any_of(first, last, [&](const auto& one) { return one.second.asset != first->second.asset; })) {
            for (auto entry = first; entry != last; ++entry) claims.push_back(entry->second);
        }
    }
    std::ranges::sort(claims);
    claims.erase(std::ranges::unique(claims).begin(), claims.end());
    return claims;
}

} // namespace smelt::engine
