#pragma once

#include "model/importer.hpp"

namespace smelt::model {

/// FBX, binary and ASCII, from 6100 on.
Importer fbx_importer();

} // namespace smelt::model
