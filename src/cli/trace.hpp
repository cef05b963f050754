#pragma once

#include "engine/build.hpp"

#include <thread>

namespace smelt::cli {

/// A build's spans, in Chrome's trace format.
class Trace {
public:
    explicit Trace(std::chrono::steady_clock::time_point start) : start_(start) {}

    /// From the thread that did the work, as it ends.
    void add(const engine::Span& span);

    void write(const std::string& path) const;

private:
    std::chrono::steady_clock::time_point start_;
    std::mutex mutex_;
    std::map<std::thread::id, std::size_t> threads_;
    std::string events_;
};

} // namespace smelt::cli
