#pragma once

#include "base/settings.hpp"
#include "dialects/dagor/textures/options.hpp"
#include "runtime/src/dagor_texture.hpp"
#include "texture/codec/encode.hpp"
#include "texture/filter/kernel.hpp"
#include "texture/process/routing.hpp"
#include "texture/process/sizing.hpp"

#include <optional>

namespace smelt::dagor {

/// A texture's settings, with both vocabularies and all that one key inherits from another worked out.
struct Recipe {
    bool convert = false;
    std::string fmt;
    texture::Quality quality = texture::Quality::Normal;
    bool cube = false;
    texture::Swizzle swizzle;
    double gamma = 1;
    /// Nothing leaves it to the format.
    std::optional<texture::PowerOfTwo> power_of_two;

    /// Top levels are left out: so many, and then until no side is longer.
    int dropped_levels = 0;
    int max_size = texture::max_side;
    int most_levels = 1;
    bool keeps_source_mips = true;
    /// The image has its mips side by side.
    bool is_stripe = false;
    texture::Filter filter;
    texture::Edges edges;
    bool game_makes_mips = false;

    /// Texels whose alpha is below it take their neighbours' colour. Zero for none.
    int padding_threshold = 0;
    /// By reduced level; empty unless coverage is kept.
    std::vector<int> coverage_thresholds;

    /// What the game is told. It has no format or size yet.
    runtime::DagorTexture sampler;
};

/// Throws Error for a bad swizzle.
Recipe read_recipe(const Settings& settings);

} // namespace smelt::dagor
