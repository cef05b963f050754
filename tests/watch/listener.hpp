#pragma once

#include "os/descriptor.hpp"

#include <cstdint>

namespace smelt::test {

/// Plays the game: listens on a free loopback port.
class Listener {
public:
    explicit Listener(bool ipv6 = false);

    /// False if this machine has no such loopback address.
    explicit operator bool() const { return port_ != 0; }
    std::uint16_t port() const { return port_; }

    /// All that the next connection sends. Throws if none comes in a minute.
    std::string next() const;

    bool has_connection() const { return wait(0); }

private:
    bool wait(int milliseconds) const;

    os::Descriptor socket_;
    std::uint16_t port_ = 0;
};

} // namespace smelt::test
