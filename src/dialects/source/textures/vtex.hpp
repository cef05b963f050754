#pragma once

// The settings that Valve's vtex reads from NAME.txt.

#include "base/error.hpp"
#include "dialects/source/textures/compilers.hpp"
#include "texture/image.hpp"

namespace smelt::source {

struct VtexSettings {
    /// The VTF flags that it sets, and those that it mentions at all.
    std::uint32_t flags = 0;
    std::uint32_t named_flags = 0;
    bool srgb = false;
    double bump_scale = 1;
    std::optional<Animation> animation;

    /// What the sides are divided by.
    texture::Extent reduce{1, 1};
    texture::Extent max_size{texture::max_side, texture::max_side};

    bool no_compress = false;
    bool no_nice = false;
    bool dudv = false;
    bool invert_green = false;
    bool strip_alpha = false;
    bool strip_color = false;
    /// The channels after this many are white.
    int channels = 4;
    bool alpha_test = false;
    double alpha_threshold = 0.5;

    /// About keys that have no effect.
    std::vector<Diagnostic> warnings;
};

/// Throws Error, at `file` and a line, for bad syntax or a bad value.
VtexSettings read_vtex_settings(std::string_view text, const std::string& file = {});

} // namespace smelt::source
