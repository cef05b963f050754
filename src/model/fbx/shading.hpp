#pragma once

// What the shading models of Maya, 3ds Max and Blender mean in PBR terms.

#include "material/material.hpp"
#include "model/fbx/document.hpp"

namespace smelt::model::fbx {

struct SlotUse {
    std::string_view slot;
    std::string_view preset;
    /// Whether the property belongs to a program's own shader, and so outranks the Phong stand-in beside it.
    bool is_native = false;
};

/// What a texture is for when it feeds that property; nothing if it is switched off or has no slot.
std::optional<SlotUse> use_of(const Object& material, std::string_view property, bool is_from_blender);

/// Sets the parameters and the alpha mode of a body that has its textures already.
void read_factors(const Object& material, bool is_from_blender, material::Material& body);

} // namespace smelt::model::fbx
