#include "os/poller.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/file_clock.hpp"
#include "os/folders.hpp"

#include <algorithm>
#include <array>
#include <fstream>

namespace smelt::os {
namespace {

/// The table of mounts spells a space "\040".
std::string unescaped(std::string_view path) {
    std::string plain;
    for (std::size_t at = 0; at < path.size(); ++at) {
        const bool is_escape = path[at] == '\\' && at + 3 < path.size();
        plain += is_escape ? static_cast<char>(std::stoi(std::string(path.substr(at + 1, 3)), nullptr, 8)) : path[at];
        if (is_escape) at += 3;
    }
    return plain;
}

bool is_remote(std::string_view type) {
    constexpr std::array remote{"nfs",
                                "nfs4",
                                "cifs",
                                "smb3",
                                "smbfs",
                                "9p",
                                "drvfs",
                                "virtiofs",
                                "ceph",
                                "afs",
                                "lustre",
                                "vboxsf",
                                "prl_fs",
                                "fuse.sshfs",
                                "fuse.rclone",
                                "fuse.glusterfs",
                                "fuse.vmhgfs-fuse",
                                "fuse.gvfsd-fuse",
                                "fuse.grpcfuse"};
    return std::ranges::count(remote, type) > 0;
}

} // namespace

void Poller::watch_tree(const std::string& folder) {
    if (trees_.insert(folder).second) list_tree(folder, last_);
}

void Poller::watch_file(const std::string& path, std::int64_t since_ns) {
    if (!files_.insert(path).second) return;
    if (!last_.contains(path)) list_file(path, last_);
    if (changed_since(path, since_ns)) missed_.paths[path];
}

Changes Poller::take() {
    Listing now(last_.size());
    for (const std::string& folder : trees_) list_tree(folder, now);
    for (const std::string& path : files_) list_file(path, now);

    Changes changes = std::exchange(missed_, {});
    for (const auto& [path, stamp] : now) {
        const auto before = last_.extract(path);
        if (!before || before.mapped().has_value() != stamp.has_value()) {
            changes.paths[path] = {.structural = true, .is_folder = !stamp || before};
        } else if (before.mapped() != stamp || stamp == FileStamp{}) {
            changes.paths[path];
        }
    }
    for (const auto& [path, stamp] : last_) changes.paths[path] = {.structural = true, .is_folder = !stamp};
    last_ = std::move(now);
    return changes;
}

void Poller::list_tree(const std::string& folder, Listing& listing) try {
    list_tree(folder, Trail(folder), listing);
} catch (const Error&) {
    return; // A link in a loop counts as gone.
}

void Poller::list_tree(const std::string& folder, const Trail& trail, Listing& listing) try {
    const std::vector<FolderEntry> entries = list_folder(folder);
    listing[folder];
    StampCursor cursor("");
    for (const FolderEntry& entry : entries) {
        const std::string path = join_path(folder, entry.name);
        if (!entry.is_folder) {
            if (const auto stamp = cursor.stamp_of(path)) listing[path] = stamp->if_settled();
        } else if (!entry.name.starts_with('.')) {
            if (const auto further = trail.into(entry)) list_tree(path, *further, listing);
        }
    }
} catch (const Error&) {
    return; // So does what can't be listed.
}

void Poller::list_file(const std::string& path, Listing& listing) {
    if (const auto stamp = stamp_of(path)) listing[path] = stamp->if_settled();
}

bool misses_events(const std::string& folder, std::string_view mounts) {
    bool misses = false;
    std::size_t longest = 0;
    for (const std::string_view line : split(mounts, '\n')) {
        const auto fields = split(line, ' ');
        if (fields.size() < 3) continue;
        const std::string point = unescaped(fields[1]);
        if (point.size() < longest || (point != "/" && !is_within(folder, point))) continue;
        longest = point.size();
        misses = is_remote(fields[2]);
    }
    return misses;
}

bool misses_events(const std::string& folder) {
    std::string mounts;
    std::getline(std::ifstream("/proc/self/mounts"), mounts, '\0');
    return misses_events(real_path(folder), mounts);
}

} // namespace smelt::os
