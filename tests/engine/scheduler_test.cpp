#include "engine/scheduler.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <latch>

namespace smelt::engine {
namespace {

/// Only counts the threads that it is lent.
struct CountingExecutor final : Executor {
    Outcome run(const Compiler&, const Action&, std::vector<Bytes>, const Supplier&) override { return {}; }
    void set_batching(bool) override {}
    void set_threads(int count) override {
        threads = count;
        threads.notify_all();
    }

    std::atomic<int> threads = 0;
};

std::unique_ptr<Executor> make_counting() {
    return std::make_unique<CountingExecutor>();
}

std::atomic<int>& threads_of(Executor& executor) {
    return static_cast<CountingExecutor&>(executor).threads;
}

TEST(Scheduler, StartsLongTasksFirstButFinishesWhatIsBegun) {
    Scheduler scheduler(1, 0, make_counting);
    std::string order;
    scheduler.submit({{.seconds = 1}, false, [&](Executor&) { order += 'c'; }});
    scheduler.submit({{.seconds = 1}, false, [&](Executor&) { order += 'd'; }});
    scheduler.submit({{.seconds = 9}, false, [&](Executor&) {
                          order += 'a';
                          scheduler.submit({{}, true, [&](Executor&) { order += 'b'; }});
                      }});
    scheduler.run();
    EXPECT_EQ(order, "abcd");
}

TEST(Scheduler, RunsTogetherWhatFitsTheBudgetAndAloneWhatDoesNot) {
    Scheduler scheduler(4, 100, make_counting);
    std::latch pair(2);
    std::atomic<std::uint64_t> in_use = 0;
    const auto add = [&](double seconds, std::uint64_t memory, const std::function<void(Executor&)>& work) {
        scheduler.submit({{seconds, memory}, false, [&in_use, memory, work](Executor& executor) {
                              EXPECT_LE(in_use += memory, std::max<std::uint64_t>(memory, 100));
                              work(executor);
                              in_use -= memory;
                          }});
    };
    add(3, 500, [](Executor& executor) { EXPECT_EQ(threads_of(executor), 4); });
    for (int i = 0; i < 2; ++i) add(2, 50, [&](Executor&) { pair.arrive_and_wait(); });
    for (int i = 0; i < 200; ++i) add(1, 60, [](Executor& executor) { EXPECT_EQ(threads_of(executor), 4); });
    scheduler.run();
}

TEST(Scheduler, LendsTheLastTaskEveryThread) {
    Scheduler scheduler(2, 0, make_counting);
    std::latch both_running(2);
    int at_first = 0, at_last = 0;
    scheduler.submit({{.seconds = 2}, false, [&](Executor& executor) {
                          at_first = threads_of(executor);
                          both_running.arrive_and_wait();
                          threads_of(executor).wait(1);
                          at_last = threads_of(executor);
                      }});
    scheduler.submit({{.seconds = 1}, false, [&](Executor&) { both_running.arrive_and_wait(); }});
    scheduler.run();
    EXPECT_EQ(at_first, 1);
    EXPECT_EQ(at_last, 2);
}

} // namespace
} // namespace smelt::engine
