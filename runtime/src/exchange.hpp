#pragma once

#include "loopback.hpp"
#include "memory.hpp"

namespace smelt::runtime {

/// Text of a bounded length. What doesn't fit is left out.
class Line {
public:
    Line& add(const char* text, std::size_t size);
    Line& add(const char* text);
    Line& add(std::uint64_t number);
    /// With all but letters and digits spelled out, as in a URL.
    Line& add_escaped(const char* text);

    void clear() { text_[size_ = 0] = 0; }
    const char* text() const { return text_; }
    std::size_t size() const { return size_; }

private:
    char text_[4096]{};
    std::size_t size_ = 0;
};

/// One HTTP request to the agent and its response, a step at a time.
class Exchange {
public:
    enum class State { Idle, Waiting, Answered, Failed };

    explicit Exchange(const SmeltAllocator& allocator) : body_(allocator) {}

    /// `request` is the method and the target.
    void start(std::uint16_t port, const char* token, const Line& request);

    /// Answered and Failed come once, and then it is idle.
    State advance();

    bool is_idle() const { return !is_started_; }
    int status() const { return status_; }
    Memory& body() { return body_; }

private:
    State step();
    bool take_head(const char* end);

    Loopback connection_;
    bool is_started_ = false;
    /// The request until it has gone, and then the response's headers.
    Line head_;
    std::size_t sent_ = 0;
    bool is_sent_ = false;
    /// Zero until the headers have come.
    int status_ = 0;
    Memory body_;
    std::size_t received_ = 0;
};

} // namespace smelt::runtime
