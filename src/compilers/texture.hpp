#pragma once

#include "engine/compiler.hpp"

namespace smelt::compilers {

/// Type "texture": an image becomes NAME.dds.
engine::Compiler texture_compiler();

} // namespace smelt::compilers
