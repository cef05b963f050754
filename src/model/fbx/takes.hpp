#pragma once

#include "model/fbx/budget.hpp"
#include "model/fbx/curve.hpp"
#include "model/fbx/document.hpp"

#include <array>
#include <map>

namespace smelt::model::fbx {

/// The properties that place a model.
enum Part {
    Translation,
    Rotation,
    Scaling,
    PreRotation,
    PostRotation,
    RotationOffset,
    RotationPivot,
    ScalingOffset,
    ScalingPivot
};
constexpr std::array<std::string_view, 9> part_names{"Lcl Translation", "Lcl Rotation",  "Lcl Scaling",
                                                     "PreRotation",     "PostRotation",  "RotationOffset",
                                                     "RotationPivot",   "ScalingOffset", "ScalingPivot"};

/// For x, y and z. A single number uses the first.
using Curves = std::array<Curve, 3>;

struct Layer {
    /// How it meets the layers below, by the file's numbers.
    enum class Blend { Add, Replace, Mix };

    Blend blend = Blend::Replace;
    /// Whether those combine as rotations and factors rather than number by number.
    bool composes_rotations = true;
    bool composes_scales = true;
    /// In percent.
    Curve weight{.still = 100};
    /// By an object's record and its property's name.
    std::map<std::pair<const Record*, std::string_view>, Curves> curves;
};

struct Take {
    std::string name;
    /// In ticks.
    double start = 0;
    double stop = 0;
    double ticks_per_second = 1;
    double frames_per_second = 1;
    /// From the bottom.
    std::vector<Layer> layers;
};

/// Those that have keys for a transform or a blend shape.
std::vector<Take> read_takes(const Document& document, Budget& budget);

} // namespace smelt::model::fbx
