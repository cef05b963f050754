#pragma once

// The only calls for sockets and time that the runtime makes of POSIX or Windows.

#include <cstddef>
#include <cstdint>

namespace smelt::runtime {

/// A TCP connection to 127.0.0.1 that never waits.
class Loopback {
public:
    Loopback() = default;
    Loopback(const Loopback&) = delete;
    Loopback& operator=(const Loopback&) = delete;
    ~Loopback() { close(); }

    bool connect(std::uint16_t port);
    void close();
    bool is_open() const { return socket_ != -1; }

    /// These return how many bytes went: zero for none yet, and -1 once the connection has ended.
    std::ptrdiff_t send(const void* bytes, std::size_t size);
    std::ptrdiff_t receive(void* bytes, std::size_t size);

private:
    std::intptr_t socket_ = -1;
};

std::uint64_t steady_milliseconds();

} // namespace smelt::runtime
