#pragma once

#include "cli/commands.hpp"

namespace smelt::cli {

/// `smelt generate`: completions, the manual page and schemas, each made from the tables that the program runs on.
int run_generate(Invocation& invocation);

} // namespace smelt::cli
