#pragma once

#include "model/importer.hpp"

namespace smelt::model {

/// Collada, OBJ, BVH, PLY and STL, in the order in which to try recognising a file.
std::vector<Importer> exchange_importers();

} // namespace smelt::model
