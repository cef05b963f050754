// Only folders are given to inotify. A watch on a file would follow the old file when an editor saves by renaming.

#include "os/watcher.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/file_clock.hpp"
#include "os/trail.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <vector>

namespace smelt::os {
namespace {

constexpr std::uint32_t appeared = IN_CREATE | IN_MOVED_TO;
constexpr std::uint32_t went = IN_DELETE | IN_MOVED_FROM;
constexpr std::uint32_t went_itself = IN_DELETE_SELF | IN_MOVE_SELF | IN_UNMOUNT;
constexpr std::uint32_t edited = IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB;

bool is_hidden(std::string_view path) {
    return file_name_of(path).starts_with('.');
}

/// The entries of a sorted map whose keys are `path`, and those whose keys lie below it.
template <typename Map>
std::vector<typename Map::value_type> entries_within(const Map& map, const std::string& path) {
    std::vector<typename Map::value_type> found(map.lower_bound(path), map.upper_bound(path));
    const std::string prefix = path + '/';
    for (auto at = map.lower_bound(prefix); at != map.end() && at->first.starts_with(prefix); ++at)
        found.push_back(*at);
    return found;
}

/// Empty if it has gone meanwhile, which its parent's watch reports.
std::vector<FolderEntry> entries_of(const std::string& folder) try {
    return list_folder(folder);
} catch (const Error&) {
    return {};
}

/// The path itself, for a link that leads in a loop.
std::string target_of(const std::string& path) try { return real_path(path); } catch (const Error&) {
    return path;
}

/// Nothing where a walk from `top` wouldn't come to `folder`.
std::optional<Trail> trail_to(std::string_view folder, const std::string& top) try {
    if (folder == top) return Trail(top);
    std::error_code gone;
    const FolderEntry entry{std::string(file_name_of(folder)), true, std::filesystem::is_symlink(folder, gone)};
    const auto above = trail_to(folder_of(folder), top);
    return above ? above->into(entry) : std::nullopt;
} catch (const Error&) {
    return std::nullopt;
}

} // namespace

Watcher::Watcher(std::string root) : root_(std::move(root)), events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
    if (!events_) throw_system_error("watch", root_);
}

bool Watcher::watch_tree(const std::string& folder, std::int64_t since_ns) {
    if (!trees_.insert(folder).second) return false;
    wanted_.emplace(fold_case(folder), folder);
    arm_way_to(folder);
    arm_tree(folder, since_ns);
    return true;
}

bool Watcher::watch_file(const std::string& path, std::int64_t since_ns) {
    const std::string key = fold_case(path);
    const auto [first, last] = wanted_.equal_range(key);
    if (std::any_of(first, last, [&](const auto& entry) { return entry.second == path; })) return false;
    wanted_.emplace(key, path);
    arm_way_to(path);
    arm_link(path);
    if (changed_since(path, since_ns)) note(path, IN_ATTRIB);
    return true;
}

Changes Watcher::take() {
    alignas(inotify_event) std::array<char, 1 << 16> buffer; // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (ssize_t size = 0; (size = read(events_.number(), buffer.data(), buffer.size())) > 0;) {
        for (const char* at = buffer.data(); at < buffer.data() + size;) {
            const auto& event = *reinterpret_cast<const inotify_event*>(at);
            handle(event.wd, event.mask, event.len > 0 ? event.name : "");
            at += sizeof event + event.len;
        }
    }
    if (std::ranges::any_of(changes_.paths, [](const auto& one) { return one.second.is_folder; })) {
        for (const std::string& path : std::exchange(looping_, {})) arm_entry(path);
    }
    return std::exchange(changes_, {});
}

/// Returns whether it is a folder, and watched now.
bool Watcher::add_folder(const std::string& folder) {
    if (watches_.contains(folder)) return true;
    const int watch = inotify_add_watch(events_.number(), folder.c_str(),
                                        appeared | went | went_itself | edited | IN_ONLYDIR | IN_EXCL_UNLINK);
    if (watch < 0) {
        if (errno == ENOSPC || errno == ENOMEM) changes_.unwatched = folder;
        return false;
    }
    watches_[folder] = watch;
    folders_[watch].insert(folder);
    return true;
}

void Watcher::drop_folders(const std::string& top) {
    for (const auto& [folder, watch] : entries_within(watches_, top)) {
        watches_.erase(folder);
        folders_[watch].erase(folder);
        if (!folders_[watch].empty()) continue;
        folders_.erase(watch);
        inotify_rm_watch(events_.number(), watch);
    }
}

