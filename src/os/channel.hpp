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

    /// From any thread. Both ends then find it closed.
    void hang_up();

    void set_deadline(Clock::time_point deadline) { deadline_ = deadline; }
    const Descriptor& descriptor() const { return socket_; }

private:
    void send_exactly(ByteView bytes);
    void receive_exactly(std::span<std::uint8_t> bytes);
    void wait_for(short event);

    Descriptor socket_;
    Clock::time_point deadline_ = Clock::time_point::max();
};

} // namespace smelt::os
