#pragma once

#include "shader/reflection.hpp"

namespace smelt::compilers {

/// The listing that `smelt dump --json` shows, as a file's text.
std::string reflection_json(const shader::Reflection& reflection);

} // namespace smelt::compilers
