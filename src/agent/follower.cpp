#include "agent/follower.hpp"

#include "base/error.hpp"
#include "base/paths.hpp"
#include "os/files.hpp"
#include "os/redating.hpp"

#include <fmt/core.h>

namespace smelt::agent {
namespace {

using namespace std::chrono_literals;

constexpr auto shortest_poll_interval = 300ms;
/// Scanning takes no more than a tenth of the time.
constexpr int rests_per_scan = 9;

} // namespace

Follower::Follower(const std::string& root, bool poll, Listener listener)
    : marker_(join_path(root, ".smelt/marker")), listener_(std::move(listener)), is_polling_(poll) {
    try {
        if (!poll) watcher_ = std::make_shared<os::Watcher>(root);
        if (watcher_) watcher_->watch_file(marker_);
    } catch (const Error& error) {
        start_polling(error.what());
    }
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

Follower::~Follower() {
    thread_.request_stop();
    wakeup_.ring();
}

bool Follower::watch_tree(const std::string& folder) {
    const std::lock_guard lock(mutex_);
    if (!trees_.insert(folder).second) return false;
    if (watcher_ && os::misses_events(folder))
        start_polling(fmt::format("'{}' is on a drive that doesn't report changes", folder));
    if (!watcher_) poller_.watch_tree(folder);
    if (watcher_ && watcher_->watch_tree(folder)) report();
    return true;
}

bool Follower::watch_file(const std::string& path, std::int64_t since_ns) {
    const std::lock_guard lock(mutex_);
    if (!files_.insert(path).second) return false;
    if (!watcher_) poller_.watch_file(path, since_ns);
    if (watcher_ && watcher_->watch_file(path, since_ns)) report();
    return true;
}

/// The system queues a change's event before the change returns, so the marker's comes after all earlier ones.
bool Follower::drain() try {
    const std::lock_guard lock(mutex_);
    if (!watcher_) return false;
    os::write_file(marker_, {});
    return report() && watcher_;
} catch (const Error&) {
    return false;
}

void Follower::run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        std::unique_lock lock(mutex_);
        const auto start = std::chrono::steady_clock::now();
        report();
        const auto took = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
        const auto watcher = watcher_;
        lock.unlock();
        if (watcher) wakeup_.wait(watcher->descriptor().number());
        if (!watcher) wakeup_.wait(-1, std::max(shortest_poll_interval, took * rests_per_scan));
    }
}

/// Returns whether the marker was among the changes.
bool Follower::report() {
    os::Changes changes = watcher_ ? watcher_->take() : poller_.take();
    const bool saw_marker = changes.paths.erase(marker_) > 0;
    std::erase_if(changes.paths,
                  [](const auto& one) { return !one.second.structural && os::was_only_redated(one.first); });
    if (changes.overflowed)
        listener_.on_notice("the system dropped some of its events, so everything was checked again");
    if (changes.unwatched) {
        start_polling("the system has no watches left (raise fs.inotify.max_user_watches with sysctl)");
        changes.overflowed = true;
    }
    if (changes.overflowed || !changes.paths.empty()) listener_.on_changes(std::move(changes));
    return saw_marker;
}

void Follower::start_polling(const std::string& why) {
    listener_.on_notice(why + "; changes are found by scanning instead");
    watcher_.reset();
    is_polling_ = true;
    for (const std::string& folder : trees_) poller_.watch_tree(folder);
    for (const std::string& path : files_) poller_.watch_file(path, INT64_MAX);
    wakeup_.ring();
}

} // namespace smelt::agent
