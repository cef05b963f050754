#pragma once

#include "engine/compiler.hpp"

namespace smelt::script {

/// `type = "command"`: an external program as a compiler.
engine::Compiler command_compiler();

} // namespace smelt::script
