#pragma once

// From the colours and Phong materials of older formats to a scene's.

#include "model/scene.hpp"

namespace smelt::model::exchange {

/// White, rough and not metal.
material::Material plain_material();

/// Of the highlight that is as wide as a Blinn-Phong one with this exponent.
float roughness_from_exponent(double exponent);

/// The texture preset that a slot calls for.
std::string preset_of(std::string_view slot);

/// Sets a slot's scale and offset from those of a file whose v grows upwards.
void place_texture(material::Slot& slot, const Vec2& scale, const Vec2& offset);

/// An opacity map that is the base colour's own image means that image's alpha, which needs no slot.
void drop_needless_opacity(material::Material& body);

/// Alpha stays as it is.
Vec4 linear_from_srgb(Vec4 color);

} // namespace smelt::model::exchange
