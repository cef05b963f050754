#pragma once

// The steps that give a model's products each other's names, and those of the project's assets.

#include "base/options.hpp"
#include "engine/context.hpp"
#include "model/scene.hpp"

namespace smelt::compilers {

/// What `link_mesh_file` needs to know of a mesh.
struct MeshNeeds {
    std::vector<std::string> materials;
    /// Another model's product.
    std::string skeleton;
    bool has_own_skeleton = false;

    static auto fields(auto& self, auto& visit) { return visit(self.materials, self.skeleton, self.has_own_skeleton); }
};

/// Those of the model's options that each of the two steps has.
std::vector<Option> mesh_link_options();
std::vector<Option> material_link_options();

/// Its inputs are a mesh and its serialized MeshNeeds.
void link_mesh_file(engine::Context& context);

/// Its inputs are a serialized scene of materials and images alone, and then each image's embedded bytes.
void link_materials(engine::Context& context);

} // namespace smelt::compilers
