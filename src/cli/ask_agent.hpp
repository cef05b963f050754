#pragma once

#include "agent/command.hpp"
#include "cli/commands.hpp"

namespace smelt::cli {

/// What the project's agent says to the command line. Nothing if none runs, or its answer might differ from ours.
std::optional<agent::Answer> ask_agent(Invocation& invocation, agent::Command::Kind kind);

} // namespace smelt::cli
