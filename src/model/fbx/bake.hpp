#pragma once

// Turns anything that curves drive into keys with straight lines between them.

#include "model/fbx/takes.hpp"
#include "model/scene.hpp"

namespace smelt::model::fbx {

/// A row of numbers that changes with time.
struct Signal {
    std::size_t width = 0;
    /// Whether its first four are a quaternion.
    bool starts_with_rotation = false;
    /// The moving curves that it depends on.
    std::vector<const Curve*> curves;
    /// What one row takes from the budget, besides its size and its curves.
    std::size_t cost = 0;
    std::function<void(double tick, std::span<float> row)> evaluate;
};

struct Samples {
    std::size_t width = 0;
    /// In seconds from the take's start, each later than the last.
    std::vector<float> times;
    std::vector<float> rows;

    std::span<float> row(std::size_t index) { return std::span(rows).subspan(index * width, width); }
    std::span<const float> row(std::size_t index) const { return std::span(rows).subspan(index * width, width); }
};

/// At every frame and key, on both sides of every step, and between frames where a straight line would stray.
Samples sample_signal(const Signal& signal, const Take& take, Budget& budget);

/// Makes a track of as many columns as `rest` has, without the keys that change nothing. Adds none if they stay at
/// rest.
void add_track(Clip& clip, int node, Track::Path path, const Samples& samples, std::size_t first_column,
               std::span<const float> rest);

} // namespace smelt::model::fbx
