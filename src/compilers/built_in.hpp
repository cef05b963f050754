#pragma once

#include "engine/compiler.hpp"

namespace smelt::compilers {

/// Every compiler that Smelt comes with.
engine::Compilers built_in();

} // namespace smelt::compilers
