// What the agent makes of changes on the disk, by events and by scanning.

#include "agent/harness/agent.hpp"
#include "os/files.hpp"
#include "os/poller.hpp"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>

namespace smelt::test {
namespace {

namespace fs = std::filesystem;

struct Following : Watched, testing::WithParamInterface<bool> {
    Agent& start() {
        agent.emplace(*this, GetParam() ? Words{"--poll"} : Words());
        EXPECT_TRUE(agent->comes_to_rest());
        return *agent;
    }

    std::optional<Agent> agent;
};

INSTANTIATE_TEST_SUITE_P(Agent, Following, testing::Bool(),
                         [](const auto& one) { return one.param ? "Polling" : "Events"; });

TEST_P(Following, EditsNewFilesAndFoldersThatMove) {
    EXPECT_EQ(start().get("/api/project").at("/polling"), GetParam() ? "true" : "false");
    write("content/a.txt", "two");
    EXPECT_TRUE(becomes("a.txt", "two"));
    write("content/new/deep/b é.txt", "new");
    EXPECT_TRUE(becomes("new/deep/b é.txt", "new"));
    rename("content/new", "content/moved");
    EXPECT_TRUE(goes("new/deep/b é.txt"));
    write("content/moved/deep/b é.txt", "edited");
    EXPECT_TRUE(becomes("moved/deep/b é.txt", "edited"));
    remove("content/a.txt");
    EXPECT_TRUE(goes("a.txt"));
    EXPECT_TRUE(agent->reaches("a.txt", ""));
}

TEST_P(Following, AnEditorThatMovesTheOldFileAwayAndANewOneIn) {
    start();
    for (const char* text : {"two", "three", "four"}) {
        write("content/a.txt.new", text);
        rename("content/a.txt", "content/a.txt~");
        rename("content/a.txt.new", "content/a.txt");
        EXPECT_TRUE(becomes("a.txt", text));
    }
}

TEST_P(Following, AnImageThatIsStillBeingWrittenEndsUpWhole) {
    start();
    const Bytes png = flat_png({0, 255, 0, 255}, 64, 64);
    std::ofstream file(*this / "content/slow.png", std::ios::binary);
    file << as_text(png).substr(0, 60) << std::flush;
    EXPECT_TRUE(agent->reaches("slow.png", "failed"));
    file << as_text(png).substr(60);
    file.close();
    ASSERT_TRUE(agent->reaches("slow.png", "finished"));
    EXPECT_GT(decode_dds(as_bytes(read("game/pc/slow.dds"))).back()[1], 250);
}

TEST_P(Following, ABrokenFileKeepsItsLastProductAndRecovers) {
    write("content/b.png", noise_png(1));
    start();
    const std::string good = read("game/pc/b.dds");
    write("content/b.png", "no image");
    EXPECT_TRUE(agent->reaches("b.png", "failed"));
    EXPECT_EQ(read("game/pc/b.dds"), good);
    EXPECT_EQ(agent->get("/api/updates").at("/failed/0/diagnostics/0/file"), "content/b.png");
    write("content/b.png", noise_png(2));
    EXPECT_TRUE(
        eventually([&] { return read("game/pc/b.dds") != good && agent->get("/api/updates").at("/failed") == "[]"; }));
}

TEST_P(Following, ProductsThatAreDeletedOrDamagedComeBack) {
    write("content/props/b.txt", "bee");
    start();
    remove("game/pc/a.txt");
    EXPECT_TRUE(becomes("a.txt", "one"));
    write("game/pc/a.txt", "scribble");
    EXPECT_TRUE(becomes("a.txt", "one"));
    rename("game", "elsewhere");
    EXPECT_TRUE(becomes("props/b.txt", "bee"));
    rename("game/pc/props", "gone");
    EXPECT_TRUE(becomes("props/b.txt", "bee"));
}

TEST_P(Following, SettingsAndTheirMistakes) {
    write("content/b.png", noise_png(1));
    start();
    write("content/b.png.asset", "container = 'ktx2'");
    EXPECT_TRUE(goes("b.dds"));
    for (const char* mistake : {"container = ", "container = 'zip'"}) {
        write("content/b.png.asset", mistake);
        EXPECT_TRUE(agent->reaches("b.png", "invalid"));
        catch_up();
        write("content/b.png.asset", "container = 'png'");
        EXPECT_TRUE(eventually([&] { return has("game/pc/b.png") && agent->state("b.png") != "invalid"; }));
    }
    configure("[[rule");
    EXPECT_TRUE(eventually([&] { return agent->get("/api/updates").at("/problem/file") == "smelt.toml"; }));
    write("content/a.txt", "meanwhile");
    configure(rules);
    EXPECT_TRUE(becomes("a.txt", "meanwhile"));
    EXPECT_EQ(agent->get("/api/updates").at("/problem"), "null");
    write("content/.smelt.toml", "[[rule]]\nmatch = 'a.txt'\nignore = true");
    EXPECT_TRUE(goes("a.txt"));
}

TEST_P(Following, ScriptsTheirModulesAndWhatTheyEmbed) {
    write("suffix.lua", "return '!'");
    write("content/part.in", "x");
    write("smelt.lua", R"(
local suffix = require("suffix")
build("*.mid"):from("$1.in"):using(function(asset, inputs) return inputs[1]:upper() .. suffix end)
start("part.mid"))");
    start();
    EXPECT_TRUE(becomes("part.mid", "X!"));
    write("content/part.in", "y");
    EXPECT_TRUE(becomes("part.mid", "Y!"));
    write("suffix.lua", "return '?'");
    EXPECT_TRUE(becomes("part.mid", "Y?"));
}

TEST_P(Following, AFileThatComesBetweenTheScriptAndTheFirstWatch) {
    write("content/deep/early.in", "x");
    write("smelt.lua", R"(
build("deep/*.mid"):from("deep/$1.in"):using(function(asset, inputs) return inputs[1] end)
for _, path in ipairs(files("**/*.in")) do start((path:gsub("in$", "mid"))) end)");
    write(".smelt/lock", "");
    std::optional<os::FileLock> lock(std::in_place, *this / ".smelt/lock", [] {});
    SmeltProcess process(path(), GetParam() ? Words{"watch", "--poll"} : Words{"watch"});
    process.wait_for("waiting for it to finish");
    write("content/deep/late.in", "y");
    lock.reset();
    EXPECT_TRUE(becomes("deep/late.mid", "y"));
}

TEST_P(Following, FilesOutsideTheSourcesAndBehindLinks) {
    write("tools/tool.sh", "cat \"$1\"");
    write("content/b.via", "b");
    write("outside/c.txt", "c");
    fs::create_symlink("../outside/c.txt", *this / "content/c.txt");
    fs::create_symlink("a.txt", *this / "content/alias.txt");
    fs::create_hard_link(*this / "content/a.txt", *this / "content/twin.txt");
    configure(rules + "[[rule]]\nmatch = '*.via'\ntype = 'command'\nrun = ['sh', 'tools/tool.sh', '$(Input)']\n"
                      "inputs = ['//tools/tool.sh']\nstdout = true");
    start();
    write("tools/tool.sh", "printf changed");
    EXPECT_TRUE(becomes("b.via", "changed"));
    std::ofstream(*this / "outside/c.txt") << "far";
    EXPECT_TRUE(becomes("c.txt", "far"));
    std::ofstream(*this / "content/a.txt") << "two";
    EXPECT_TRUE(becomes("alias.txt", "two"));
    EXPECT_TRUE(becomes("twin.txt", "two"));
}

TEST_P(Following, AfterABurstTheProductsAreThoseOfACleanBuild) {
    start();
    std::mt19937 random(8);
    const auto folder = [&] { return *this / ("content/f" + std::to_string(random() % 8)); };
    const auto file = [&] { return folder() + "/n" + std::to_string(random() % 30) + ".txt"; };
    for (int step = 0; step < 5000; ++step) {
        std::error_code may_fail;
        const auto kind = random() % 100;
        const std::string one = kind < 98 ? file() : folder(), other = kind < 98 ? file() : folder();
        if (kind < 60) fs::create_directories(fs::path(one).parent_path());
        if (kind < 60) std::ofstream(one) << step;
        if ((kind >= 60 && kind < 80) || kind == 98) fs::rename(one, other, may_fail);
        if ((kind >= 80 && kind < 98) || kind == 99) fs::remove_all(one);
        // Some stretches are slow enough for builds to run among them.
        if (step % 250 == 0) write("content/a.txt", std::to_string(step));
        if (step % 1000 == 0) becomes("a.txt", std::to_string(step));
    }
    const Project clean;
    clean.configure(rules);
    fs::copy(*this / "content", clean / "content", fs::copy_options::recursive);
    ASSERT_EQ(clean.build().status, 0);
    const auto expected = clean.snapshot("game/pc");
    EXPECT_GT(expected.size(), 20U);
    EXPECT_TRUE(eventually([&] { return snapshot("game/pc") == expected; }));
    agent->stop();
    EXPECT_EQ(snapshot("game/pc"), expected);
}

TEST_F(Watched, DroppedEventsLeadToARescanThatIsOwnedUpTo) {
    std::size_t queue = 0;
    std::ifstream("/proc/sys/fs/inotify/max_queued_events") >> queue;
    if (queue == 0 || queue > 100'000) GTEST_SKIP() << "the queue is too long to fill";
    const Agent agent(*this);
    ASSERT_TRUE(agent.comes_to_rest());
    agent.process.send(SIGSTOP);
    for (std::size_t i = 0; i < queue; ++i) std::ofstream(*this / ("content/.noise" + std::to_string(i % 2))) << i;
    write("content/late/b.txt", "late");
    agent.process.send(SIGCONT);
    EXPECT_TRUE(becomes("late/b.txt", "late"));
    EXPECT_THAT(agent.get("/api/updates").at("/notices/0/message"), HasSubstr("dropped"));
    write("content/late/b.txt", "later");
    EXPECT_TRUE(becomes("late/b.txt", "later"));
}

TEST(Mounts, NetworkDrivesAndThoseOfWindowsSendNoEvents) {
    const std::string mounts =
        "/dev/sda / ext4 rw 0 0\nC:\\134 /mnt/c 9p rw 0 0\nnas:/art /mnt/our\\040art nfs4 rw 0 0\n"
        "tmpfs /mnt/c/local tmpfs rw 0 0\n";
    for (const char* folder : {"/mnt/c", "/mnt/c/game", "/mnt/our art/x"})
        EXPECT_TRUE(os::misses_events(folder, mounts)) << folder;
    for (const char* folder : {"/home", "/mnt/cd", "/mnt/c/local/x"})
        EXPECT_FALSE(os::misses_events(folder, mounts)) << folder;
}

} // namespace
} // namespace smelt::test
