#pragma once

#include "texture/image.hpp"

#include <array>

namespace smelt::texture {

/// How far apart two images are, as shares of the full range. Two float images are compared by the bits of their
/// halves, whose steps grow with brightness as the eye's do; otherwise floats are clamped to 0 to 1.
struct Difference {
    std::array<double, 4> squares{};
    std::array<double, 4> largest{};
    std::size_t texels = 0;

    /// Takes in another pair, of one size.
    void add(PixelView a, PixelView b);

    /// In dB, over `count` channels from `first`; infinite where they are the same. Equal on every CPU.
    double psnr(int first, int count) const;
};

/// An opaque picture of the differences in the first `channels`, times `gain`. Alpha's is added as grey.
Image difference_image(PixelView a, PixelView b, int channels, double gain);

} // namespace smelt::texture
