#pragma once

#include "model/scene.hpp"

namespace smelt::model {

/// Cuts a polygon of n corners into n - 2 triangles that wind as it does, and appends their corners' positions in
/// `corners` to `triangles`. It may be concave, bent, or touch itself. Fewer than three corners give nothing.
void triangulate(std::span<const Vec3> corners, std::vector<std::uint32_t>& triangles);

} // namespace smelt::model
