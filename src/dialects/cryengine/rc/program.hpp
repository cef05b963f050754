#pragma once

#include <span>
#include <string>
#include <vector>

namespace smelt::cryengine::rc {

/// Runs a command line of the Resource Compiler's, given without the program's name, and returns the exit status.
int run(std::span<const std::string> words);

} // namespace smelt::cryengine::rc
