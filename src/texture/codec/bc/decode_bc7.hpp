#pragma once

#include <array>
#include <cstdint>

namespace smelt::texture {

/// Sixteen RGBA texels in reading order, each with red in the low byte.
using DecodedBlock = std::array<std::uint32_t, 16>;

/// Reads 16 bytes. The reserved mode gives transparent black.
DecodedBlock decode_bc7_block(const std::uint8_t* bytes);

} // namespace smelt::texture
