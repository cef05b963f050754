#pragma once

// A scene's materials as .mtl files.

#include "model/scene.hpp"

namespace smelt::cryengine {

struct SubMaterial {
    std::string name;
    /// In the scene; `none` for a plain one.
    int source = model::none;
    /// Such as "physDefault"; empty if it has no physics.
    std::string physics;

    /// Its triangles are for collisions, and aren't drawn.
    bool is_proxy() const;
};

/// One .mtl file.
struct MaterialLibrary {
    std::string name;
    std::vector<SubMaterial> subs;
};

struct MaterialPlan {
    struct Slot {
        int library = 0;
        int sub = 0;
    };

    /// At least one.
    std::vector<MaterialLibrary> libraries;
    /// By the scene's material; `none` too if any triangles have no material.
    std::map<int, Slot> slots;
};

/// With markup, a name "library__id__name__physics" says where its material goes. Others join the first library, which
/// is called `stem` if no material names one.
MaterialPlan plan_materials(const model::Scene& scene, bool has_markup, const std::string& stem);

/// Embedded images are taken to lie in `embedded_folder`.
Bytes write_mtl(const MaterialLibrary& library, const model::Scene& scene, const std::string& embedded_folder);

} // namespace smelt::cryengine
