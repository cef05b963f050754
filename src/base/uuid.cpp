#include "base/uuid.hpp"

#include <fmt/core.h>

#include <random>

namespace smelt {

std::string random_uuid() {
    std::random_device random;
    return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:04x}{:08x}", random(), random() & 0xffff, random() & 0xfff,
                       (random() & 0x3fff) | 0x8000, random() & 0xffff, random());
}

} // namespace smelt
