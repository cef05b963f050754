#pragma once

#include "dialects/cryengine/textures/levels.hpp"

namespace smelt::cryengine {

/// A texture's texels, in no file yet.
struct Encoded {
    const PixelFormat* format = nullptr;
    texture::Layout layout;
    /// By face, then by level from the top.
    std::vector<std::vector<Bytes>> images;
    /// RGBA, encoded as the texels are.
    std::array<std::uint8_t, 4> average_color{};
    /// The mean luminance in linear light.
    float brightness = 0;
};

/// Encodes levels in the plan's format and the recipe's output colour space, which it settles if that is `auto`.
Encoded encode_color(std::span<const Levels> faces, const Recipe& recipe, const Plan& plan);

/// Encodes their alpha alone, as grey unless the format is A8.
Encoded encode_alpha(std::span<const Levels> faces, const PixelFormat& format);

/// What `encoded` would hold if its format lost nothing. `input` is the levels' colour space.
Encoded without_compression(std::span<const Levels> faces, texture::Colorspace input, const Encoded& encoded);

/// One image as it is.
Encoded without_compression(const texture::SharedImage& image, texture::Colorspace colorspace);

/// An ordinary KTX2 file, which unlike DDS has a name for every format.
Bytes write_ktx2(const Encoded& encoded);

} // namespace smelt::cryengine
