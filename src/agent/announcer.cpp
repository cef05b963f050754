#include "agent/announcer.hpp"

#include "front/notify.hpp"

#include <algorithm>
#include <unordered_set>

namespace smelt::agent {
namespace {

constexpr std::size_t most_items = 10'000;

void remove_repeats(std::vector<std::string>& names) {
    std::unordered_set<std::string> seen;
    std::erase_if(names, [&](const std::string& name) { return !seen.insert(name).second; });
}

} // namespace

Announcer::Announcer() : sender_([this](const std::stop_token& stop) { send(stop); }) {}

std::int64_t Announcer::now() {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

void Announcer::publish(const std::string& platform, std::span<const std::string> products) {
    const std::lock_guard lock(mutex_);
    latest_ = std::max(latest_ + 1, now());
    for (const std::string& product : products) items_.push_back({latest_, platform, product});
    for (; items_.size() > most_items; items_.pop_front()) oldest_ = items_.front().time;
    changed_.notify_all();
}

Announcer::News Announcer::news(const std::string& platform, std::int64_t since,
                                std::chrono::milliseconds patience) const {
    News news;
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, patience, [&] {
        news = {.cursor = latest_, .has_gap = since < oldest_};
        for (auto at = std::ranges::upper_bound(items_, since, {}, &Item::time); at != items_.end(); ++at) {
            if (at->platform == platform) news.products.push_back(at->product);
        }
        return is_closed_ || news.has_gap || !news.products.empty();
    });
    remove_repeats(news.products);
    return news;
}

void Announcer::set_listeners(std::vector<os::Address> listeners) {
    const std::lock_guard lock(mutex_);
    listeners_ = std::move(listeners);
}

void Announcer::notify(std::span<const std::string> names) {
    const std::lock_guard lock(mutex_);
    if (!listeners_.empty()) unsent_.insert(unsent_.end(), names.begin(), names.end());
    changed_.notify_all();
}

void Announcer::close() {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    changed_.notify_all();
}

void Announcer::send(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return !unsent_.empty(); })) {
        std::vector<std::string> names = std::exchange(unsent_, {});
        const std::vector<os::Address> listeners = listeners_;
        lock.unlock();
        remove_repeats(names);
        for (const os::Address& listener : listeners) {
            try {
                front::notify(listener, names);
            } catch (const Error&) {
                continue; // Most of the time, the game just isn't running.
            }
        }
        lock.lock();
    }
}

} // namespace smelt::agent
