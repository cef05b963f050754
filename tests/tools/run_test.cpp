// run_tool as a script's stage calls it, with no engine behind the context.

#include "engine/questions.hpp"
#include "script/tool.hpp"

#include <gmock/gmock.h>

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

namespace smelt::script {
namespace {

using namespace testing;

struct Ran {
    std::vector<std::string> outputs;
    engine::Result result;
};

Ran run(ToolRun tool, engine::Conditions conditions = {}) {
    if (tool.program.empty()) tool.program = "sh";
    tool.name = "props/rock.shader";
    tool.products = {tool.name, "other/rock.pdb"};
    const auto supply = [](const engine::Request& request) -> std::optional<Bytes> {
        if (request.kind != engine::Request::Kind::Question) return Bytes();
        return engine::write_answer([&] { return request.name.ends_with(":SDK") ? "/bin" : ""; });
    };
    Ran ran;
    const auto compile = [&](engine::Context& context) {
        for (const Bytes& bytes : run_tool(context, tool)) ran.outputs.emplace_back(as_text(bytes));
    };
    ran.result = engine::Context::run(compile, {}, {}, supply, conditions).result;
    return ran;
}

std::string printed_by(const std::string& script) {
    return run({.arguments = {"-c", script}, .capture_output = true}).outputs.at(0);
}

std::string failure_of(const ToolRun& tool, engine::Conditions conditions = {}) {
    try {
        run(tool, conditions);
    } catch (const Error& error) {
        return error.what();
    }
    return "no failure";
}

TEST(RunTool, BytesInMemoryReachTheToolAsAFile) {
    const Ran ran = run({.program = "%SDK%/cp",
                         .arguments = {"$(Input[1])", "$(TempName).$1"},
                         .outputs = {"props/rock.shader.fxo"},
                         .captures = {"all", "fxo"},
                         .inputs = {{as_bytes("first")}, {as_bytes("second")}}});
    EXPECT_THAT(ran.outputs, ElementsAre("second"));
    EXPECT_THAT(ran.result.notes,
                ElementsAre("ran %SDK%/cp <scratch>/input1/rock.shader <scratch>/temp/props/rock.shader.fxo"));
}

TEST(RunTool, StandardOutputComesAfterTheFiles) {
    const Ran ran = run({.arguments = {"-c", "echo a > $(Output); echo b > $(Output[1]); echo c; exit 3"},
                         .outputs = {"$(Output[1])", "$(Output)"},
                         .check_status = false,
                         .capture_output = true});
    EXPECT_THAT(ran.outputs, ElementsAre("b\n", "a\n", "c\n"));
}

TEST(RunTool, TheTemporaryNameAndTheOutputAreTwoFiles) {
    const Ran ran =
        run({.arguments = {"-c", "echo a > $(TempName); tr a b < $(TempName) > $(Output)"}, .outputs = {"$(Output)"}});
    EXPECT_THAT(ran.outputs, ElementsAre("b\n"));
}

TEST(RunTool, AnOutputOutsideTheScratchFolderIsRefused) {
    for (const char* output : {"../x", "/etc/passwd", "$(TempDir)/../../x", ""}) {
        EXPECT_THAT(failure_of({.program = "true", .outputs = {output}}), Not("no failure")) << output;
    }
    EXPECT_THAT(failure_of({.program = "true", .outputs = {"/etc/passwd"}}), HasSubstr("leads outside"));
}

TEST(RunTool, AProgramThatCantBeFoundOrStartedIsNamed) {
    EXPECT_THAT(failure_of({.program = "%UNSET%/fxc"}), HasSubstr("the environment variable UNSET isn't set"));
    EXPECT_THAT(failure_of({.program = "cp a b"}), HasSubstr("can't find the program 'cp a b'; there is no shell"));
    EXPECT_THAT(failure_of({.program = "/etc/passwd"}), HasSubstr("can't start '/etc/passwd': permission denied"));
}

TEST(RunTool, EachWayToFailShowsTheToolsMessages) {
    const auto failure = [](const std::string& ending) {
        return failure_of({.arguments = {"-c", "echo out; echo err >&2; " + ending}, .outputs = {"x"}});
    };
    EXPECT_EQ(failure("exit 3"), "'sh' exited with status 3\nout\nerr");
    EXPECT_EQ(failure("kill -SEGV $$$$"), "'sh' crashed (segmentation fault, signal 11)\nout\nerr");
    EXPECT_EQ(failure("kill 0"), "'sh' was killed (signal 15)\nout\nerr");
    EXPECT_EQ(failure("true"), "'sh' didn't write its output '<scratch>/temp/x'\nout\nerr");
    EXPECT_THAT(failure("mkfifo $(TempDir)/x"), HasSubstr("not a regular file"));
}

TEST(RunTool, TheNearerTimeLimitEndsEvenAFlood) {
    EXPECT_THAT(failure_of({.program = "yes", .time_limit = 0.1}),
                AllOf(StartsWith("'yes' ran past its time limit of 0.1 s"), SizeIs(Lt(10'000))));
    EXPECT_EQ(failure_of({.program = "sleep", .arguments = {"600"}, .time_limit = 1e300},
                         {.time_limit = std::chrono::milliseconds(50)}),
              "'sleep' ran past its time limit of 0.05 s");
}

TEST(RunTool, EndlessStandardOutputIsRefused) {
    EXPECT_THAT(failure_of({.program = "yes", .capture_output = true}), HasSubstr("printed more than 256.0 MiB"));
}

TEST(RunTool, AChildLeftHoldingThePipeIsEnded) {
    const int child = std::stoi(printed_by("setsid sleep 600 & echo $!"));
    EXPECT_NE(kill(child, 0), 0);
}

TEST(RunTool, TheScratchFolderGoesWithAllThatIsInIt) {
    const std::string folder = printed_by("cd $(TempDir); mkdir a; touch a/b; chmod 0 a; printf %s $TMPDIR");
    EXPECT_THAT(folder, EndsWith("/temp"));
    EXPECT_FALSE(std::filesystem::exists(std::filesystem::path(folder).parent_path()));
}

TEST(RunTool, AToolInheritsNoInputDescriptorsOrSignalSettings) {
    const int leaked = open("/dev/null", O_RDONLY);
    const auto former = std::signal(SIGPIPE, SIG_IGN);
    EXPECT_EQ(printed_by("ls /proc/$$$$/fd; readlink /proc/$$$$/fd/0; true"), "0\n1\n2\n/dev/null\n");
    const Ran status = run({.program = "cat", .arguments = {"/proc/self/status"}, .capture_output = true});
    EXPECT_THAT(status.outputs.at(0), ContainsRegex("SigBlk:\t0+\nSigIgn:\t.*0000000\n"));
    std::ignore = std::signal(SIGPIPE, former);
    close(leaked);
}

TEST(RunTool, StandardErrorOfASuccessIsAWarningThatIsTheSameEachTime) {
    const Ran ran = run({.arguments = {"-c", "echo chatter; echo $(Output): odd >&2"}});
    ASSERT_THAT(ran.result.warnings, SizeIs(1));
    EXPECT_EQ(ran.result.warnings[0].message, "'sh' says: <scratch>/temp/props/rock.shader: odd");
}

} // namespace
} // namespace smelt::script
