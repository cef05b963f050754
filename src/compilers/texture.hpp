#pragma once

#include "engine/compiler.hpp"

namespace smelt::compilers {

/// Type "texture": an image becomes NAME.dds, or another container.
engine::Compiler texture_compiler();

} // namespace smelt::compilers
