#pragma once

// From a source's pixels to those of every level that ships.

#include "dialects/dagor/textures/recipe.hpp"

namespace smelt::dagor {

/// One face's, from the top.
using Levels = std::vector<texture::SharedImage>;

/// Each face with the levels that the source gives it: a DDS file's, or those of a stripe. Throws Error if the image
/// can't be cut up as the recipe says.
std::vector<Levels> cut_into_faces(std::vector<Levels> source, const Recipe& recipe);

/// Pads, resizes to `extent`, makes mips, keeps `count` levels from `first` on, swizzles them and fixes their coverage.
/// New levels have at least `depth`.
Levels make_levels(Levels given, const Recipe& recipe, texture::Extent extent, int first, int count,
                   texture::Depth depth);

} // namespace smelt::dagor
