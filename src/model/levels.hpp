#pragma once

// Levels of detail that an artist made as files of their own.

#include "model/scene.hpp"

namespace smelt::model {

/// Gives distances to LOD groups that have none, as in old FBX files, so that their levels aren't all drawn at once.
/// Returns whether there were any.
bool supply_missing_ranges(Scene& scene);

/// Makes every mesh of a valid scene the finest level.
void mark_finest_level(Scene& scene, float range);

/// Adds another valid scene's meshes as a level. Each follows the node of its own name or, failing that, of its nearest
/// ancestor's. Throws Error if a skin needs a joint that `scene` lacks.
void add_level(Scene& scene, const Scene& level, const Detail& detail);

} // namespace smelt::model
