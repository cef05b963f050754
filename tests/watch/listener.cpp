#include "watch/listener.hpp"

#include <netinet/in.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

namespace smelt::test {

Listener::Listener(bool ipv6) : socket_(socket(ipv6 ? AF_INET6 : AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in four{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    sockaddr_in6 six{.sin6_family = AF_INET6, .sin6_addr = in6addr_loopback};
    auto* address = ipv6 ? reinterpret_cast<sockaddr*>(&six) : reinterpret_cast<sockaddr*>(&four);
    socklen_t size = ipv6 ? sizeof six : sizeof four;
    if (bind(socket_.number(), address, size) != 0 || listen(socket_.number(), SOMAXCONN) != 0) return;
    getsockname(socket_.number(), address, &size);
    port_ = ntohs(ipv6 ? six.sin6_port : four.sin_port);
}

bool Listener::wait(int milliseconds) const {
    pollfd waiting{socket_.number(), POLLIN};
    return poll(&waiting, 1, milliseconds) > 0;
}

std::string Listener::next() const {
    if (!wait(60'000)) throw std::runtime_error("nothing connected");
    const os::Descriptor connection(accept(socket_.number(), nullptr, nullptr));
    std::string text;
    std::array<char, 4096> buffer{};
    for (ssize_t size = 0; (size = read(connection.number(), buffer.data(), buffer.size())) > 0;) {
        text.append(buffer.data(), size);
    }
    return text;
}

} // namespace smelt::test
