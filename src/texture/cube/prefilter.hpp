#pragma once

#include "texture/filter/working_space.hpp"

namespace smelt::texture {

enum class Prefilter {
    None,
    /// Level n holds the reflection off a surface whose perceptual roughness is n / (levels - 1), seen head-on.
    Ggx,
    /// Every level holds the light that a matte white surface gives back: irradiance over pi.
    Cosine,
};

/// Convolves a cube map for image-based lighting. Returns `levels` levels of six faces, at `depth`.
std::vector<std::vector<Image>> prefilter_cube(std::span<const PixelView> faces, int levels, Prefilter prefilter,
                                               const Filtering& filtering, Depth depth);

} // namespace smelt::texture
