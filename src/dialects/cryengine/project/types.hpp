#pragma once

#include "engine/compiler.hpp"

namespace smelt::cryengine {

/// Every compiler of this dialect. Those for textures, models and clips aside, "cry_tiff" makes a TIFF of any image,
/// and the rest copy the files that their source, a descriptor, lists.
std::vector<engine::Compiler> all_compilers();

/// The copying type for a descriptor's.
std::string copying_type_for(std::string_view descriptor_type);

} // namespace smelt::cryengine
