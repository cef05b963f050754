#pragma once

#include "engine/executor.hpp"

#include <condition_variable>
#include <mutex>

namespace smelt::engine {

/// Runs tasks on a fixed number of slots, each with an executor.
///
/// Long tasks start first, so that none is left to finish alone. The next one waits until it fits the memory budget,
/// or nothing else runs. The threads of idle slots are lent to the running tasks, and taken back when needed.
class Scheduler {
public:
    struct Task {
        Cost cost;
        /// Work that has been started goes before any that hasn't, which keeps few assets in memory.
        bool continues = false;
        /// Never waits for another task.
        std::function<void(Executor&)> run;
    };

    Scheduler(int slots, std::uint64_t memory_budget, ExecutorFactory make_executor);

    /// From any thread, tasks included.
    void submit(Task task);

    /// Returns when no task is left. After an interrupt, or once a task throws, it starts no more and throws too.
    void run();

private:
    struct Queued {
        Task task;
        std::uint64_t sequence = 0;

        bool operator<(const Queued& other) const;
    };

    void work(std::size_t slot);
    bool next_fits() const;
    void lend_threads();

    std::uint64_t memory_budget_;
    ExecutorFactory make_executor_;
    std::vector<std::unique_ptr<Executor>> executors_;

    std::mutex mutex_;
    std::condition_variable changed_;
    /// A heap.
    std::vector<Queued> queue_;
    std::uint64_t submitted_ = 0;
    /// The slots at work, in the order that they started.
    std::vector<std::size_t> running_;
    std::uint64_t memory_in_use_ = 0;
    std::exception_ptr failure_;
};

} // namespace smelt::engine
