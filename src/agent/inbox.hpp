#pragma once

#include "agent/command.hpp"
#include "os/watcher.hpp"

#include <condition_variable>
#include <future>

namespace smelt::agent {

/// A command that waits for its answer. Dropping it declines.
struct Errand {
    Command command;
    std::promise<Answer> answer;
};

struct Orders {
    /// By absolute path.
    std::map<std::string, os::Change> changes;
    bool rescan = false;
    /// Assets by name: to convert whether or not they are fresh, and to check before all else.
    std::set<std::string> forced;
    std::set<std::string> wanted;
    std::vector<Errand> errands;

    bool empty() const { return changes.empty() && !rescan && forced.empty() && wanted.empty() && errands.empty(); }
    void merge(Orders other);
};

/// What the building thread has yet to do. Repeats coalesce, and a file that is being written waits until it is closed.
class Inbox {
public:
    void post(Orders orders);

    /// Waits until there are some, or orders a scan once `patience` runs out. Nothing once it is closed.
    std::optional<Orders> take(std::optional<std::chrono::steady_clock::duration> patience = {});

    /// Those that come until there is a pause: one checkout, or one save by renaming, is many events.
    Orders take_after_pause();

    bool is_empty() const;
    void close();

private:
    using Clock = std::chrono::steady_clock;

    struct Unfinished {
        os::Change change;
        Clock::time_point deadline;
    };

    Clock::time_point release_overdue();

    mutable std::mutex mutex_;
    std::condition_variable posted_;
    Orders ready_;
    std::map<std::string, Unfinished> unfinished_;
    Clock::time_point last_post_;
    bool is_closed_ = false;
};

} // namespace smelt::agent
