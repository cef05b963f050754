// Stands in for base/parallel.cpp under ThreadSanitizer, which can't see how TBB orders its threads.

#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

namespace smelt {
namespace {

constexpr int cores = 2;
std::atomic<int> thread_limit = cores;

} // namespace

void parallel_for(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body) {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t begin = 0; (begin = next.fetch_add(grain, std::memory_order_relaxed)) < count;)
            body(begin, std::min(count, begin + grain));
    };
    auto helper = std::async(count > grain ? std::launch::async : std::launch::deferred, [&] {
        while (thread_limit.load(std::memory_order_relaxed) < 2 && next.load(std::memory_order_relaxed) < count)
            std::this_thread::sleep_for(std::chrono::microseconds(200));
        work();
    });
    work();
    helper.get();
}

int core_count() {
    return cores;
}

struct ThreadLimit::Control {};

ThreadLimit::ThreadLimit(int threads) {
    set(threads);
}

ThreadLimit::~ThreadLimit() {
    set(cores);
}

void ThreadLimit::set(int threads) {
    thread_limit.store(threads, std::memory_order_relaxed);
}

} // namespace smelt
