#pragma once

#include "texture/codec/pixels.hpp"

#include <optional>

namespace smelt::texture {

/// What an image holds when its colours are read as directions.
struct NormalSurvey {
    /// Whether it passes for a normal map, in tangent or object space. Rounding, JPEG noise, careless scaling and
    /// unused grey or transparent areas are allowed for.
    bool holds_normals = false;
    /// Set if the map keeps only x and y: the constant that fills its blue channel.
    std::optional<float> blue_filler;
};

NormalSurvey survey_normals(PixelView pixels);

} // namespace smelt::texture
