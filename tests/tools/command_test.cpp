// `type = "command"` in the real program.

#include "cli/harness/scenario.hpp"

#include <csignal>
#include <filesystem>
#include <thread>

namespace smelt::test {
namespace {

namespace fs = std::filesystem;

struct Command : Scenario {
    Command() { write("content/props/a.txt", "alpha\n"); }

    void rule(const std::string& keys) const { configure("[[rule]]\nmatch = '**/*.txt'\ntype = 'command'\n" + keys); }

    void tool(const std::string& script) const {
        write("tool", "#!/bin/sh\n" + script + "\n");
        fs::permissions(*this / "tool", fs::perms::owner_all);
    }

    std::string failure(const Launch& launch = {}) const {
        const Result result = build({}, launch);
        EXPECT_EQ(result.status, 1);
        return result.at("/assets/0/diagnostics/0/message");
    }
};

const std::string run_tool = "run = ['./tool', '$(Input[0])', '$(Output)']\n";

TEST_F(Command, WithNoOutputsTheProductHasTheAssetsName) {
    rule("run = ['cp', '$(Input[0])', '$(Output)']");
    EXPECT_EQ(build().counts(), "1 built");
    EXPECT_EQ(read("game/pc/props/a.txt"), "alpha\n");
    EXPECT_EQ(build().counts(), "1 fresh");
    EXPECT_THAT(smelt({"explain", "props/a.txt"}).out,
                HasSubstr("ran cp content/props/a.txt <scratch>/temp/props/a.txt"));
}

TEST_F(Command, OutputsNameTheProducts) {
    rule(
        R"x(run = ['touch', '$(Output)', '$(Output).map', '$(TempName).fxo', '$(Output[3])', '$(Output[4])', '$(TempDir)/t']
outputs = ['$(Stem).bin', '$(Output).map', '$(TempName).fxo', '$(Folder)f', 'all/$(Name)', '$(TempDir)/t'])x");
    const Words known{"props/a.bin", "props/a.bin.map", "props/a.txt.fxo", "props/f", "t"};
    for (const std::string& name : known) EXPECT_THAT(build({"--dry-run"}).out, HasSubstr('"' + name + '"'));
    EXPECT_EQ(build().counts(), "1 built");
    EXPECT_THAT(products(), ElementsAre("all/props/a.txt", known[0], known[1], known[2], known[3], known[4]));
}

TEST_F(Command, StandardOutputCanBeTheFirstProduct) {
    tool("echo printed; echo written > $1");
    rule("run = ['./tool', '$(Output[1])']\nstdout = true\noutputs = ['first', 'second']");
    EXPECT_EQ(build().counts(), "1 built");
    EXPECT_EQ(read("game/pc/first") + read("game/pc/second"), "printed\nwritten\n");
}

TEST_F(Command, AnOutputNameThatLeadsOutsideIsRefused) {
    for (const std::string& name : {std::string("../x"), *this / "x", std::string("$(TempDir)/../x")}) {
        rule("run = ['touch', '$(Output)']\noutputs = ['" + name + "']");
        EXPECT_THAT(failure(), HasSubstr("inside the output folder"));
        EXPECT_FALSE(has("x") || has("game/x"));
    }
}

TEST_F(Command, AnyFileNameStaysOneLiteralArgument) {
    remove("content/props/a.txt");
    const Words stems{"a b;$(x)", "$1", "$$", "é,\"'*", "-n"};
    for (const std::string& stem : stems) write("content/" + stem + ".txt", stem);
    tool(R"(cat "$1"; printf '|%s' "$2" "$3" $#)");
    configure(R"x([[rule]]
regex = '(.*)\.txt'
type = 'command'
run = ['./tool', '$(Input[0])', '$1', '$$(Name)']
outputs = '$1.out'
stdout = true)x");
    EXPECT_EQ(build().counts(), "5 built");
    for (const std::string& stem : stems) {
        const std::string argument = (stem[0] == '-' ? "./" : "") + stem;
        EXPECT_EQ(read("game/pc/" + stem + ".out"), (stem + '|').append(argument) + "|$(Name)|3");
    }
}

TEST_F(Command, AGlobRuleLeavesNumberedDollarsToTheProgram) {
    rule(R"x(run = ['sh', '-c', 'tr a-z A-Z < "$1" > "$2"', 'sh', '$(Input)', '$(Output)'])x");
    EXPECT_EQ(build().counts(), "1 built");
    EXPECT_EQ(read("game/pc/props/a.txt"), "ALPHA\n");
}

TEST_F(Command, TheProgramItsVariableItsScriptAndItsInputsRebuildIt) {
    tool(R"(sh "$@")");
    write("join.sh", R"(cat "$2" "$3" > "$4"; echo ran >> "$1")");
    write("content/palette", "one\n");
    write("log", "");
    rule("run = ['%KIT%/tool', 'join.sh', 'log', '$(Input[0])', '$(Input[1])', '$(Output)']\ninputs = ['palette']");
    Launch launch{.environment = {{"KIT", "."}}};
    EXPECT_EQ(build({}, launch).counts(), "1 built");
    for (const char* file : {"tool", "join.sh", "content/palette"}) {
        EXPECT_EQ(build({}, launch).counts(), "1 fresh") << file;
        write(file, read(file) + "\n");
        EXPECT_EQ(build({}, launch).counts(), "1 built") << file;
    }
    write("content/props/palette", "nearer\n");
    EXPECT_EQ(build({}, launch).counts(), "1 built");
    EXPECT_EQ(read("game/pc/props/a.txt"), "alpha\nnearer\n");
    EXPECT_EQ(read("log"), "ran\nran\nran\nran\nran\n");
    launch.environment["KIT"] = "elsewhere";
    EXPECT_THAT(failure(launch), HasSubstr("can't find the program 'elsewhere/tool'"));
}

TEST_F(Command, WhatARealCompilersDepfileListsRebuildsItInAnyCheckout) {
    const std::string header = "content/props/a b#$.h";
    write("content/props/a.txt", "#include \"a b#$.h\"\n");
    write(header, "one\n");
    rule("run = ['c++', '-xc', '-E', '-P', '-MD', '-MP', '-MF', '$(Depfile)', '$(Input[0])', '-o', '$(Output)']");
    EXPECT_EQ(build().counts(), "1 built");
    EXPECT_EQ(build().counts(), "1 fresh");
    write(header, "two\n");
    EXPECT_EQ(build().counts(), "1 built");
    EXPECT_EQ(read("game/pc/props/a.txt"), "two\n");

    const Project other;
    for (const std::string& file : Words{"smelt.toml", "content/props/a.txt", header}) other.write(file, read(file));
    const Launch shared{.environment = {{"SMELT_CACHE_DIR", *this / ".smelt/cache"}}};
    EXPECT_EQ(other.build({}, shared).counts(), "1 cached");
}

TEST_F(Command, AbsoluteDepfileEntriesFollowTheCheckout) {
    write("part", "one");
    tool(R"(cp part "$2"; echo "$2: $PWD/content/../part $2" > "$2.d")");
    rule(run_tool + "depfile = '$(Output).d'");
    EXPECT_EQ(build().counts(), "1 built");

    const Project other;
    fs::copy(path(), other.path(), fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    other.write("part", "two");
    EXPECT_EQ(other.build().counts(), "1 built");
    EXPECT_EQ(other.read("game/pc/props/a.txt"), "two");
}

TEST_F(Command, AnInputThatChangesUnderTheToolFailsItAndIsNotCached) {
    tool(R"(test -e done || echo edited > "$1"; touch done; cp "$1" "$2")");
    rule(run_tool);
    EXPECT_THAT(failure(), HasSubstr("'content/props/a.txt' changed while the tool ran"));
    write("content/props/a.txt", "alpha\n");
    EXPECT_EQ(build().counts(), "1 built");
    EXPECT_EQ(read("game/pc/props/a.txt"), "alpha\n");
}

TEST_F(Command, AListedFileThatChangesUnderTheToolRunsItAgain) {
    write("part", "old");
    tool(R"(cp part "$1"; echo 'x: part' > "$2"; test -e done || printf new > part; touch done)");
    rule("run = ['./tool', '$(Output)', '$(Depfile)']");
    EXPECT_EQ(build().counts(), "1 built");
    EXPECT_EQ(read("game/pc/props/a.txt"), "new");
}

TEST_F(Command, AScriptThatIsSavedWhileItRunsIsRunAgain) {
    write("next.sh", "echo new");
    write("script.sh", "echo old; mv next.sh script.sh");
    rule("run = ['sh', 'script.sh']\nstdout = true");
    EXPECT_EQ(build().counts(), "1 built");
    EXPECT_EQ(read("game/pc/props/a.txt"), "new\n");
}

TEST_F(Command, AToolsMessagesAreShownAsIndentedLines) {
    tool(R"(printf 'one\r\n\ttwo\033\377\n' >&2; exit 4)");
    rule(run_tool);
    EXPECT_THAT(build().err,
                HasSubstr("a.txt: error: './tool' exited with status 4\n    one\n        two\\x1b\\xff\n"));
}

TEST_F(Command, MistakesInTheRuleAreExplained) {
    rule("");
    EXPECT_THAT(build().err, HasSubstr("smelt.toml:1: error: a command needs `run`"));
    rule("run = 'cp $(Input) $(Output)'");
    EXPECT_THAT(build().err, HasSubstr("smelt.toml:1: error: `run` is a list"));
    rule("run = ['true']\ninputs = ['absent']");
    EXPECT_THAT(failure(), HasSubstr("can't find the input 'absent'"));
    rule("run = ['touch', '$(Output)']\ndepfile = 'x.d'");
    EXPECT_THAT(failure(), HasSubstr("didn't write its depfile"));
}

/// A tool that never ends, with a grandchild that has left its session and lost its parent.
struct StuckCommand : Command {
    StuckCommand() {
        tool("(setsid sleep 600 & echo $! > new); echo $TMPDIR >> new; mv new started; exec sleep 600");
        rule(run_tool);
    }

    void wait_for_start() const {
        while (!has("started")) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }

    void expect_nothing_left() const {
        const std::string said = read("started");
        EXPECT_NE(kill(std::stoi(said), 0), 0);
        EXPECT_FALSE(fs::exists(fs::path(said.substr(said.find('/'))).parent_path()));
    }
};

TEST_F(StuckCommand, LeavesNothingAtItsTimeLimit) {
    rule(run_tool + "time_limit = 1");
    EXPECT_EQ(failure(), "'./tool' ran past its time limit of 1 s");
    expect_nothing_left();
}

TEST_F(StuckCommand, LeavesNothingWhenSmeltIsInterruptedOrKilled) {
    for (const int signal : {SIGINT, SIGKILL}) {
        SmeltProcess process(path(), {"build"});
        wait_for_start();
        process.send(signal);
        EXPECT_EQ(process.finish().status, signal == SIGINT ? 128 + SIGINT : -SIGKILL);
        expect_nothing_left();
        remove("started");
    }
}

} // namespace
} // namespace smelt::test
