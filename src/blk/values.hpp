#pragma once

#include "blk/block.hpp"

namespace smelt::blk {

/// Throws Error, at `place`, if the text is no value of that type.
Parameter parse_parameter(std::string name, Type type, std::string_view text, Place place);

} // namespace smelt::blk
