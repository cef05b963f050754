#pragma once

#include "texture/read/pixel_rows.hpp"
#include "texture/read/read.hpp"

#include <string>
#include <vector>

namespace smelt::test {

using texture::Extent;
using texture::Image;
using texture::Pixel8;
using texture::PixelView;
using Pixels = std::vector<Pixel8>;

/// An 8-bit image of what `pixel_at(x, y)` gives.
Image paint(Extent extent, const std::function<Pixel8(int, int)>& pixel_at);
Image flat(Extent extent, Pixel8 color);
Image noise(Extent extent, unsigned seed = 1);

/// Opaque, and gentle enough to survive lossy coding.
Image gradient(Extent extent);

/// A tangent-space normal map of round bumps.
Image bumps(Extent extent);

Bytes random_bytes(std::size_t count, unsigned seed = 1);

/// Row by row, rounded to 8 bits.
Pixels pixels_of(PixelView view);
Pixels pixels_in(ByteView file);
Bytes reds_in(ByteView file);

/// Every channel of every pixel, from 0 to 1.
std::vector<float> values_of(PixelView view);

/// The most that any channel differs by; 256 if the counts differ.
int largest_difference(const Pixels& a, const Pixels& b);

/// The message of the Error that `action` throws, or nothing.
std::string error_of(const std::function<void()>& action);
std::string error_reading(ByteView file);

/// Checks that `peek_image` agrees with `read_image`, that every shorter prefix of the file is refused as truncated,
/// and that nothing is printed.
void expect_header_and_truncations_right(ByteView file);

/// Checks that reading either works or throws Error, and prints nothing, with any one byte changed.
void expect_survives_damage(ByteView file);

} // namespace smelt::test