void Watcher::arm_way_to(const std::string& path) {
    // Outside the root, folders such as /tmp are too busy to watch without need.
    std::vector<std::string> way{std::string(folder_of(path))};
    while (way.back() != "/" && way.back() != root_ && (is_within(way.back(), root_) || !is_folder(way.back()))) {
        way.emplace_back(folder_of(way.back()));
    }
    // From the top, so that a folder that is made meanwhile is either found or reported.
    std::ranges::for_each(way.rbegin(), way.rend(), [&](const std::string& folder) { add_folder(folder); });
}

void Watcher::arm_tree(const std::string& folder, std::int64_t since_ns) {
    arm_folder(folder, trail_to(folder, folder), since_ns);
}

void Watcher::arm_folder(const std::string& folder, const std::optional<Trail>& trail, std::int64_t since_ns) {
    if (!trail) looping_.insert(folder);
    if (!trail || !is_folder(folder) || !add_folder(folder)) return;
    for (const FolderEntry& entry : entries_of(folder)) {
        if (entry.is_folder && is_hidden(entry.name)) continue;
        const std::string path = join_path(folder, entry.name);
        if (entry.is_folder) {
            arm_folder(path, trail->into(entry), since_ns);
        } else if (entry.is_link) {
            arm_link(path);
        }
        if (since_ns != INT64_MAX && changed_since(path, since_ns))
            note(path, IN_CREATE | (entry.is_folder ? IN_ISDIR : 0));
    }
}

void Watcher::arm_link(const std::string& path) {
    const std::string target = target_of(path);
    if (target == path) return;
    links_[target].insert(path);
    watch_file(target);
}

/// For something new in a tree.
void Watcher::arm_entry(const std::string& path) {
    const std::string* tree = tree_of(path);
    std::error_code gone;
    if (tree && is_folder(path)) {
        arm_folder(path, trail_to(path, *tree), INT64_MAX);
    } else if (std::filesystem::is_symlink(path, gone)) {
        arm_link(path);
    }
}

/// Watches whatever is wanted at or below a path, as the disk now has it.
void Watcher::arm_below(const std::string& path) {
    for (const auto& entry : entries_within(wanted_, fold_case(path))) {
        arm_way_to(entry.second);
        if (trees_.contains(entry.second)) {
            arm_tree(entry.second, INT64_MAX);
        } else {
            arm_link(entry.second);
        }
    }
}

const std::string* Watcher::tree_of(std::string_view path) const {
    // The innermost comes last.
    const auto found = std::find_if(trees_.rbegin(), trees_.rend(), [&](const std::string& tree) {
        return is_within(path, tree) && folder_of(path).find("/.", tree.size()) == path.npos;
    });
    return found == trees_.rend() ? nullptr : &*found;
}

void Watcher::handle(int watch, std::uint32_t mask, std::string_view name) {
    if (mask & IN_Q_OVERFLOW) {
        changes_.overflowed = true;
        drop_folders("");
        arm_below("");
    }
    const auto found = folders_.find(watch);
    if (found == folders_.end() || (name.empty() && !(mask & went_itself))) return;

    for (const std::string& folder : std::set(found->second)) {
        const std::string path = join_path(folder, name);
        const bool in_tree = tree_of(path) != nullptr;
        bool is_folder = watches_.contains(path) || looping_.contains(path);
        if (mask & (appeared | went | went_itself)) {
            drop_folders(path);
            arm_below(path);
            if (in_tree && !is_hidden(path)) arm_entry(path);
        }
        is_folder |= watches_.contains(path);
        if (in_tree || !entries_within(wanted_, fold_case(path)).empty()) note(path, mask | (is_folder ? IN_ISDIR : 0));
        for (const auto& [target, links] : entries_within(links_, path)) {
            for (const std::string& link : links) note(link, mask & ~IN_ISDIR);
        }
    }
}

void Watcher::note(const std::string& path, std::uint32_t mask) {
    Change& change = changes_.paths[path];
    change.is_folder |= (mask & IN_ISDIR) != 0;
    change.structural |= (mask & edited) == 0;
    if ((mask & IN_ATTRIB) == 0) change.unfinished = (mask & IN_MODIFY) != 0;
}

} // namespace smelt::os
