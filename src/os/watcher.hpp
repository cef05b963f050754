#pragma once

#include "os/descriptor.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <set>

namespace smelt::os {

class Trail;

struct Change {
    /// It appeared, went or was replaced, rather than only edited. A folder then stands for all that is in it.
    bool structural = false;
    /// It has been written to and not yet closed.
    bool unfinished = false;
    /// It is, or was, a folder.
    bool is_folder = false;
};

struct Changes {
    /// Absolute. A change to a link's target is reported under both paths.
    std::map<std::string, Change> paths;
    /// The system lost events, so anything may have changed. Watching goes on.
    bool overflowed = false;
    /// A folder that the system had no watch left for. Changes in it, and perhaps in others, go unseen.
    std::optional<std::string> unwatched;
};

/// Follows files and folders by their paths, whether or not they exist yet and however they are replaced.
/// Paths are absolute and normal.
class Watcher {
public:
    /// Below `root`, it also notices the folders above a watched path being moved. Throws Error.
    explicit Watcher(std::string root);

    /// Everything below a folder, through links, but not inside folders whose names start with a dot. What changed
    /// there from `since_ns` on, by `file_clock_ns`, is reported too. Returns false if it was watched already.
    bool watch_tree(const std::string& folder, std::int64_t since_ns = INT64_MAX);

    /// The same for one file, in any letter case.
    bool watch_file(const std::string& path, std::int64_t since_ns = INT64_MAX);

    /// What has changed since the last call. It doesn't wait.
    Changes take();

    /// Readable when the system has events. Call `take` before waiting on it.
    const Descriptor& descriptor() const { return events_; }

private:
    bool add_folder(const std::string& folder);
    void drop_folders(const std::string& top);
    void arm_way_to(const std::string& path);
    void arm_tree(const std::string& folder, std::int64_t since_ns);
    void arm_folder(const std::string& folder, const std::optional<Trail>& trail, std::int64_t since_ns);
    void arm_link(const std::string& path);
    void arm_entry(const std::string& path);
    void arm_below(const std::string& path);
    /// Null if it is in none.
    const std::string* tree_of(std::string_view path) const;
    void handle(int watch, std::uint32_t mask, std::string_view name);
    void note(const std::string& path, std::uint32_t mask);

    std::string root_;
    Descriptor events_;
    std::set<std::string> trees_;
    /// The files and trees that were asked for, by their paths in folded case.
    std::multimap<std::string, std::string> wanted_;
    /// Links can give one folder several paths.
    std::map<std::string, int> watches_;
    std::map<int, std::set<std::string>> folders_;
    /// By their targets.
    std::map<std::string, std::set<std::string>> links_;
    /// Links to folders that lead in a loop, which the loss of another link may open.
    std::set<std::string> looping_;
    Changes changes_;
};

} // namespace smelt::os
