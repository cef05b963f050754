#pragma once

#include "model/fbx/geometry.hpp"
#include "model/fbx/import.hpp"
#include "model/fbx/textures.hpp"

namespace smelt::model::fbx {

/// Adds to the scene the materials that meshes use.
class Materials {
public:
    explicit Materials(Import& import);

    /// By subset, for one instance of a mesh.
    std::vector<int> of_instance(const Object& model, const Object& mesh, const Geometry& geometry);

private:
    int add(const Object& material, std::span<const Link> mesh_textures, std::span<const std::string> uv_sets);

    Import& import_;
    Textures textures_;
    bool is_from_blender_;
    /// An object gives several where its meshes order their UV sets differently or, in FBX 6, bring their own textures.
    std::unordered_map<const Object*, std::vector<int>> variants_;
    /// For textures on a mesh without a material.
    Object plain_{.name = "material"};
};

} // namespace smelt::model::fbx
