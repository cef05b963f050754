#include "os/channel.hpp"

#include "base/byte_io.hpp"
#include "os/interrupt.hpp"
#include "os/memory.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <climits>

namespace smelt::os {

std::pair<Channel, Channel> Channel::make_pair() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw_system_error("open", "a socket");
    return {Channel(Descriptor(ends[0])), Channel(Descriptor(ends[1]))};
}

void Channel::send(ByteView message) {
    send_exactly(std::bit_cast<std::array<std::uint8_t, 8>>(std::uint64_t{message.size()}));
    send_exactly(message);
}

Bytes Channel::receive() {
    std::array<std::uint8_t, 8> size{};
    receive_exactly(size);
    Bytes message = make_buffer(std::bit_cast<std::uint64_t>(size));
    receive_exactly(message);
    return message;
}

void Channel::hang_up() {
    shutdown(socket_.number(), SHUT_RDWR);
}

void Channel::send_exactly(ByteView bytes) {
    while (!bytes.empty()) {
        const auto count = ::send(socket_.number(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        if (count < 0 && errno != EAGAIN) throw ChannelClosed{};
        if (count < 0) wait_for(POLLOUT);
        if (count > 0) bytes = bytes.subspan(count);
    }
}

void Channel::receive_exactly(std::span<std::uint8_t> bytes) {
    while (!bytes.empty()) {
        const auto count = recv(socket_.number(), bytes.data(), bytes.size(), MSG_DONTWAIT);
        if (count == 0 || (count < 0 && errno != EAGAIN)) throw ChannelClosed{};
        if (count < 0) wait_for(POLLIN);
        if (count > 0) bytes = bytes.subspan(count);
    }
}

void Channel::wait_for(short event) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - Clock::now()).count();
    if (left <= 0) throw ChannelTimedOut{};
    std::array watched{pollfd{socket_.number(), event, 0}, pollfd{interrupt_descriptor(), POLLIN, 0}};
    poll(watched.data(), watched.size(), static_cast<int>(std::min<std::int64_t>(left, INT_MAX)));
    if (interrupt_signal() != 0) throw Interrupted{};
}

} // namespace smelt::os
