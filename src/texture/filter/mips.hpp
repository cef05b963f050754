#pragma once

#include "texture/filter/working_space.hpp"

namespace smelt::texture {

/// The image at another size and the same depth.
Image resize(PixelView pixels, Extent extent, const Filtering& filtering);

/// Levels 1 to `levels - 1` of `top`'s mip chain, at `depth`. Each is made from the unrounded one before, so rounding
/// errors don't add up. From the level `box_from` on, the filter is a box.
std::vector<Image> make_mips(PixelView top, int levels, const Filtering& filtering, Depth depth,
                             int box_from = std::numeric_limits<int>::max());

/// The mean of every texel, as `load_row` gives them.
Texel mean_texel(PixelView pixels, const Filtering& filtering);

} // namespace smelt::texture
