#pragma once

#include "texture/filter/working_space.hpp"

namespace smelt::texture {

/// The six faces in one image, whose shape says how they lie: a 4:3 or 3:4 cross, a 6:1 or 1:6 strip, or a 2:1
/// panorama, whose faces are a quarter of its width. Throws Error for any other shape.
std::vector<Image> cube_faces(PixelView pixels, const Filtering& filtering);

} // namespace smelt::texture
