#pragma once

#include "texture/filter/kernel.hpp"
#include "texture/image.hpp"

namespace smelt::texture {

/// Gives each texel whose alpha is at most `threshold` the mean colour of the nearest texels above it, so that a GPU's
/// filtering drags nothing foreign into a cut-out's edge. Alpha stays, and so does an image with no such texels.
void pad_color(Image& image, float threshold, const Edges& edges);

} // namespace smelt::texture
