#pragma once

#include "os/stamp.hpp"
#include "os/trail.hpp"
#include "os/watcher.hpp"

#include <unordered_map>

namespace smelt::os {

/// A Watcher that scans, for where the system sends no events.
class Poller {
public:
    void watch_tree(const std::string& folder);
    void watch_file(const std::string& path, std::int64_t since_ns);

    /// Scans everything.
    Changes take();

private:
    /// A folder has no stamp.
    using Listing = std::unordered_map<std::string, std::optional<FileStamp>>;

    static void list_tree(const std::string& folder, Listing& listing);
    static void list_tree(const std::string& folder, const Trail& trail, Listing& listing);
    static void list_file(const std::string& path, Listing& listing);

    std::set<std::string> trees_;
    std::set<std::string> files_;
    Listing last_;
    Changes missed_;
};

/// Whether others' changes to a folder go unreported: it is on a network mount, or a Windows drive under WSL.
/// `mounts` is the text of /proc/self/mounts.
bool misses_events(const std::string& folder, std::string_view mounts);
bool misses_events(const std::string& folder);

} // namespace smelt::os
