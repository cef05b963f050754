#pragma once

#include "model/importer.hpp"

namespace smelt::model {

/// glTF 2.0 and GLB.
Importer gltf_importer();

/// A standard GLB of a valid scene. An image is embedded if it has PNG, JPEG or WebP bytes, and otherwise named by its
/// first path. One with other bytes and no path is embedded as it is, though only Smelt will read it.
Bytes write_glb(const Scene& scene);

} // namespace smelt::model
