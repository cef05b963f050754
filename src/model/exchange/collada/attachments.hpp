#pragma once

// What a node may carry besides a mesh.

#include "model/exchange/collada/document.hpp"

namespace smelt::model::exchange::collada {

/// Nothing, and a warning, for a light that a scene can't hold.
std::optional<Light> read_light(Document& document, Element light);

Camera read_camera(Element camera);

/// The user properties in a node's <extra>.
Properties read_properties(Element node);

} // namespace smelt::model::exchange::collada
