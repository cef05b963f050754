#pragma once

#include "dialects/cryengine/textures/plan.hpp"

namespace smelt::cryengine {

/// One face's mips from the top, in the recipe's input colour space.
using Levels = std::vector<texture::SharedImage>;

/// The image, or a cube's six, after `swizzle` and `bumptype`. Throws Error if a cube can't be cut from it.
std::vector<texture::SharedImage> arrange_faces(texture::SharedImage image, const Recipe& recipe);

/// Each face's levels, at no less than the source's depth.
std::vector<Levels> make_levels(std::vector<texture::SharedImage> faces, const Recipe& recipe, const Plan& plan);

} // namespace smelt::cryengine
