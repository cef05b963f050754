#pragma once

#include "base/bytes.hpp"
#include "os/descriptor.hpp"

#include <chrono>

namespace smelt::os {

/// Thrown when the other end has gone.
struct ChannelClosed {};

/// Thrown when the deadline passes.
struct ChannelTimedOut {};

/// One end of a connection that carries whole messages between two processes.
/// Waiting throws ChannelClosed, ChannelTimedOut or Interrupted.
class Channel {
public:
    using Clock = std::chrono::steady_clock;

    explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}
    static std::pair<Channel, Channel> make_pair();

    void send(ByteView message);
    Bytes receive();

    /// Gives the other process an end of another channel, which it takes with `receive_channel`.
    void send(const Channel& end);
    Channel receive_channel();

    /// From any thread. Both ends then find it closed.
    void hang_up();

    /// Whether a message starts, or the other end goes, by then.
    bool becomes_readable(Clock::time_point deadline);

    bool is_hung_up() const;

    /// For a last word after Ctrl-C.
    void ignore_interrupts() { heeds_interrupts_ = false; }

    void set_deadline(Clock::time_point deadline) { deadline_ = deadline; }
    const Descriptor& descriptor() const { return socket_; }

private:
    void send_exactly(ByteView bytes);
    void receive_exactly(std::span<std::uint8_t> bytes);
    void wait_for(short event);
    bool poll_until(short event, Clock::time_point deadline);

    Descriptor socket_;
    Clock::time_point deadline_ = Clock::time_point::max();
    bool heeds_interrupts_ = true;
};

} // namespace smelt::os
