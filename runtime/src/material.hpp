#pragma once

#include "flat_file.hpp"

namespace smelt::runtime {

/// A material's, or a node's properties.
bool has_sound_parameters(const FlatFile& file, SmeltRange parameters);

} // namespace smelt::runtime
