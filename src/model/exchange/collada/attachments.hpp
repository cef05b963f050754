#pragma once

// What a node may carry besides a mesh.

#include "model/exchange/collada/document.hpp"

namespace smelt::model::exchange::collada {

/// A scene has no such kind, so an ambient light reads as a point light that is to become a property.
bool is_ambient(Element light);
Light read_light(Element light);

Camera read_camera(Element camera);

/// The user properties in a node's <extra>.
Properties read_properties(Element node);

} // namespace smelt::model::exchange::collada
