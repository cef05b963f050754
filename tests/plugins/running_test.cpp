// What a plugin's compilers and importers can do, and what becomes of their mistakes.

#include "plugins/fixture.hpp"

namespace smelt::test {
namespace {

struct Probe : PluginProject {
    Probe() { use("probe"); }

    std::string output_of(const std::string& script, const Words& words = {}, const Launch& launch = {}) const {
        write("content/a.probe", script);
        const Result result = build(words, launch);
        EXPECT_EQ(result.status, 0) << result.err;
        return read("game/pc/a.out");
    }

    /// The next asset in the same worker must be none the worse.
    void expect_lone_failure(const std::string& name, const std::string& script, const std::string& message) const {
        write("content/" + name, script);
        write("content/z.probe", "name");
        const Result result = build({"-j1", "--force"});
        EXPECT_EQ(result.counts(), "1 built, 1 failed") << script;
        EXPECT_THAT(result.err, HasSubstr(message));
        EXPECT_THAT(products(), ElementsAre("z.out"));
    }
};

TEST_F(Probe, EveryTypeOfSettingArrivesWithItsDefaultOrItsValue) {
    const std::string script = "setting loud\nsetting count\nsetting gain\nsetting label\nsetting codec\n"
                               "setting weights\nsetting tags";
    EXPECT_EQ(output_of(script), "1 0 0 '';0 2 0 '';0 0 0.5 '';0 0 0 '';0 0 0 'lz4';0 0 0 '' 1 2.5;0 0 0 '' a b;");
    write("content/a.probe.asset", "loud = false\ncount = 'Auto'\ngain = 300\nlabel = 'é'\ncodec = 'raw|zstd'\n"
                                   "weights = [-4]\ntags = []");
    EXPECT_EQ(output_of(script), "0 0 0 '';0 0 0 'auto';0 0 300 '';0 0 0 'é';0 0 0 'raw|zstd';0 0 0 '' -4;0 0 0 '';");
}

TEST_F(Probe, SettingsAreCheckedAgainstThePluginsTable) {
    write("content/a.probe", "");
    for (const auto& [line, message] : std::map<std::string, std::string>{{"count = 9", "from 1 to 8"},
                                                                          {"gain = -1", "a number from 0"},
                                                                          {"codec = 'zstf'", "did you mean 'zstd'"},
                                                                          {"louud = true", "did you mean 'loud'"}}) {
        write("content/a.probe.asset", line);
        const Result result = build();
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.at("/error/message"), HasSubstr(message));
    }
}

TEST_F(Probe, ItsOptionsAreListed) {
    EXPECT_THAT(smelt({"options", "probe"}).out, HasSubstr("Whether to shout"));
}

TEST_F(Probe, FilesThatItReadOrLookedForRebuildTheAsset) {
    const std::string script = "read side.txt\nread //top.txt";
    write("content/side.txt", "1");
    EXPECT_EQ(output_of(script), "1;absent;");
    write("top.txt", "2");
    EXPECT_EQ(output_of(script), "1;2;");
    write("content/side.txt", "");
    EXPECT_EQ(output_of(script), ";2;");
}

TEST_F(Probe, AVariableThatItReadRebuildsTheAsset) {
    EXPECT_EQ(output_of("variable PROBE_WORD"), ";");
    EXPECT_EQ(output_of("variable PROBE_WORD", {}, {.environment = {{"PROBE_WORD", "set"}}}), "set;");
}

TEST_F(Probe, ANameThatItAskedForIsNotTakenFromTheCache) {
    EXPECT_EQ(output_of("name"), "a.probe;");
    rename("content/a.probe", "content/b.probe");
    build();
    EXPECT_EQ(read("game/pc/b.out"), "b.probe;");
}

TEST_F(Probe, ProductsAreNamedFromEachBase) {
    write("content/ui/a.probe", "emit 0.stem\nemit 1.name\nemit 2folder\nemit 3top");
    build();
    EXPECT_THAT(products(), ElementsAre("top", "ui/a.out", "ui/a.probe.name", "ui/a.stem", "ui/folder"));
}

TEST_F(Probe, WhatItRequiresIsBuiltWithIt) {
    write("content/b.probe", "");
    write("content/c.probe", "");
    output_of("require b.probe", {"a.probe"});
    EXPECT_THAT(products(), ElementsAre("a.out", "b.out"));
}

TEST_F(Probe, AnEmbedThatMustWaitStopsTheRunWithoutUnwindingThePlugin) {
    write("content/b.probe", "name");
    const Launch logging{.environment = {{"PROBE_LOG", *this / "log"}}};
    EXPECT_EQ(output_of("embed ./b.probe\nname", {"a.probe", "-j1"}, logging), "b.probe;;a.probe;");
    EXPECT_THAT(read("log"), testing::EndsWith("loaded by --worker\nstopped at embed\nstopped at name\n"));
    write("content/b.probe", "");
    EXPECT_EQ(output_of("embed ./b.probe\nname"), ";a.probe;");
}

TEST_F(Probe, WarningsAndFailuresHaveAFileAndALine) {
    write("content/ui/a.probe", "warn\nwarn side.txt");
    write("content/ui/b.probe", "fail side.txt\nfail other.txt\nthrow");
    write("content/ui/c.probe", "fail");
    const Result result = build();
    EXPECT_EQ(result.counts(), "1 built, 2 failed");
    for (const char* line : {"content/ui/a.probe:7: warning: 50% odd", "content/ui/side.txt:7: warning: 50% odd",
                             "content/ui/side.txt:9: error: wrong", "content/ui/c.probe:9: error: wrong"}) {
        EXPECT_THAT(result.err, HasSubstr(line));
    }
}

TEST_F(Probe, WhatItPrintsIsShownAndKeptOutOfTheJson) {
    write("content/a.probe", "print tracing");
    const Result result = build();
    EXPECT_EQ(result.counts(), "1 built");
    EXPECT_THAT(result.err, HasSubstr("tracing"));
}

TEST_F(Probe, ItCannotChangeTheArithmeticOfLaterRuns) {
    write("content/b.probe", "round\n");
    EXPECT_EQ(output_of("round", {"-j1"}), "1;");
    EXPECT_EQ(read("game/pc/b.out"), "1;");
}

TEST_F(Probe, EachMistakeOfACompilerFailsOneAsset) {
    for (const auto& [script, message] : std::map<std::string, std::string>{
             {"crash", "content/a.probe: error: the probe compiler's worker crashed"},
             {"exit", "worker exited with status 0"},
             {"throw", "the plugin threw an exception: thrown"},
             {"throw_int", "the plugin threw an exception"},
             {"give_up", "failed without saying why"},
             {"need side.txt", "there is no file 'side.txt'"},
             {"null", "null pointer"},
             {"setting colour", "has no option 'colour'"},
             {"embed nothing.png", "nothing.png"},
             {"emit 3../outside", "inside the output folder"},
             {"emit 0caf\xe9", "isn't UTF-8"},
             {"hand_over", "can't call hand_over"},
         }) {
        expect_lone_failure("a.probe", script, message);
    }
}

TEST_F(Probe, AHangFailsAtTheTimeLimit) {
    use("probe", "[limits]\nseconds = 1");
    write("content/a.probe", "hang");
    const Result result = build();
    EXPECT_EQ(result.counts(), "1 failed");
    EXPECT_THAT(result.err, HasSubstr("the probe compiler ran past its time limit"));
}

using Importer = Probe;

TEST_F(Importer, ItsAssetsTakeItsOwnSettingsAndThoseOfItsType) {
    use("probe", "[[rule]]\nmatch = '*.ref'\nfolder = '//art/'\npreset = 'ui'\nmax_size = 8\n"
                 "[[rule]]\nmatch = '*.png'\npreset = 'ui'\nmax_size = 8");
    write("content/imported.ref", "side.png");
    for (const int seed : {1, 2}) {
        write("art/side.png", noise_png(seed));
        write("content/direct.png", noise_png(seed));
        const Result result = build();
        ASSERT_EQ(result.status, 0) << result.err;
        EXPECT_EQ(read("game/pc/imported.dds"), read("game/pc/direct.dds"));
    }
}

TEST_F(Importer, EachMistakeFailsOneAsset) {
    for (const auto& [script, message] : std::map<std::string, std::string>{
             {"name", "returned without calling hand_over"},
             {"hand_over\nhand_over", "called hand_over twice"},
             {"emit 0.x", "can't call emit"},
             {"hand_over", "the file is empty"},
         }) {
        expect_lone_failure("a.careless", script, message);
    }
}

} // namespace
} // namespace smelt::test
