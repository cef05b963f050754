#pragma once

// From the parts of a file to those of a scene.

#include "model/dag/file.hpp"
#include "model/importer.hpp"

namespace smelt::model::dag {

/// In the file's own coordinates, with a subset for each material. `materials` is by slot, and not empty. Dagor tells
/// a face's front by its winding in the world, so it matters whether the node `mirrors`.
Mesh make_mesh(const FileNode& node, std::span<const int> materials, bool mirrors, const ImportHost& host);

/// Adds its images to the scene.
Material make_material(const FileMaterial& material, const File& file, Scene& scene);

/// A mistake in the script is a warning, and the lines before it count.
Properties read_script(const FileNode& node, const ImportHost& host);

} // namespace smelt::model::dag
