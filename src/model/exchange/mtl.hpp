#pragma once

#include "model/importer.hpp"

namespace smelt::model::exchange {

/// Adds materials of these names to the scene, in order, with their images. `libraries` holds what follows each
/// "mtllib". A library or a material that can't be found is a warning, and the material is plain.
void add_mtl_materials(Scene& scene, const std::vector<std::string>& names, const std::vector<std::string>& libraries,
                       const ImportHost& host);

} // namespace smelt::model::exchange
