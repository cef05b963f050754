// `notify` and `run_again()` in the real program. Each pass ends with a connection, which is what the tests wait for.

#include "cli/harness/scenario.hpp"
#include "os/keeper.hpp"
#include "watch/listener.hpp"

#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>

namespace smelt::test {
namespace {

namespace fs = std::filesystem;

const std::string shout_rule = R"(
build("*.out"):from("$1.txt"):using(function(asset, inputs) return inputs[1]:upper() end)
start("a.out")
)";

struct Notify : Scenario {
    Notify() { write("content/a.txt", "one"); }

    void script(const std::string& text) const {
        write("smelt.lua", "notify('127.0.0.1:" + std::to_string(game.port()) + "')\n" + text);
    }

    Listener game;
};

TEST_F(Notify, EachPassSendsWhatItPublishedEvenIfThatIsNothing) {
    script(shout_rule);
    write("content/props/b.png", flat_png({}));
    write("content/broken.png", "no image");
    configure("roots = ['**/*.png']");
    build();
    EXPECT_THAT(game.next(), testing::AnyOf("props/b.dds\na.out\n", "a.out\nprops/b.dds\n"));
    build();
    EXPECT_EQ(game.next(), "");
    remove("game/pc/a.out");
    EXPECT_EQ(build().counts(), "1 cached, 1 fresh, 1 failed");
    EXPECT_EQ(game.next(), "a.out\n");
}

TEST_F(Notify, ByProductsFollowTheirAssetsName) {
    script(R"(
build("*.out", 0, "maps/$1.map"):from("$1.txt"):using(function() return "main", "map" end)
start("a.out"))");
    build();
    EXPECT_EQ(game.next(), "a.out\nmaps/a.map\n");
}

TEST_F(Notify, ADryRunNeitherConnectsNorWatches) {
    script(shout_rule + "run_again()");
    EXPECT_EQ(build({"--dry-run"}).status, 0);
    EXPECT_FALSE(game.has_connection());
    EXPECT_EQ(build({"--once"}).counts(), "1 built");
    EXPECT_TRUE(game.has_connection());
}

TEST_F(Notify, AGameThatIsntRunningIsNoFailure) {
    script(shout_rule);
    game = Listener();
    EXPECT_THAT(build().err, Not(HasSubstr("connect")));
    const Result result = build({"--verbose"});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err, HasSubstr("connection refused"));
}

TEST_F(Notify, AMalformedAddressIsAnErrorAtItsLine) {
    script("notify('localhost')" + shout_rule);
    const Result result = build();
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("smelt.lua:2: error: 'localhost' is no address"));
    EXPECT_THAT(products(), IsEmpty());
}

struct RunAgain : Notify {
    /// Returns what the first pass sent.
    std::string start(const std::string& rules = shout_rule) {
        script(rules + "\nrun_again()");
        const os::Descriptor own_input(dup(STDIN_FILENO));
        dup2(keyboard.reading.number(), STDIN_FILENO);
        process.emplace(path(), Words{"build", "--json", "--verbose"});
        dup2(own_input.number(), STDIN_FILENO);
        return game.next();
    }

    /// Skips passes that published nothing.
    std::string next_change() const {
        for (;;) {
            if (std::string names = game.next(); !names.empty()) return names;
        }
    }

    std::string next_product(const std::string& name = "a.out") const {
        EXPECT_EQ(next_change(), name + '\n');
        return read("game/pc/" + name);
    }

    Result stop() {
        process->wait_for("Watching");
        process->send(SIGINT);
        return process->finish();
    }

    os::Pipe keyboard = os::make_pipe();
    std::optional<SmeltProcess> process;
};

TEST_F(RunAgain, AnEditIsBuiltAndItsOwnWritesAreNot) {
    EXPECT_EQ(start(), "a.out\n");
    for (const char* text : {"2", "3", "4"}) {
        write("content/a.txt", text);
        EXPECT_EQ(next_product(), text);
    }
    const Result result = stop();
    EXPECT_THAT(result.err, HasSubstr("noticed " + *this / "content/a.txt"));
    EXPECT_THAT(result.err, Not(testing::ContainsRegex("noticed [^\n]*/(game|\\.smelt)")));
}

TEST_F(RunAgain, CtrlCEndsItWithEachPassPrinted) {
    start();
    const Result result = stop();
    EXPECT_EQ(result.status, 128 + SIGINT);
    EXPECT_THAT(result.out, StartsWith(R"({"built":1,)"));
}

