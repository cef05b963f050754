#pragma once

#include "engine/executor.hpp"

#include <chrono>

namespace smelt::engine {

struct WorkerOptions {
    /// Starts a process that calls `serve_as_worker`.
    std::vector<std::string> command;
    /// For one action.
    std::chrono::duration<double> time_limit = std::chrono::hours(1);
    /// For one worker, in bytes.
    std::uint64_t memory_limit = UINT64_MAX;
};

/// Runs actions in a process of their own, started at first need and kept until it dies. A crash, a hang or a leak
/// there fails one action. Waiting throws os::Interrupted on Ctrl-C.
std::unique_ptr<Executor> make_worker_executor(WorkerOptions options);

} // namespace smelt::engine
