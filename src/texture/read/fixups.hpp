#pragma once

// Steps from a file's conventions to those of `Image`.

#include "texture/image.hpp"

namespace smelt::texture {

/// The tag that TIFF and EXIF share, and the values that mean no change and a left-right mirror.
constexpr std::uint16_t orientation_tag = 274;
constexpr int upright = 1, mirrored = 2;

/// The image as it is meant to be seen. Values outside 1 to 8 change nothing.
Image apply_orientation(Image image, std::uint64_t orientation);

/// Divides colour by alpha. Where alpha is zero the colour stays.
void unpremultiply(Image& image);

void make_opaque(Image& image);

/// For files that don't say whether their spare bits are alpha: if they are zero everywhere, they are padding.
void make_opaque_if_alpha_is_blank(Image& image);

/// The product of two channel values, as a channel value.
template <typename Channel>
Channel multiply(Channel a, Channel b) {
    return from_unit<Channel>(to_unit(a) * to_unit(b));
}

} // namespace smelt::texture
