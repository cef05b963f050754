#pragma once

#include <cstdint>
#include <string>

namespace smelt::compilers {

struct Footprint {
    std::uint64_t size = 0;
    /// Once loaded: a texture's levels and a mesh's buffers are inflated, and all else is as it is.
    std::uint64_t memory = 0;
};

/// Reads only headers. Zero for a product that isn't there.
Footprint footprint_of(const std::string& path);

} // namespace smelt::compilers
