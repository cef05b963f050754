#pragma once

#include "model/exchange/collada/document.hpp"

namespace smelt::model::exchange::collada {

/// Which nodes of the scene came from an element. An element in a library may give many.
using Instances = std::map<Element, std::vector<int>>;

/// Adds the nodes of a <visual_scene>, with all that they carry, in the file's own axes and units. Without one, every
/// geometry gets a node. The result has each <node>, and each <morph> with the nodes that show it.
Instances read_nodes(Document& document, Element visual_scene, Scene& scene);

} // namespace smelt::model::exchange::collada
