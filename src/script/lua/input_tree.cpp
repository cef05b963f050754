#include "script/lua/input_tree.hpp"

#include "base/paths.hpp"
#include "base/patterns.hpp"
#include "base/text.hpp"
#include "os/trail.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::script::lua {
namespace {

struct TreeWalk {
    const std::string& root;
    std::vector<std::string>& paths;
    std::optional<Error>& failure;
    /// Real paths.
    std::vector<std::string> excluded;

    void enter(const std::string& folder, const os::Trail& trail) try {
        for (const os::FolderEntry& entry : os::list_folder(join_path(root, folder))) {
            if (!entry.name.starts_with('.')) visit(entry, join_path(folder, entry.name), trail);
        }
    } catch (const Error& error) {
        failure = error;
    }

    void visit(const os::FolderEntry& entry, std::string path, const os::Trail& trail) {
        if (!entry.is_folder) return paths.push_back(std::move(path));
        const auto further = trail.into(entry);
        if (further && std::ranges::count(excluded, further->real_path()) == 0) enter(path, *further);
    }
};

} // namespace

std::optional<std::string> InputTree::find(std::string_view name) const {
    std::call_once(indexed_, [&] {
        by_folded_file_name_.reserve(listing().paths.size());
        for (const std::string& path : listing().paths)
            by_folded_file_name_.emplace(fold_case(file_name_of(path)), &path);
    });
    const bool has_folders = name.find('/') != name.npos;
    const auto [first, last] = by_folded_file_name_.equal_range(fold_case(file_name_of(name)));
    if (!has_folders && first != last && std::next(first) == last) return *first->second;

    std::vector<std::string> found;
    for (auto entry = first; entry != last; ++entry) {
        const std::string& path = *entry->second;
        if (has_folders && path == name) return path;
        if (('/' + fold_case(path)).ends_with('/' + fold_case(name))) found.push_back(path);
    }
    if (found.empty()) return std::nullopt;
    if (found.size() == 1) return found.front();
    std::ranges::sort(found);
    for (std::string& path : found) path = join_path(folder_, path);
    throw Error(fmt::format("'{}' could mean '{}'", name, join(found, "' or '")), "rename one of them");
}

Error InputTree::absence(std::string_view name) const {
    const std::string problem = fmt::format("there is no file '{}' below '{}'", name, folder_.empty() ? "." : folder_);
    if (listing().failure) return Error(problem, listing().failure->what());
    std::vector<std::string> names;
    names.reserve(listing().paths.size());
    for (const std::string& path : listing().paths) names.emplace_back(file_name_of(path));
    return Error(problem, did_you_mean(file_name_of(name), names));
}

const std::vector<std::string>& InputTree::matching(const std::string& glob) const {
    if (listing().failure) throw Error(*listing().failure);
    const std::lock_guard lock(mutex_);
    if (const auto known = matches_.find(glob); known != matches_.end()) return known->second;

    PatternSet pattern;
    pattern.add(glob_to_regex(glob));
    pattern.seal();
    std::vector<std::string>& matches = matches_[glob];
    std::vector<int> found;
    for (const std::string& path : listing().paths) {
        pattern.match(path, found);
        if (!found.empty()) matches.push_back(path);
    }
    std::ranges::sort(matches);
    return matches;
}

const InputTree::Listing& InputTree::listing() const {
    std::call_once(listed_, [&] {
        TreeWalk walk{folder_, listing_.paths, listing_.failure};
        for (const std::string& folder : excluded_folders_) walk.excluded.push_back(os::real_path(folder));
        walk.enter("", os::Trail(folder_));
    });
    return listing_;
}

} // namespace smelt::script::lua
