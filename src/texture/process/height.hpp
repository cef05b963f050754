#pragma once

#include "texture/filter/kernel.hpp"
#include "texture/image.hpp"

namespace smelt::texture {

/// The tangent-space normals of a height map, with green pointing up the image. Height is the mean of red, green and
/// blue, and white stands `relief` texels above black. Alpha stays.
Image normals_from_height(PixelView heights, double relief, const Edges& edges);

} // namespace smelt::texture
