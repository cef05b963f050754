#pragma once

#include "texture/image.hpp"

#include <algorithm>
#include <bit>

namespace smelt::texture {

/// The size of a mip: each level halves both sides, rounding down, to no less than 1.
constexpr Extent mip_extent(Extent top, int level) {
    return {std::max(1, top.width >> level), std::max(1, top.height >> level)};
}

/// The levels from `top` down to 1x1.
constexpr int full_level_count(Extent top) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(top.width, top.height))));
}

} // namespace smelt::texture
