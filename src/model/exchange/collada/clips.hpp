#pragma once

#include "model/exchange/collada/nodes.hpp"

namespace smelt::model::exchange::collada {

/// Adds a clip for each <animation_clip>, and one without a name for the animations that are in none.
void read_clips(Document& document, Element visual_scene, const Instances& instances, Scene& scene);

} // namespace smelt::model::exchange::collada
