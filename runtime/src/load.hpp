#pragma once

#include <cstdint>
#include <cstring>

namespace smelt::runtime {

/// From any address.
template <typename T>
T load(const std::uint8_t* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

} // namespace smelt::runtime
