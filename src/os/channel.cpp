#include "os/channel.hpp"

#include "base/byte_io.hpp"
#include "os/interrupt.hpp"
#include "os/memory.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>

namespace smelt::os {
namespace {

/// One byte, with room for one descriptor.
struct DescriptorMessage {
    DescriptorMessage() { *CMSG_FIRSTHDR(&header) = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS}; }
    DescriptorMessage(const DescriptorMessage&) = delete;

    char byte = 0;
    iovec data{&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

} // namespace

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

void Channel::send(const Channel& end) {
    DescriptorMessage message;
    const int number = end.socket_.number();
    std::memcpy(CMSG_DATA(CMSG_FIRSTHDR(&message.header)), &number, sizeof number);
    while (sendmsg(socket_.number(), &message.header, MSG_DONTWAIT | MSG_NOSIGNAL) < 0) {
        if (errno != EAGAIN) throw ChannelClosed{};
        wait_for(POLLOUT);
    }
}

Channel Channel::receive_channel() {
    for (;; wait_for(POLLIN)) {
        DescriptorMessage message;
        const auto count = recvmsg(socket_.number(), &message.header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
        if (count < 0 && errno == EAGAIN) continue;
        const cmsghdr* passed = count > 0 ? CMSG_FIRSTHDR(&message.header) : nullptr;
        if (!passed) throw ChannelClosed{};
        int number = 0;
        std::memcpy(&number, CMSG_DATA(passed), sizeof number);
        return Channel(Descriptor(number));
    }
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

bool Channel::becomes_readable(Clock::time_point deadline) {
    return poll_until(POLLIN, deadline);
}

bool Channel::is_hung_up() const {
    pollfd watched{socket_.number(), POLLRDHUP, 0};
    return poll(&watched, 1, 0) > 0;
}

void Channel::wait_for(short event) {
    if (Clock::now() >= deadline_) throw ChannelTimedOut{};
    poll_until(event, deadline_);
}

bool Channel::poll_until(short event, Clock::time_point deadline) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    std::array watched{pollfd{socket_.number(), event, 0},
                       pollfd{heeds_interrupts_ ? interrupt_descriptor() : -1, POLLIN, 0}};
    poll(watched.data(), watched.size(), static_cast<int>(std::clamp<std::int64_t>(left, 0, INT_MAX)));
    if (heeds_interrupts_ && interrupt_signal() != 0) throw Interrupted{};
    return watched.front().revents != 0;
}

} // namespace smelt::os
