#pragma once

#include "engine/executor.hpp"

#include <array>
#include <condition_variable>
#include <mutex>
#include <unordered_map>

namespace smelt::engine {

/// Runs tasks on fixed crews of slots, each slot with an executor.
///
/// Long tasks start first, so that none is left to finish alone. A crew's next one waits until it fits the memory
/// budget, or nothing else runs there. The threads of idle local slots are lent to the running tasks, and taken back
/// when needed.
class Scheduler {
public:
    /// Who may run a task. The farm gets one for `Either` only if no local slot can take it now.
    enum class Lane { Local, Farm, Lookout, Either };

    struct Task {
        Cost cost;
        /// Work that has been started goes before any that hasn't, which keeps few assets in memory.
        bool continues = false;
        /// Never waits for another task.
        std::function<void(Executor&)> run;
        /// The asset that it is for, by its position.
        std::size_t owner = 0;
        Lane lane = Lane::Local;
    };

    /// With the local crew.
    Scheduler(int slots, std::uint64_t memory_budget, ExecutorFactory make_executor);

    /// Before anything is submitted.
    void hire(Crew crew, int slots, ExecutorFactory make_executor);

    /// From any thread, tasks included. Its lane must have a crew.
    void submit(Task task);

    /// Puts these owners' tasks, queued or yet to come, before all others and before those hurried earlier.
    void hurry(std::span<const std::size_t> owners);

    /// If `owner` is in a hurry, so is the one that it waits for.
    void pass_hurry(std::size_t owner, std::size_t needed);

    /// Keeps `run` from returning while `work` submits tasks. Returns false, without calling it, if it is too late.
    bool while_open(const std::function<void()>& work);

    /// Lets the running tasks end, and then has `run` throw os::Interrupted.
    void stop();

    /// Returns when no task is left. After an interrupt, or once a task throws, it starts no more and throws too.
    void run();

private:
    struct Queued {
        Task task;
        std::uint64_t sequence = 0;
        std::uint64_t urgency = 0;

        bool operator<(const Queued& other) const;
    };
    /// A heap.
    using Queue = std::vector<Queued>;

    struct Slots {
        ExecutorFactory make_executor;
        std::vector<std::unique_ptr<Executor>> executors;
        /// Those at work, in the order that they started.
        std::vector<std::size_t> running;
        std::uint64_t memory_in_use = 0;
        std::condition_variable changed;
    };

    void work(Crew crew, std::size_t slot);
    Slots& slots_of(Crew crew) { return crews_[static_cast<std::size_t>(crew)]; }
    Queue& queue_of(Lane lane) { return queues_[static_cast<std::size_t>(lane)]; }
    /// Null unless the crew can start the task at its front now.
    Queue* next_for(Crew crew);
    bool is_done() const;
    void wake_takers();
    void wake_all();
    void lend_threads();
    void reorder();

    std::uint64_t memory_budget_;

    std::mutex mutex_;
    std::array<Slots, 3> crews_;
    std::array<Queue, 4> queues_;
    std::uint64_t submitted_ = 0;
    std::exception_ptr failure_;
    std::unordered_map<std::size_t, std::uint64_t> urgencies_;
    std::uint64_t latest_urgency_ = 0;
    int holds_ = 0;
    bool is_closed_ = false;
};

} // namespace smelt::engine
