#pragma once

// What there is to see at a moment.

#include "renderer.hpp"

#include <optional>

namespace game {

struct Direction {
    /// One product, or several meshes. With none, it is the demo's yard.
    std::vector<std::string> shown;
    /// At most two.
    std::vector<std::string> clips;
    /// The second clip's share. With none, it comes and goes.
    std::optional<float> blend;
    double time = 0;
    /// The camera: radians round the target and above it, and a factor on its distance.
    float yaw = 0.45F, pitch = 0.25F, zoom = 1;
};

/// Throws std::runtime_error for a kind of product that it can't show.
Frame stage(Library& library, const Direction& direction);

} // namespace game
