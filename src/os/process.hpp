#pragma once

#include "os/descriptor.hpp"

#include <optional>
#include <span>
#include <vector>

namespace smelt::os {

/// A program that this one started. It has a process group of its own, so the terminal's Ctrl-C reaches only us, and
/// ending it ends whatever it started. Its standard output goes to our standard error.
class Process {
public:
    /// `command[0]` is a path. The child finds `passed` through `inherited_descriptor`.
    Process(std::vector<std::string> command, std::span<const Descriptor* const> passed);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() { end(); }

    bool is_running() const;

    /// Kills the process if it still runs, and says how it ended: "was killed (signal 9)".
    std::string end();

private:
    int id_ = 0;
};

/// What the parent passed at `position`.
Descriptor inherited_descriptor(int position);

/// A path that starts this very executable, even if its file has been replaced since.
std::string own_executable();

/// What process listings call this process.
void set_process_name(const char* name);

/// Nothing if it is unset or empty.
std::optional<std::string> environment_variable(const char* name);

/// The columns of the terminal on standard error; nothing if that is a pipe or a file.
std::optional<int> terminal_width();

} // namespace smelt::os
