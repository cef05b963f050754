#pragma once

#include "cli/commands.hpp"
#include "cli/interests.hpp"

namespace smelt::cli {

/// What shells report for a process that a signal ended, less the signal's number.
constexpr int exit_by_signal = 128;

struct Pass {
    int status = exit_success;
    /// What to watch, if another pass is to follow.
    std::optional<Interests> interests;
};

/// Opens the project around the working folder, builds it, reports, and lets it go.
Pass build_pass(Invocation& invocation, bool force);

/// Follows `first` with a pass for each change, while the script asks for that. Returns the exit status.
/// `started_ns` is when the first began, by `os::file_clock_ns`.
int run_again(Invocation& invocation, Pass first, const std::string& started_in, std::int64_t started_ns);

} // namespace smelt::cli
