#pragma once

#include "dialects/cryengine/textures/pixel_format.hpp"
#include "dialects/cryengine/textures/properties.hpp"
#include "texture/codec/encode.hpp"
#include "texture/cube/prefilter.hpp"
#include "texture/process/routing.hpp"

namespace smelt::cryengine {

/// A texture's settings, checked. The members stand in the order of the steps that use them.
struct Recipe {
    texture::Colorspace input = texture::Colorspace::Linear;
    /// With `discardalpha` worked in.
    texture::Swizzle swizzle;
    bool cube = false;
    bool power_of_two = true;
    /// If not zero, the image holds heights.
    int relief = 0;

    int reduce = 0;
    int min_size = 1;
    int max_size = texture::max_side;

    bool mips = true;
    /// Nothing to pick the nearest texel.
    std::optional<texture::Filter> filter;
    texture::Edges edges;
    texture::Prefilter prefilter = texture::Prefilter::None;
    bool normalize = false;
    bool gloss_from_normals = false;
    bool keep_coverage = false;
    /// Added to the alpha of every second level, from the top.
    std::array<float, 6> alpha_offsets{};

    const PixelFormat* format = nullptr;
    const PixelFormat* alpha_format = nullptr;
    /// Nothing for whichever encodes with the smaller error.
    std::optional<texture::Colorspace> output;
    texture::Weights weights = texture::Weights::Uniform;

    bool decal = false;
    bool never_reduced = false;
    bool split = false;

    /// About settings that were replaced by the nearest ones that Smelt has.
    std::vector<std::string> warnings;
};

/// What the values of an image of that depth mean. Floats are always linear light.
texture::Colorspace input_colorspace(const Properties& settings, texture::Depth depth);

/// Takes the settings of a PresetAnswer. Throws Error, naming the key, for a value that is bad or not supported.
Recipe read_recipe(const Properties& settings, texture::Depth depth);

} // namespace smelt::cryengine
