// Builds that meet bad files, dying workers, Ctrl-C and each other.

#include "cli/harness/scenario.hpp"

#include <csignal>
#include <filesystem>

namespace smelt::test {
namespace {

namespace fs = std::filesystem;

struct BadSource : TwoBuiltImages {
    /// With a.png spoilt: it fails each time, keeps its product, and doesn't hold up the other image.
    void expect_local_failure(const char* cause, const Launch& launch = {}) {
        const std::string last_good = read("game/pc/a.dds");
        write("content/props/b.png", noise_png(3));
        for (const char* counts : {"1 built, 1 failed", "1 fresh, 1 failed"}) {
            const Result result = build({}, launch);
            EXPECT_EQ(result.status, 1);
            EXPECT_EQ(result.counts(), counts);
            EXPECT_EQ(result.at("/assets/0/result"), "failed");
            EXPECT_EQ(result.at("/assets/0/diagnostics/0/file"), "content/a.png");
            EXPECT_THAT(result.at("/assets/0/diagnostics/0/message"), HasSubstr(cause));
            EXPECT_THAT(result.err, HasSubstr("content/a.png: error: "));
            EXPECT_EQ(read("game/pc/a.dds"), last_good);
        }
    }
};

TEST_F(BadSource, ATruncatedImageFailsAloneUntilItIsMended) {
    const std::string whole = read("content/a.png");
    write("content/a.png", whole.substr(0, whole.size() / 2));
    expect_local_failure("truncated");
    write("content/a.png", whole);
    EXPECT_EQ(build().counts(), "1 cached, 1 fresh");
}

TEST_F(BadSource, AnOversizedImageIsRefusedFromItsHeader) {
    write("content/a.png", as_text(flat_png({}, 16385, 1)).substr(0, 64));
    expect_local_failure("16384");
}

TEST_F(BadSource, ALinkToNowhereFailsAlone) {
    remove("content/a.png");
    fs::create_symlink("nowhere", *this / "content/a.png");
    expect_local_failure("no such file");
}

TEST_F(BadSource, AFileWithoutPermissionFailsAlone) {
    if (!can_obey_permissions()) GTEST_SKIP() << "root can read anything here";
    fs::permissions(*this / "content/a.png", fs::perms::none);
    expect_local_failure("permission denied", {.obey_permissions = true});
}

TEST_F(BadSource, AFolderWithoutPermissionKeepsItsProducts) {
    if (!can_obey_permissions()) GTEST_SKIP() << "root can read anything here";
    fs::permissions(*this / "content/props", fs::perms::none);
    const Result result = build({}, {.obey_permissions = true});
    fs::permissions(*this / "content/props", fs::perms::owner_all);
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.at("/diagnostics/0/file"), "content/props");
    EXPECT_THAT(products(), ElementsAre("a.dds", "props/b.dds"));
}

using Limits = TwoImages;

TEST_F(Limits, AnImageBeyondAWorkersMemoryFailsAlone) {
    configure("limits.worker_memory_mb = 16");
    write("content/a.png", flat_png({}, 2048, 2048));
    const Result result = build({"-j1"});
    EXPECT_EQ(result.counts(), "1 built, 1 failed");
    EXPECT_THAT(result.err, HasSubstr("content/a.png: error: out of memory"));
}

TEST_F(Limits, ImagesBeyondTheMemoryBudgetAreStillBuilt) {
    configure("limits.memory_budget_mb = 0.001");
    EXPECT_EQ(build({"-j2"}).counts(), "2 built");
}

TEST_F(Limits, AWorkerThatHangsFailsItsAssetAtTheTimeLimit) {
    configure("limits.seconds = 0.05\nrule = [{match = 'props/*', type = 'copy'}]");
    const Result result = build({}, {.hold_worker = true});
    EXPECT_EQ(result.counts(), "1 built, 1 failed");
    EXPECT_THAT(result.err, HasSubstr("content/a.png: error: the texture compiler ran past its time limit"));
}

using MidBuild = TwoImages;

TEST_F(MidBuild, AKilledWorkerFailsOneAssetWhichKeepsItsProduct) {
    build();
    const std::string last_good = read("game/pc/a.dds");
    // The larger image is started first.
    write("content/a.png", noise_png(3, 128));
    write("content/props/b.png", noise_png(4));
    SmeltProcess running(path(), {"build", "--json", "-j1"}, {.hold_worker = true});
    kill(running.wait_for_held_worker(), SIGKILL);

    const Result result = running.finish();
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.counts(), "1 built, 1 failed");
    EXPECT_THAT(result.err, HasSubstr("content/a.png: error: the texture compiler's worker was killed"));
    EXPECT_EQ(read("game/pc/a.dds"), last_good);
    EXPECT_EQ(build().counts(), "1 built, 1 fresh");
}

TEST_F(MidBuild, CtrlCStopsABusyWorkerAndKeepsFinishedWork) {
    SmeltProcess running(path(), {"build", "--json", "-j2"}, {.hold_worker = true});
    running.wait_for("[1/2] built");
    running.send(SIGINT);

    const Result result = running.finish();
    EXPECT_EQ(result.status, 130);
    EXPECT_EQ(result.counts(), "1 built");
    EXPECT_EQ(result.at("/interrupted"), "true");
    EXPECT_THAT(result.err, HasSubstr("Interrupted"));
    EXPECT_EQ(products().size(), 1);
    EXPECT_EQ(build().counts(), "1 built, 1 fresh");
}

TEST_F(MidBuild, ASecondBuildSaysThatItWaitsAndFindsTheWorkDone) {
    SmeltProcess first(path(), {"build", "--json"}, {.hold_worker = true});
    const int worker = first.wait_for_held_worker();
    SmeltProcess second(path(), {"build", "--json"});
    second.wait_for("waiting for it to finish");
    EXPECT_EQ(smelt({"status"}).status, 0);
    kill(worker, SIGCONT);
    EXPECT_EQ(first.finish().counts(), "2 built");
    EXPECT_EQ(second.finish().counts(), "2 fresh");
}

TEST_F(MidBuild, ASourceThatChangesMeanwhileIsNotRecordedAsFresh) {
    SmeltProcess running(path(), {"build", "--json", "a.png"}, {.hold_worker = true});
    const int worker = running.wait_for_held_worker();
    write("content/a.png", noise_png(3));
    kill(worker, SIGCONT);
    EXPECT_EQ(running.finish().counts(), "1 built");
    EXPECT_EQ(build({"a.png"}).counts(), "1 built");
}

} // namespace
} // namespace smelt::test
