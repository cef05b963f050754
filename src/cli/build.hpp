#pragma once

#include "cli/commands.hpp"
#include "cli/interests.hpp"
#include "front/json.hpp"

#include <chrono>

namespace smelt::cli {

/// What shells report for a process that a signal ended, less the signal's number.
constexpr int exit_by_signal = 128;

struct Pass {
    int status = exit_success;
    /// What to watch, if another pass is to follow.
    std::optional<Interests> interests;
};

struct Built {
    engine::Report report;
    bool failed = false;
};

void summarize(Console& console, const engine::Report& report, bool dry_run, double seconds);

/// Builds what the command line selects, with progress and a summary. Call it under an InterruptTrap.
Built build_and_report(OpenProject& project, bool force, std::chrono::steady_clock::time_point start);

/// Waits for uploads, and shows the servers' warnings. Returns the report as `--json` prints it.
Json finish_remote_work(const OpenProject& project, engine::Report& report);

/// Opens the project around the working folder, builds it, reports, and lets it go.
Pass build_pass(Invocation& invocation, bool force);

/// Follows `first` with a pass for each change, while the script asks for that. Returns the exit status.
/// `started_ns` is when the first began, by `os::file_clock_ns`.
int run_again(Invocation& invocation, Pass first, const std::string& started_in, std::int64_t started_ns);

} // namespace smelt::cli
