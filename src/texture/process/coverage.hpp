#pragma once

#include "texture/image.hpp"

namespace smelt::texture {

/// The share of texels that pass an alpha test: those whose alpha is above `threshold`.
double coverage(PixelView pixels, float threshold);

/// Bends alpha so that `share` of the texels pass the test, as nearly as whole texels allow. The most opaque ones
/// pass, 0 stays 0, and the order of values is kept.
void set_coverage(Image& image, double share, float threshold);

} // namespace smelt::texture
