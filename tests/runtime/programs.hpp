#pragma once

#include "cli/harness/scenario.hpp"

namespace smelt::test {

/// The path of one that this build made.
std::string built_program(const std::string& name);

extern const char* const cmake_program;

/// Runs a program in a folder. `out` has both of its streams.
Result run_in(const TempFolder& folder, const Words& words);

/// The demo's project, not yet built.
struct Demo : Scenario {
    Demo();
};

} // namespace smelt::test
