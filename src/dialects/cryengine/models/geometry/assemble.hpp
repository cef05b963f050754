#pragma once

// From some of a scene's nodes to a geometry file.

#include "dialects/cryengine/models/geometry/markup.hpp"
#include "dialects/cryengine/models/geometry/materials.hpp"
#include "dialects/cryengine/models/geometry/rig.hpp"

namespace smelt::cryengine {

struct GeometryFile {
    /// Empty if there was nothing to draw.
    Bytes bytes;
    /// The material library that it refers to, or `none`.
    int library = model::none;
};

/// `drawn` lists the nodes whose meshes go into a file, in ascending order. `name` is that of its merged node.
struct Assembler {
    const model::Scene& scene;
    const Markup& markup;
    const MaterialPlan& materials;
    bool big_endian = false;

    /// A .cgf with one mesh, in the space of the node `top`, or of the world for `none`.
    GeometryFile merged(const std::string& name, std::span<const int> drawn, int top) const;

    /// A .cgf that keeps the nodes marked in `members`, which all lie below `top`.
    GeometryFile hierarchy(std::span<const int> drawn, const std::vector<bool>& members, int top) const;

    /// A .skin or a .chr. A mesh with no skin follows the bone above it.
    GeometryFile skinned(const std::string& name, std::span<const int> drawn, const Rig& rig) const;

    /// A .chr with the one tiny triangle that the engine needs.
    GeometryFile skeleton(const std::string& name, const Rig& rig) const;
};

} // namespace smelt::cryengine
