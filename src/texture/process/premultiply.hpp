#pragma once

#include "texture/filter/working_space.hpp"

namespace smelt::texture {

/// Colour times alpha, in linear light: a GPU decodes sRGB before it blends.
Image premultiplied(PixelView pixels, const Filtering& filtering);

/// The way back. Where alpha is zero the colour stays.
Image with_straight_alpha(PixelView pixels, const Filtering& filtering);

} // namespace smelt::texture
