#pragma once

// A blend shape is a slider that passes through one or more shapes. Each shape becomes a morph target, and the slider's
// motion becomes their weights.

#include "model/fbx/geometry.hpp"
#include "model/fbx/import.hpp"

namespace smelt::model::fbx {

struct Slider {
    /// Whose property it is.
    const Object* object;
    std::string_view property;
    /// In percent: where it rests, and where each of its shapes is whole, ascending.
    double rest = 0;
    std::vector<double> stops;
};

/// Adds the morph targets, slider after slider.
std::vector<Slider> read_shapes(const Object& object, Geometry& geometry, Budget& budget);

/// For a node whose mesh has those sliders.
void add_weight_tracks(Import& import, std::span<const Slider> sliders, int node);

} // namespace smelt::model::fbx
