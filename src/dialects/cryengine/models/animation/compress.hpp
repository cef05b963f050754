#pragma once

#include "dialects/cryengine/models/animation/caf.hpp"
#include "dialects/cryengine/models/animation/settings.hpp"
#include "dialects/cryengine/models/chunks/intermediate.hpp"
#include "model/skeleton.hpp"

namespace smelt::cryengine {

/// Rebases the root's motion or, if the clip is additive, takes out its first frame. Then drops the channels and the
/// keys that the settings allow it to. The skeleton's first joint is its root. Throws Error if it has none of the
/// clip's joints.
CompressedClip compress_clip(RawClip clip, std::span<const model::Joint> skeleton, const AnimationSettings& settings);

} // namespace smelt::cryengine
