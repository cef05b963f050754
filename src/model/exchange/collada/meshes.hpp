#pragma once

#include "model/exchange/collada/controllers.hpp"
#include "model/exchange/collada/materials.hpp"

namespace smelt::model::exchange::collada {

/// A mesh of the scene, with the controllers that went into it.
struct MeshUse {
    int mesh = none;
    std::optional<SkinJoints> skin;
    Element morph;
};

/// Adds meshes and their materials to a scene as nodes call for them.
class Meshes {
public:
    Meshes(Document& document, Scene& scene);

    /// For a <geometry> or a <controller>, with the materials that `instance` binds. Instances that agree share a mesh.
    /// Its mesh is `none` if there is nothing to draw.
    const MeshUse& use(Element source, Element instance);

private:
    /// What one <instance_material> says, by symbol.
    using Bindings = std::map<std::string_view, Element>;

    MeshUse build(Element source, const Bindings& bindings);
    int material_for(const Origin& origin, const Bindings& bindings);

    Document& document_;
    Scene& scene_;
    std::map<std::pair<Element, std::string>, MeshUse> uses_;
    std::map<Element, int> materials_;
    /// By geometry. Blender writes a morph without using it anywhere.
    std::map<Element, Element> loose_morphs_;
};

} // namespace smelt::model::exchange::collada
