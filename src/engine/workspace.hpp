#pragma once

#include "engine/journal.hpp"
#include "engine/store.hpp"
#include "os/files.hpp"

namespace smelt::engine {

/// Where things are. All but `root` are relative to it, or absolute.
struct Layout {
    std::string root;
    std::string output = "game";
    std::string state = ".smelt";
    std::string cache = ".smelt/cache";
};

/// What Smelt keeps on disk for one project, opened for one command.
class Workspace {
public:
    /// Holds the project's lock; if another process has it, calls `before_waiting` and waits.
    static Workspace for_writing(Layout layout, const std::function<void()>& before_waiting = [] {});

    /// Takes no lock and changes nothing. A build in such a workspace is a dry run.
    static Workspace for_reading(Layout layout);

    /// Reads the state, once. It needs no catalog, so a caller may do it beside the scan.
    void load();

    /// For one that outlives its builds: lets other processes work until it is locked again.
    void unlock() { lock_.reset(); }

    /// Returns whether the state and the journal are as this workspace left them. If not, it must be opened anew.
    bool lock_again(const std::function<void()>& before_waiting);

    bool read_only() const { return read_only_; }
    const std::string& root() const { return layout_.root; }
    std::string platform_folder(const std::string& platform) const;

    const Store& store() const { return store_; }
    State& state() { return state_.value(); }
    Journal& journal() { return journal_.value(); }

private:
    Workspace(Layout layout, std::optional<os::FileLock> lock);

    Layout layout_;
    std::optional<os::FileLock> lock_;
    bool read_only_ = !lock_;
    Store store_;
    std::optional<State> state_;
    std::optional<Journal> journal_;
};

} // namespace smelt::engine
