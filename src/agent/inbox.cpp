#include "agent/inbox.hpp"

#include <algorithm>

namespace smelt::agent {
namespace {

using namespace std::chrono_literals;

constexpr auto quiet_time = 50ms;
/// For a pause, and for a file that is left open.
constexpr auto longest_wait = 1s;

os::Change then(os::Change earlier, os::Change later) {
    return {earlier.structural || later.structural, later.unfinished, earlier.is_folder || later.is_folder};
}

} // namespace

void Orders::merge(Orders other) {
    changes.merge(other.changes);
    for (const auto& [path, change] : other.changes) changes[path] = then(changes[path], change);
    rescan |= other.rescan;
    forced.merge(other.forced);
    wanted.merge(other.wanted);
    std::ranges::move(other.errands, std::back_inserter(errands));
}

void Inbox::post(Orders orders) {
    const std::lock_guard lock(mutex_);
    if (is_closed_) return;
    last_post_ = Clock::now();
    for (auto& [path, change] : orders.changes) {
        if (const auto earlier = unfinished_.extract(path)) change = then(earlier.mapped().change, change);
        if (!change.unfinished) continue;
        if (const auto earlier = ready_.changes.extract(path)) change = then(earlier.mapped(), change);
        unfinished_[path] = {change, last_post_ + longest_wait};
    }
    std::erase_if(orders.changes, [](const auto& entry) { return entry.second.unfinished; });
    ready_.merge(std::move(orders));
    posted_.notify_all();
}

/// Returns when the next is due. A command must see the disk as it is, so it waits for none.
Inbox::Clock::time_point Inbox::release_overdue() {
    const auto now = Clock::now();
    auto next = now + 1h;
    std::erase_if(unfinished_, [&](const auto& entry) {
        const bool is_due = entry.second.deadline <= now || !ready_.errands.empty();
        if (is_due) ready_.changes[entry.first] = entry.second.change;
        if (!is_due) next = std::min(next, entry.second.deadline);
        return is_due;
    });
    return next;
}

std::optional<Orders> Inbox::take(std::optional<Clock::duration> patience) {
    std::unique_lock lock(mutex_);
    const auto latest = patience ? Clock::now() + *patience : Clock::time_point::max();
    for (auto next = release_overdue(); ready_.empty() && !is_closed_; next = release_overdue()) {
        posted_.wait_until(lock, std::min(next, latest));
        ready_.rescan |= Clock::now() >= latest;
    }
    return is_closed_ ? std::nullopt : std::optional(std::exchange(ready_, {}));
}

Orders Inbox::take_after_pause() {
    std::unique_lock lock(mutex_);
    const auto latest = Clock::now() + longest_wait;
    const auto until = [&] { return unfinished_.empty() ? std::min(last_post_ + quiet_time, latest) : latest; };
    while (Clock::now() < until() && ready_.errands.empty() && !is_closed_) posted_.wait_until(lock, until());
    release_overdue();
    return std::exchange(ready_, {});
}

bool Inbox::is_empty() const {
    const std::lock_guard lock(mutex_);
    return ready_.empty();
}

void Inbox::close() {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    ready_ = {};
    posted_.notify_all();
}

} // namespace smelt::agent
