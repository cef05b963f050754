#pragma once

#include "model/scene.hpp"

namespace smelt::model {

/// Throws Error, naming the part, unless the scene keeps every promise of scene.hpp: indices in range, parents first,
/// sizes that agree, finite numbers. Code that gets a scene after this checks nothing.
void validate(const Scene& scene);

} // namespace smelt::model
