#pragma once

#include "os/socket.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

namespace smelt::agent {

/// Tells games what has changed, and never holds up a build. Any thread may call.
class Announcer {
public:
    struct News {
        /// In nanoseconds since 1970, so that it means the same to the next agent.
        std::int64_t cursor = 0;
        std::vector<std::string> products;
        /// The cursor asked for is older than what is remembered.
        bool has_gap = false;
    };

    Announcer();

    /// For games that ask.
    void publish(const std::string& platform, std::span<const std::string> products);

    /// Waits, up to `patience`, for a product after `since`.
    News news(const std::string& platform, std::int64_t since, std::chrono::milliseconds patience) const;

    /// For games that listen, in Ampere's protocol.
    void set_listeners(std::vector<os::Address> listeners);
    void notify(std::span<const std::string> names);

    /// Ends all waits, now and later.
    void close();

    static std::int64_t now();

private:
    struct Item {
        std::int64_t time = 0;
        std::string platform;
        std::string product;
    };

    void send(const std::stop_token& stop);

    mutable std::mutex mutex_;
    mutable std::condition_variable_any changed_;
    bool is_closed_ = false;
    std::int64_t oldest_ = now();
    std::int64_t latest_ = oldest_;
    std::deque<Item> items_;
    std::vector<os::Address> listeners_;
    std::vector<std::string> unsent_;
    std::jthread sender_;
};

} // namespace smelt::agent
