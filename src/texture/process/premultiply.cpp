#include "texture/process/premultiply.hpp"

namespace smelt::texture {
namespace {

Image scale_color(PixelView pixels, const Filtering& filtering, float (*factor_for)(float alpha)) {
    return transform(pixels, filtering.unweighted(), filtering.unweighted(), pixels.depth, [&](std::span<Texel> row) {
        for (Texel& texel : row) {
            const float factor = factor_for(texel[3]);
            texel *= Texel{factor, factor, factor, 1};
        }
    });
}

} // namespace

Image premultiplied(PixelView pixels, const Filtering& filtering) {
    return scale_color(pixels, filtering, [](float alpha) { return alpha; });
}

Image with_straight_alpha(PixelView pixels, const Filtering& filtering) {
    return scale_color(pixels, filtering, [](float alpha) { return alpha > 0 ? 1 / alpha : 1; });
}

} // namespace smelt::texture
