#pragma once

#include "model/importer.hpp"

namespace smelt::model {

/// The scenes of the Dagor engine. A node's script becomes its properties, and a mesh that isn't to be drawn has the
/// property `renderable` at zero.
Importer dag_importer();

} // namespace smelt::model
