#pragma once

#include "model/fbx/geometry.hpp"
#include "model/fbx/import.hpp"

namespace smelt::model::fbx {

/// Gives a mesh's subsets the weights of all its skins; nothing if no bone moves it. If some vertices have no weight,
/// the last joint is `none`, which stands for each instance's own node.
std::optional<Skin> read_skin(Import& import, const Object& object, Geometry& geometry, int first_node);

} // namespace smelt::model::fbx
