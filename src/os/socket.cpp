#include "os/socket.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/descriptor.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <charconv>
#include <future>
#include <thread>

namespace smelt::os {
namespace {

using Clock = std::chrono::steady_clock;
using Endpoints = std::shared_ptr<const addrinfo>;

bool is_number_of(int family, std::string_view text) {
    in6_addr number{};
    return inet_pton(family, std::string(text).c_str(), &number) == 1;
}

bool is_host(std::string_view text) {
    if (text.find_first_not_of("0123456789.") == text.npos) return is_number_of(AF_INET, text);
    return std::ranges::all_of(text,
                               [](unsigned char c) { return std::isalnum(c) || c == '.' || c == '-' || c == '_'; });
}

Endpoints look_up(const Address& address) {
    const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    const int failure = getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &wanted, &found);
    if (failure != 0) throw Error(fmt::format("can't find '{}': {}", address.host, fold_case(gai_strerror(failure))));
    return {found, freeaddrinfo};
}

/// The resolver has no time limit of ours, so a slow look-up is left to finish by itself.
Endpoints look_up_by(const Address& address, Clock::time_point deadline) {
    std::packaged_task<Endpoints()> task([address] { return look_up(address); });
    std::future<Endpoints> answer = task.get_future();
    std::thread(std::move(task)).detach();
    if (answer.wait_until(deadline) == std::future_status::ready) return answer.get();
    throw Error(fmt::format("can't find '{}' in time", address.host));
}

/// This and the next leave the reason for a failure in `errno`.
bool wait_until_writable(const Descriptor& socket, Clock::time_point deadline) {
    pollfd wait{socket.number(), POLLOUT, 0};
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    const int ready = left > 0 ? poll(&wait, 1, static_cast<int>(left)) : 0;
    if (ready == 0) errno = ETIMEDOUT;
    return ready > 0;
}

bool connect_by(const Descriptor& socket, const addrinfo& endpoint, Clock::time_point deadline) {
    if (connect(socket.number(), endpoint.ai_addr, endpoint.ai_addrlen) == 0) return true;
    if (errno != EINPROGRESS || !wait_until_writable(socket, deadline)) return false;
    int failure = 0;
    socklen_t size = sizeof failure;
    getsockopt(socket.number(), SOL_SOCKET, SO_ERROR, &failure, &size);
    errno = failure;
    return failure == 0;
}

Descriptor connect_to(const Address& address, Clock::time_point deadline) {
    const Endpoints endpoints = look_up_by(address, deadline);
    for (const addrinfo* endpoint = endpoints.get();; endpoint = endpoint->ai_next) {
        Descriptor connection(socket(endpoint->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
        // An address that never answers must leave time for the name's others.
        const auto share = endpoint->ai_next ? deadline - (deadline - Clock::now()) / 2 : deadline;
        if (connection && connect_by(connection, *endpoint, share)) return connection;
        if (!endpoint->ai_next) throw_system_error("connect to", to_string(address));
    }
}

} // namespace

Address parse_address(std::string_view text) {
    const auto colon = text.rfind(':');
    std::string_view host = text.substr(0, colon);
    const bool bracketed = host.starts_with('[') && host.ends_with(']');
    if (bracketed) host = host.substr(1, host.size() - 2);
    // An IPv6 address may name its interface, as in "fe80::1%eth0".
    const bool has_host = bracketed ? is_number_of(AF_INET6, host.substr(0, host.find('%'))) : is_host(host);

    Address address{std::string(host)};
    const std::string_view port = text.substr(colon + 1);
    const bool has_port = std::from_chars(port.begin(), port.end(), address.port).ptr == port.end() && address.port > 0;
    if (colon != text.npos && has_host && has_port) return address;
    throw Error(fmt::format("'{}' is no address", text),
                "write HOST:PORT or [IPV6]:PORT with a port from 1 to 65535, such as 127.0.0.1:9001");
}

std::string to_string(const Address& address) {
    const bool is_ipv6 = address.host.find(':') != address.host.npos;
    return fmt::format("{}:{}", is_ipv6 ? '[' + address.host + ']' : address.host, address.port);
}

void send_once(const Address& address, ByteView bytes, std::chrono::milliseconds patience) {
    const auto deadline = Clock::now() + patience;
    const Descriptor connection = connect_to(address, deadline);
    while (!bytes.empty()) {
        const bool writable = wait_until_writable(connection, deadline);
        const ssize_t count = writable ? send(connection.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL) : -1;
        if (count < 0) throw_system_error("write to", to_string(address));
        bytes = bytes.subspan(count);
    }
}

} // namespace smelt::os
