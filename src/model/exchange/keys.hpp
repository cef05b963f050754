#pragma once

#include "model/scene.hpp"

namespace smelt::model::exchange {

/// Frames a second. Files round the time of a frame, so a rate that is all but whole is made so.
double rate_from_frame_time(double seconds);

/// Appends a rotation to a track's values, in the same hemisphere as the one before.
void append_rotation(std::vector<float>& values, const Quat& rotation);

} // namespace smelt::model::exchange
