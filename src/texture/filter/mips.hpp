#pragma once

#include "texture/filter/working_space.hpp"

namespace smelt::texture {

/// `extent` if neither side is over `limit`; else the nearest size of the same shape whose longer side is `limit`.
Extent fit_within(Extent extent, int limit);

/// The image at another size and the same depth.
Image resize(PixelView pixels, Extent extent, const Filtering& filtering);

/// Calls `visit` with the first `levels` levels of `top`'s mip chain in turn, at `depth`. Level 0 is `top`, unfiltered.
/// Each later level is made from the unrounded one before, so rounding errors don't add up. A view is valid only
/// during its call.
void for_each_mip(PixelView top, int levels, const Filtering& filtering, Depth depth,
                  const std::function<void(int level, PixelView pixels)>& visit);

} // namespace smelt::texture
