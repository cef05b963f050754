#pragma once

#include "os/scratch_folder.hpp"

#include <chrono>

namespace smelt::os {

/// Takes what a program writes, piece by piece. Whatever it throws ends the program.
using Sink = std::function<void(std::string_view)>;

struct Launch {
    /// `command[0]` is a path.
    std::vector<std::string> command;
    /// The program's TMPDIR, inside the scratch folder.
    std::string temporary_folder;
    std::chrono::steady_clock::time_point deadline;
    Sink output;
    Sink errors;
};

struct Ending {
    enum class Kind { Exited, Signalled, TimedOut, NotStarted };

    Kind kind = Kind::Exited;
    /// The exit status, the signal, or the system's reason for not starting it.
    int number = 0;
};

/// Runs somebody else's program, with no input and none of our descriptors or signal settings. When it ends, at the
/// deadline, or if this process dies, every process that it started is killed, and only then does `scratch` go.
/// Throws Error if it can't be started, and Interrupted.
Ending run_program(const Launch& launch, const ScratchFolder& scratch);

/// "exited with status 3", "crashed (segmentation fault, signal 11)".
std::string to_string(Ending ending);

/// How a process ended, from the status that waiting for it gave.
Ending ending_of(int wait_status);

} // namespace smelt::os
