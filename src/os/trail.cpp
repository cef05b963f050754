#include "os/trail.hpp"

#include "base/error.hpp"
#include "base/paths.hpp"

#include <algorithm>
#include <set>

namespace smelt::os {
namespace {

/// A link that has just been bent into a loop stands for itself, and can't be listed.
std::string real_path_of(const FolderEntry& folder, const std::string& real_parent) try {
    const std::string path = join_path(real_parent, folder.name);
    return folder.is_link ? real_path(path) : path;
} catch (const Error&) {
    return join_path(real_parent, folder.name);
}

/// None if it can't be listed, which the walk itself will find.
std::vector<FolderEntry> visible_folders_in(const std::string& path) try {
    std::vector<FolderEntry> entries = list_folder(path);
    std::erase_if(entries, [](const FolderEntry& entry) { return !entry.is_folder || entry.name.starts_with('.'); });
    return entries;
} catch (const Error&) {
    return {};
}

} // namespace

std::optional<Trail> Trail::into(const FolderEntry& folder) const {
    std::string real = real_path_of(folder, real_path());
    if (has_passed(real)) return std::nullopt;
    // Twelve folders that all link to each other give a billion paths that pass none twice.
    if (folder.is_link && has_followed_link_ && can_return_from(real)) return std::nullopt;
    Trail longer = *this;
    longer.real_paths_.push_back(std::move(real));
    longer.has_followed_link_ |= folder.is_link;
    return longer;
}

bool Trail::has_passed(const std::string& real_folder) const {
    return std::ranges::count(real_paths_, real_folder) > 0;
}

bool Trail::can_return_from(const std::string& real_folder) const {
    std::set seen{real_folder};
    std::vector nearest_first{real_folder};
    for (std::size_t next = 0; next < nearest_first.size(); ++next) {
        for (const FolderEntry& folder : visible_folders_in(nearest_first[next])) {
            std::string real = real_path_of(folder, nearest_first[next]);
            if (has_passed(real)) return true;
            if (seen.insert(real).second) nearest_first.push_back(std::move(real));
        }
    }
    return false;
}

} // namespace smelt::os
