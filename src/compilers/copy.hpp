#pragma once

#include "engine/compiler.hpp"

namespace smelt::compilers {

engine::Compiler copy_compiler();

} // namespace smelt::compilers
