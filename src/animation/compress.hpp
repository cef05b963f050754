#pragma once

#include "animation/file/clip.hpp"

namespace smelt::animation {

enum class Codec { Adaptive, Keyframe };

/// Plays what it has made with the runtime's sampler, and tightens it until every frame is within its bound and every
/// half-frame within twice that. Throws Error, with the joint and the frame, if that can't be had.
Clip compress(const Motion& motion, const Precision& precision, Codec codec);

/// The keyframe codec under thresholds for each joint. The error in the object's space is recorded, and not bounded.
Clip compress_locally(const Motion& motion, const Precision& precision, std::span<const Thresholds> thresholds);

} // namespace smelt::animation
