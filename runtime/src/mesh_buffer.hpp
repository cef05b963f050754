#pragma once

#include "memory.hpp"

namespace smelt::runtime {

/// One of a mesh's four buffers, with its ranges known to lie inside the file.
struct StoredBuffer {
    std::uint32_t size;
    const std::uint8_t* bytes;
    std::uint32_t byte_count;
    const SmeltDecodeStep* steps;
    std::uint32_t step_count;

    /// No size is believed unless another field bears it out, so a sound buffer is safe to allocate for.
    bool is_sound() const;

    /// Of a sound one with steps, into `size` bytes.
    SmeltStatus decode(const SmeltAllocator& allocator, std::uint8_t* decoded) const;
};

} // namespace smelt::runtime
