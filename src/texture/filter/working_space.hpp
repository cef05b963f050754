#pragma once

#include "texture/filter/resample.hpp"

#include <optional>

namespace smelt::texture {

/// What pixels mean, which decides how they are averaged. With linear values and neither flag, the four channels
/// are independent data.
struct Filtering {
    Colorspace colorspace = Colorspace::Srgb;
    /// Colour counts in proportion to its alpha, so what lies under transparent texels doesn't tint visible ones.
    bool alpha_weighted = true;
    /// Red, green and blue are a direction, and averages are brought back to unit length.
    bool renormalize = false;
    /// For normal maps that keep only x and y: the constant that fills their blue channel. Z is worked out for
    /// filtering, and the constant is put back afterwards.
    std::optional<float> blue_filler;
    /// If not zero, colour raised to this power is linear light, whatever `colorspace` says.
    double gamma = 0;
    /// Floats stay at or above zero, where a filter with negative lobes would take them below.
    bool non_negative = false;

    Filter filter;
    Edges edges;

    bool operator==(const Filtering&) const = default;

    /// The same colours with every channel on its own, for work on single texels.
    Filtering unweighted() const { return {.colorspace = colorspace, .alpha_weighted = false, .gamma = gamma}; }
};

/// Converts row `y` to texels that can be averaged: linear light, multiplied by its weight.
void load_row(PixelView pixels, int y, const Filtering& filtering, Texel* out);

/// The way back, to the nearest values that `image` can hold.
void store_row(const Texel* texels, const Filtering& filtering, Image& image, int y);

/// The edges' border colour as `load_row` would give it.
Texel border_texel(const Filtering& filtering);

/// Makes an image of the same size by passing each row of `pixels`, as loaded with `from`, through `change` and
/// storing it with `to`.
Image transform(PixelView pixels, const Filtering& from, const Filtering& to, Depth depth,
                const std::function<void(std::span<Texel>)>& change = {});

} // namespace smelt::texture
