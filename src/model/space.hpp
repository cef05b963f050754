#pragma once

// Brings a scene from its file's axes and units into Smelt's. The numbers themselves change, so no root node is left
// holding a rotation or a scale.

#include "model/scene.hpp"

namespace smelt::model {

/// Which of the file's axes become x, y and z, and with which signs. The default changes nothing.
struct Axes {
    std::array<int, 3> from{0, 1, 2};
    std::array<int, 3> sign{1, 1, 1};

    bool operator==(const Axes&) const = default;
};

/// Z up, with the front towards -Y.
constexpr Axes z_up{{0, 2, 1}, {1, 1, -1}};

/// Multiplies every length by `scale`, which is above zero. Lights and cameras must face along -Z already, and go on
/// doing so. The scene's sizes must agree with each other, as `validate` checks.
void change_space(Scene& scene, const Axes& axes, double scale);

/// For a light or a camera that faces another way: `rotation` takes -Z to its direction and +Y to its up, in its node's
/// space. It moves to a new child if anything else depends on the node's axes.
void aim(Scene& scene, int node, const Quat& rotation);

} // namespace smelt::model
