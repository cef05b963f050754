// What a person sees of a build, on a terminal and in a log.

#include "base/text.hpp"
#include "cli/harness/scenario.hpp"

#include <csignal>

namespace smelt::test {
namespace {

using testing::MatchesRegex;

constexpr const char* erase_line = "\r\x1b[K";
constexpr const char* green = "\x1b[32m";
constexpr const char* end_of_color = "\x1b[0m";

struct Output : TwoImages {
    /// Holds one of the two images back until the bar has shown a time estimate.
    std::string watch_build(Launch launch) {
        launch.hold_worker = true;
        SmeltProcess running(path(), {"build", "-j2"}, launch);
        running.wait_for("1/2, about ");
        kill(running.wait_for_held_worker(), SIGCONT);
        return running.finish().err;
    }
};

TEST_F(Output, ATerminalGetsABarWithAnEstimateAndColour) {
    const std::string seen = watch_build({.columns = 80});
    EXPECT_THAT(seen, HasSubstr("█"));
    EXPECT_THAT(seen, HasSubstr(green));
    const std::string after_the_bar = seen.substr(seen.rfind(erase_line));
    EXPECT_THAT(after_the_bar, HasSubstr("2 built"));
    EXPECT_THAT(after_the_bar, Not(HasSubstr("█")));
}

TEST_F(Output, NoColorKeepsTheBarWhichFitsANarrowTerminal) {
    const std::string seen = watch_build({.environment = {{"NO_COLOR", "1"}}, .columns = 30});
    EXPECT_THAT(seen, HasSubstr("█"));
    EXPECT_THAT(seen, Not(HasSubstr(end_of_color)));
    for (const std::string_view line : split(seen, '\r')) {
        if (line.find("█") == line.npos) continue;
        const auto bar = line.substr(line.find("█"));
        EXPECT_LT(std::ranges::count_if(bar, [](char c) { return (c & 0xc0) != 0x80; }), 30) << bar;
    }
}

TEST_F(Output, APipeGetsPlainLinesOnStandardError) {
    const Result result = smelt({"build", "a.png"});
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, MatchesRegex("\\[1/1\\] built a.png \\(new asset\\)\n"
                                         "1 built, 0 cached, 0 fresh, 0 failed, 0 removed in [0-9a-z. ]+\n"));
}

TEST_F(Output, ADumbTerminalGetsNoEscapes) {
    const Result result = smelt({"build"}, {.environment = {{"TERM", "dumb"}}, .columns = 80});
    EXPECT_THAT(result.err, HasSubstr("2 built"));
    EXPECT_THAT(result.err, Not(HasSubstr("\x1b")));
}

TEST_F(Output, QuietLeavesOnlyDiagnostics) {
    EXPECT_EQ(smelt({"--quiet", "build"}, {.columns = 80}).err, "");
    write("content/a.png", "text");
    EXPECT_THAT(smelt({"build", "--quiet"}).err, MatchesRegex("content/a.png: error: [^\n]*\n"));
}

TEST_F(Output, VerboseNamesProductsMadeAndRemoved) {
    EXPECT_THAT(smelt({"build", "--verbose"}).err, HasSubstr("gives props/b.dds"));
    remove("content/a.png");
    EXPECT_THAT(smelt({"build", "--verbose"}).err, HasSubstr("removed pc/a.dds\n"));
}

TEST_F(Output, ControlCharactersInANameAreSpelledOut) {
    rename("content/a.png", "content/a\x1b\n.png");
    const Result result = build();
    EXPECT_THAT(result.err, HasSubstr("built a\\x1b\\x0a.png"));
    EXPECT_EQ(result.at("/assets/0/name"), "a\x1b\n.png");
}

} // namespace
} // namespace smelt::test
