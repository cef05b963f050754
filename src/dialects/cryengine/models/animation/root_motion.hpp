#pragma once

#include "dialects/cryengine/models/animation/caf.hpp"
#include "dialects/cryengine/models/chunks/intermediate.hpp"
#include "model/skeleton.hpp"

namespace smelt::cryengine {

/// Gives the root the motion of the joint "Locator_Locomotion", or else its own, as seen from where that starts. The
/// rest of the body moves as before, seen from there too. Returns the measures of that motion.
MotionParameters rebase_root_motion(RawClip& clip, std::span<const model::Joint> skeleton);

} // namespace smelt::cryengine
