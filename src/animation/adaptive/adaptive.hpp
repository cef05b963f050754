#pragma once

#include "animation/file/clip.hpp"

namespace smelt::animation {

/// Aims at `share` of each tolerance. It works on a linear model, so the result must be measured.
Tracks encode_adaptive(const Motion& motion, const Precision& precision, std::span<const Thresholds> leverage,
                       double share);

} // namespace smelt::animation