TEST_F(RunAgain, ASaveByRenameIsBuiltAndStillWatched) {
    start();
    for (const char* text : {"2", "3"}) {
        write("new", text);
        rename("content/a.txt", "old");
        rename("new", "content/a.txt");
        EXPECT_EQ(next_product(), text);
    }
}

TEST_F(RunAgain, AnImageThatIsStillBeingWrittenEndsUpWhole) {
    start();
    const Bytes png = noise_png(1);
    std::ofstream file(*this / "content/b.png", std::ios::binary);
    configure("roots = ['*.png']");
    file << as_text(png).substr(0, png.size() / 2) << std::flush;
    process->wait_for("b.png: error");
    file << as_text(png).substr(png.size() / 2);
    file.close();

    const Project clean;
    clean.write("content/b.png", png);
    clean.build();
    EXPECT_EQ(next_product("b.dds"), clean.read("game/pc/b.dds"));
}

TEST_F(RunAgain, ABrokenScriptOrModuleIsReportedAndThenMended) {
    start();
    const std::string rules = "build('*.out'):from('$1.txt'):using(require('lib.stage'))\nstart('a.out')\nrun_again()";
    script(rules);
    process->wait_for("smelt.lua:2: error");
    write("lib/stage.lua", "return function(");
    process->wait_for("stage.lua:1");
    for (const std::string text : {"mended", "edited"}) {
        write("lib/stage.lua", "return function() return '" + text + "' end");
        EXPECT_EQ(next_product(), text);
    }
    EXPECT_THAT(stop().out, HasSubstr(R"({"error":)"));
}

TEST_F(RunAgain, AChangeMadeDuringAPassIsNotLost) {
    write("content/b.txt", "b");
    write("edit.sh", "printf edited > content/a.txt; echo done");
    configure(R"(roots = ['b.txt']
[[rule]]
match = 'b.txt'
type = 'command'
run = ['sh', 'edit.sh']
stdout = true)");
    script(shout_rule);
    build({"a.out"});
    game.next();
    EXPECT_EQ(start(), "b.txt\n");
    EXPECT_EQ(next_product(), "EDITED");
}

TEST_F(RunAgain, AToolAndItsScriptAreWatchedEvenAfterAFailure) {
    write("tools/run", "#!/bin/sh\n. \"$1\" > \"$2\"");
    fs::permissions(*this / "tools/run", fs::perms::owner_all);
    write("tools/body.sh", "exit 1");
    EXPECT_EQ(start(R"x(build("*.out"):from("$1.txt"):run("tools/run", {"tools/body.sh", "$(Output)"}, "$(Output)")
start("a.out"))x"),
              "");
    write("tools/body.sh", "echo mended");
    EXPECT_EQ(next_product(), "mended\n");
    write("tools/run", "#!/bin/sh\necho new > \"$2\"");
    EXPECT_EQ(next_product(), "new\n");
}

TEST_F(RunAgain, ADeletedProductComesBack) {
    start();
    remove("game/pc/a.out");
    EXPECT_EQ(next_product(), "ONE");
    write("game/pc/a.out", "spoilt");
    EXPECT_EQ(next_product(), "ONE");
    process->wait_for("Watching");
    rename("game", "elsewhere");
    EXPECT_EQ(next_product(), "ONE");
}

TEST_F(RunAgain, EnterRebuildsAllAndTheEndOfInputChangesNothing) {
    start();
    ASSERT_EQ(::write(keyboard.writing.number(), "\n", 1), 1);
    EXPECT_EQ(next_change(), "a.out\n");
    keyboard.writing = {};
    write("content/a.txt", "two");
    EXPECT_EQ(next_product(), "TWO");
}

TEST_F(RunAgain, AnotherBuildCanRunBetweenPasses) {
    start();
    process->wait_for("Watching");
    EXPECT_EQ(build({"--once"}).counts(), "1 fresh");
}

TEST_F(RunAgain, AScriptThatHasGoneKeepsItsProductsAndOneThatStopsAskingEndsIt) {
    start();
    remove("smelt.lua");
    process->wait_for("the script has gone");
    EXPECT_THAT(products(), ElementsAre("a.out"));
    script(shout_rule);
    EXPECT_EQ(process->finish().status, 0);
}

} // namespace
} // namespace smelt::test
