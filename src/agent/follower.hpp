#pragma once

#include "os/poller.hpp"
#include "os/wakeup.hpp"

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

namespace smelt::agent {

/// Follows the disk on a thread of its own: by events where they arrive, and otherwise by scanning.
class Follower {
public:
    struct Listener {
        std::function<void(os::Changes)> on_changes;
        /// Something that people should know of.
        std::function<void(std::string)> on_notice;
    };

    Follower(const std::string& root, bool poll, Listener listener);
    ~Follower();

    /// Paths are absolute. What changes from here on is reported; for a file, from `since_ns` on.
    /// Both return false if it was watched already.
    bool watch_tree(const std::string& folder);
    bool watch_file(const std::string& path, std::int64_t since_ns);

    /// Reports every change that was made before the call. Returns false if it can't be sure of that.
    bool drain();

    bool is_polling() const { return is_polling_; }

private:
    void run(const std::stop_token& stop);
    bool report();
    void start_polling(const std::string& why);

    const std::string marker_;
    Listener listener_;
    std::mutex mutex_;
    /// Shared with the thread that waits on it.
    std::shared_ptr<os::Watcher> watcher_;
    os::Poller poller_;
    std::atomic<bool> is_polling_;
    std::set<std::string> trees_;
    std::set<std::string> files_;
    os::Wakeup wakeup_;
    std::jthread thread_;
};

} // namespace smelt::agent
