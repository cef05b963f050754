#pragma once

#include "model/importer.hpp"

namespace smelt::model {

/// glTF 2.0 and GLB.
Importer gltf_importer();

/// A standard GLB of a valid scene, whose normals and tangents are unit vectors and whose weights sum to one. An image
/// is embedded if it has PNG or JPEG bytes, and otherwise named by its first path.
Bytes write_glb(const Scene& scene);
} // namespace smelt::model
