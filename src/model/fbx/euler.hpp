#pragma once

#include "model/math.hpp"

namespace smelt::model::fbx {

/// The axes in the order in which they turn.
using RotationOrder = std::array<int, 3>;
constexpr RotationOrder xyz{0, 1, 2};

/// By the file's number.
RotationOrder rotation_order(std::int64_t number);

glm::dquat from_euler(const glm::dvec3& degrees, const RotationOrder& order = xyz);
glm::dvec3 to_euler(const glm::dquat& rotation, const RotationOrder& order);

} // namespace smelt::model::fbx
