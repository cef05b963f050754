#include "base/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace smelt {

void parallel_for(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body) {
    const std::size_t pieces = (count + grain - 1) / grain;
    const auto run_piece = [&](std::size_t piece) { body(piece * grain, std::min(count, (piece + 1) * grain)); };
    if (pieces == 1) return run_piece(0);
    // One task a piece, so that a thread can join or leave between any two when the limit changes.
    tbb::parallel_for(std::size_t{0}, pieces, run_piece, tbb::simple_partitioner());
}

int core_count() {
    return tbb::this_task_arena::max_concurrency();
}

struct ThreadLimit::Control : tbb::global_control {
    explicit Control(int threads) : global_control(max_allowed_parallelism, static_cast<std::size_t>(threads)) {}
};

ThreadLimit::ThreadLimit(int threads) {
    set(threads);
}

ThreadLimit::~ThreadLimit() = default;

void ThreadLimit::set(int threads) {
    // The new control exists before the old one goes, so there is no moment without a cap.
    control_ = std::make_unique<Control>(threads);
}

} // namespace smelt
