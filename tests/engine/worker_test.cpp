#include "base/parallel.hpp"
#include "fixture.hpp"
#include "os/interrupt.hpp"

#include <csignal>
#include <future>
#include <latch>
#include <thread>

namespace smelt::test {
namespace {

TEST_F(Engine, OneWorkerServesEveryKindOfRequestAndLivesOn) {
    use_workers();
    write("a.txt", "read x.inc\nread none.inc\nname\nembed b.txt\nderive p pid\nwarn odd");
    write("b.txt", "pid");
    write("c.txt", "fail plainly");
    write("x.inc", "X");
    build();
    EXPECT_NE(product("b.out"), std::to_string(getpid()));
    EXPECT_EQ(product("a/p.out"), product("b.out"));
    EXPECT_EQ(product("a.out"), "Xabsenta.txt" + product("b.out"));
    EXPECT_EQ(messages_of("a.txt") + messages_of("c.txt"), "src/a.txt:7: warning: odd\nsrc/c.txt: error: plainly\n");
    EXPECT_EQ(kill(std::stoi(product("b.out")), 0), -1) << "the worker outlived the build";
}

TEST_F(Engine, ACrashFailsOneAssetAndKeepsItsProduct) {
    use_workers();
    write("a.txt", "say good");
    build();
    write("a.txt", "crash\n# longer than b, so it runs first");
    write("b.txt", "say fine");
    build();
    EXPECT_THAT(messages_of("a.txt"), HasSubstr("src/a.txt: error: the script compiler's worker crashed"));
    EXPECT_EQ(product("a.out") + product("b.out"), "goodfine");
}

TEST_F(Engine, AHangEndsAtTheTimeLimit) {
    use_workers({.time_limit = std::chrono::milliseconds(100)});
    write("a.txt", "hang");
    build();
    EXPECT_THAT(messages_of("a.txt"), HasSubstr("time limit of 0.1 s"));
}

TEST_F(Engine, AHogEndsAtTheMemoryLimit) {
    use_workers({.memory_limit = 256 << 20});
    write("a.txt", "hog");
    write("b.txt", "");
    build();
    EXPECT_THAT(messages_of("a.txt"), HasSubstr("out of memory"));
    EXPECT_EQ(status_of("b.txt"), Status::Built);
}

TEST_F(Engine, OneActionGetsTheThreadsOfIdleSlots) {
    if (core_count() < 2) GTEST_SKIP() << "needs two cores";
    use_workers({.time_limit = std::chrono::seconds(60)});
    options.jobs = 2;
    write("a.txt", "meet\n# starts with one thread, beside b");
    write("b.txt", "");
    build();
    EXPECT_EQ(report.count(Status::Built), 2);
}

TEST_F(Engine, OneJobMeansOneThread) {
    use_workers({.time_limit = std::chrono::milliseconds(300)});
    write("a.txt", "meet");
    build();
    EXPECT_THAT(messages_of("a.txt"), HasSubstr("time limit"));
}

TEST_F(Engine, OneSourcesPlatformsShareMemoryAndNoOthers) {
    use_workers();
    platforms = {"pc", "phone"};
    settings["phone"].values["suffix"] = "!";
    write("a.txt", "count");
    write("b.txt", "count\n");
    build();
    EXPECT_EQ(product("a.out") + product("b.out"), "00");
    EXPECT_EQ(folder.read("game/phone/a.out") + folder.read("game/phone/b.out"), "1!1!");
}

TEST_F(Engine, AnInterruptStopsARunningActionAndKeepsFinishedWork) {
    use_workers();
    write("a.txt", "say done\n# longer than b, so it runs first");
    write("b.txt", "hang");
    {
        std::latch first_done(1);
        options.on_asset = [&](const auto&, const auto&) { first_done.count_down(); };
        const os::InterruptTrap trap;
        const std::jthread interrupter([&] {
            first_done.wait();
            usleep(20'000);
            std::raise(SIGINT);
        });
        build();
    }
    EXPECT_TRUE(report.interrupted);
    EXPECT_EQ(report.count(Status::Failed), 0);
    options.on_asset = {};
    write("b.txt", "");
    build();
    EXPECT_EQ(status_of("a.txt"), Status::Fresh);
}

TEST_F(Engine, ASecondBuildWaitsForTheFirst) {
    std::latch waiting(1);
    std::future<void> second;
    {
        const auto first = engine::Workspace::for_writing(layout);
        second = std::async(std::launch::async,
                            [&] { engine::Workspace::for_writing(layout, [&] { waiting.count_down(); }); });
        waiting.wait();
        EXPECT_EQ(second.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
    }
    second.get();
}

} // namespace
} // namespace smelt::test
