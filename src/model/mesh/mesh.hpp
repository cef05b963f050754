#pragma once

#include "base/options.hpp"
#include "model/skeleton.hpp"

namespace smelt::model {

/// The settings of the two functions below, which are rows of the model compiler's options table.
std::vector<Option> mesh_options();

/// Welds, makes missing normals and tangents, limits and normalises weights, merges nodes if asked to, and orders
/// triangles and vertices for the GPU. Generated levels become LOD groups. The scene is valid before and after, and
/// keeps its clips and joints.
void prepare_meshes(Scene& scene, const Settings& settings);

/// Prepares a valid scene, generates its LODs, and writes SmeltMesh. `joints` index the skeleton that it is bound to.
/// Of its materials, only the names, the alpha modes and the slots that hold normal maps count.
Bytes build_mesh(Scene scene, NodeJoints joints, const Settings& settings);

/// The products that a mesh refers to. They are added last, so that a renamed model needn't be compiled again.
struct MeshLinks {
    /// Empty if it has none.
    std::string skeleton;
    /// One for each of the scene's materials.
    std::vector<std::string> materials;
};

Bytes link_mesh(Bytes file, const MeshLinks& links);

bool is_mesh(ByteView file);

/// Of the libraries that shape the product.
std::string mesh_library_versions();

} // namespace smelt::model
