#pragma once

#include <cstddef>
#include <cstdint>

namespace smelt::runtime {

/// XXH64, written from its specification so that a game has nothing to install.
std::uint64_t checksum(const void* bytes, std::size_t size, std::uint64_t seed = 0);

/// What a clip file or a set holds after its header.
std::uint32_t checksum_of_clips(const std::uint8_t* file, std::size_t size);

/// Adds a joint's name to a skeleton's hash, which starts at zero.
inline std::uint32_t hash_joint_name(std::uint32_t hash, const char* name, std::size_t size) {
    return static_cast<std::uint32_t>(checksum(name, size, hash));
}

} // namespace smelt::runtime
