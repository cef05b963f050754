#pragma once

#include "base/bytes.hpp"

#include <chrono>
#include <string>

namespace smelt::os {

struct Address {
    /// A DNS name, or an IPv4 or IPv6 address.
    std::string host;
    std::uint16_t port = 0;

    bool operator==(const Address&) const = default;
};

/// Reads "HOST:PORT" or "[IPV6]:PORT", without looking anything up. Throws Error if it is malformed.
Address parse_address(std::string_view text);

std::string to_string(const Address& address);

/// Connects over TCP, writes and closes. Throws Error if that fails or takes longer than `patience`.
void send_once(const Address& address, ByteView bytes, std::chrono::milliseconds patience);

} // namespace smelt::os
