// Blocks of one colour, as near to it as each format can come. A texel is RGBA with red in the low byte.
#pragma once

#include <array>
#include <cstdint>

namespace smelt::texture {

/// Formats with 8-byte blocks use the first half.
using SolidBlock = std::array<std::uint64_t, 2>;

SolidBlock solid_bc1(std::uint32_t texel);
SolidBlock solid_bc1a(std::uint32_t texel);
SolidBlock solid_bc2(std::uint32_t texel);
SolidBlock solid_bc3(std::uint32_t texel);
/// The first half is the BC4 block.
SolidBlock solid_bc5(std::uint32_t texel);
SolidBlock solid_bc5s(std::uint32_t texel);
SolidBlock solid_bc7(std::uint32_t texel);

} // namespace smelt::texture
