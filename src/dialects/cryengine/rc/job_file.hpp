#pragma once

#include "dialects/cryengine/rc/command_line.hpp"

#include <functional>

namespace smelt::cryengine::rc {

/// Gets a job's filespec, all its options, and the attributes among them. Returns whether to go on.
using JobRunner =
    std::function<bool(const std::string& filespec, const Options& options, const Properties& attributes)>;

/// Runs the file that /job names, starting with the options as its properties. Throws Error at the line of a mistake.
void run_job_file(const Options& options, const JobRunner& run);

} // namespace smelt::cryengine::rc
