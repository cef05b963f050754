// Where and when plugins are loaded, and what is said of those that can't be.

#include "plugins/fixture.hpp"

#include <csignal>

namespace smelt::test {
namespace {

struct Loading : PluginProject {
    /// What the probe logged during a command.
    std::string loads_of(const Words& words) const {
        write("log", "");
        EXPECT_EQ(smelt(words, {.environment = {{"PROBE_LOG", *this / "log"}}}).status, 0);
        return read("log");
    }

    void expect_refusal(const std::string& file, const std::string& cause, const std::string& fault = {}) const {
        // One library plays every fault, so its description mustn't be kept.
        if (has(".smelt")) remove(".smelt");
        const Result result = build({}, {.environment = {{"FAULT", fault}}});
        ASSERT_EQ(result.status, 2) << fault;
        EXPECT_THAT(result.at("/error/message"), testing::AllOf(HasSubstr(file), HasSubstr(cause))) << fault;
    }
};

TEST_F(Loading, OnlyHelperProcessesLoadAPluginAndAnUnchangedBuildStartsNone) {
    use("probe");
    write("content/a.probe", "");
    write("content/b.probe", "name");
    EXPECT_EQ(loads_of({"build", "-j1"}), "loaded by --describe-plugin\nloaded by --worker\n");
    EXPECT_EQ(loads_of({"build"}), "");
    write("content/a.probe", "name");
    EXPECT_EQ(loads_of({"build"}), "loaded by --worker\n");
}

TEST_F(Loading, ADamagedDescriptionIsOnlyAMiss) {
    use("probe");
    write("content/a.probe", "");
    build();
    int descriptions = 0;
    for (const std::string& name : list(".smelt")) {
        const std::string whole = read(".smelt/" + name);
        const std::size_t summary = whole.find("Does as it is told");
        if (summary == std::string::npos) continue;
        ++descriptions;
        for (const std::string& damaged :
             {std::string(), whole.substr(0, summary), std::string(whole).replace(summary, 1, "G")}) {
            write(".smelt/" + name, damaged);
            EXPECT_EQ(loads_of({"build"}), "loaded by --describe-plugin\n");
            EXPECT_EQ(read(".smelt/" + name), whole);
        }
    }
    EXPECT_EQ(descriptions, 1);
}

TEST_F(Loading, ADryRunWritesNothing) {
    use("probe");
    write("content/a.probe", "");
    EXPECT_EQ(build({"--dry-run"}).counts(), "1 built");
    EXPECT_FALSE(has(".smelt"));
}

TEST_F(Loading, RebuildingAPluginRebuildsWhatUsedItAndNothingElse) {
    use("probe");
    write("content/a.probe", "");
    write("content/b.png", noise_png(1));
    build();
    rebuild("probe");
    const Result result = build();
    EXPECT_EQ(result.counts(), "1 built, 1 fresh");
    EXPECT_EQ(result.at("/assets/0/reason"), "probe compiler changed");
    copy_sample("probe");
    EXPECT_EQ(build().counts(), "1 cached, 1 fresh");
}

TEST_F(Loading, AMovedPluginRebuildsNothing) {
    use("probe");
    write("content/a.probe", "");
    build();
    rename("lib/probe.so", "a é.so");
    configure("plugins = ['a é.so']");
    write("content/b.probe", "name");
    EXPECT_EQ(build().counts(), "1 built, 1 fresh");
}

TEST_F(Loading, AWorkerRefusesALibraryThatChangedSinceItWasDescribed) {
    use("probe");
    write("content/a.probe", "");
    SmeltProcess running(path(), {"build", "--json"},
                         {.environment = {{"PROBE_LOG", *this / "log"}}, .hold_worker = true});
    const int worker = running.wait_for_held_worker();
    rebuild("probe");
    kill(worker, SIGCONT);
    EXPECT_THAT(running.finish().err, HasSubstr("lib/probe.so' changed during the build"));
    EXPECT_EQ(read("log"), "loaded by --describe-plugin\n");
    EXPECT_EQ(build().counts(), "1 built");
}

TEST_F(Loading, NothingIsKeptOfARunWhoseLibraryChangedUnderIt) {
    use("probe");
    write("content/a.probe", "grow " + *this / "lib/probe.so");
    EXPECT_THAT(build().err, HasSubstr("changed during the build"));
    EXPECT_THAT(products(), IsEmpty());
}

TEST_F(Loading, TablesAreReadWithTheSizesThatThePluginGives) {
    use("faulty");
    write("content/a.two", "");
    EXPECT_EQ(build().counts(), "1 built");
    EXPECT_EQ(read("game/pc/a.out"), "3");
}

TEST_F(Loading, APluginFindsALibraryBesideItOrSaysThatItIsMissing) {
    use("dependent");
    write("content/a.in", "");
    expect_refusal("lib/dependent.so", "helper.so: cannot open");
    copy_sample("helper");
    EXPECT_EQ(build().counts(), "1 built");
    EXPECT_EQ(read("game/pc/a.out"), "helped");

    remove("lib/helper.so");
    write("content/a.in", "edited");
    const Result result = build();
    EXPECT_EQ(result.counts(), "1 failed");
    EXPECT_THAT(result.err, HasSubstr("lib/dependent.so': helper.so: cannot open"));
}

TEST_F(Loading, AFileThatIsNoPluginIsNamedWithTheCause) {
    use("helper");
    expect_refusal("lib/helper.so", "doesn't export smelt_plugin");
    write("lib/helper.so", std::string(100, 'x'));
    expect_refusal("lib/helper.so", "invalid ELF header");
    remove("lib/helper.so");
    expect_refusal("lib/helper.so", "no such file");
}

TEST_F(Loading, AHangWhileLoadingIsCutShort) {
    use("faulty");
    expect_refusal("lib/faulty.so", "still loading after 10 s", "hang");
}

TEST_F(Loading, EachFaultOfAPluginIsNamed) {
    use("faulty");
    for (const auto& [fault, cause] : std::map<std::string, std::string>{
             {"crash in an initialiser", "crashed (segmentation fault, signal 11) while loading"},
             {"abort", "crashed (aborted"},
             {"exit", "exited with status 0 while loading"},
             {"null table", "returned null"},
             {"too new", "needs version 2 of the plugin interface, and this Smelt has 1"},
             {"short structs", "SMELT_ABI"},
             {"no parts", "has no parts"},
             {"null name", "parts[1]: it has no name"},
             {"wild name", "crashed"},
             {"odd name", "part 'My Type': a name must be lower-case"},
             {"repeated name", "part 'first': its name is used twice"},
             {"latin-1", "isn't UTF-8"},
             {"no run", "part 'second': it has no run function"},
             {"odd extension", "'*.two' isn't an extension"},
             {"repeated extension", "claims '.one' twice"},
             {"null options", "option_count is 2, but options is null"},
             {"uncounted options", "option_count is 0"},
             {"huge count", "the limit is 1000"},
             {"importer without kinds", "asset_kinds"},
             {"importer without extensions", "an importer needs extensions"},
             {"null option name", "part 'second': options[1]: it has no name"},
             {"repeated option", "option 'mode': its name is used twice"},
             {"reserved option", "option 'match', which is one of the project file's own"},
             {"no type", "isn't a SmeltType"},
             {"default out of range", "option 'level': its default is wrong: level can't be 10"},
             {"no default", "level can't be 0"},
             {"default is no choice", "mode can't be \"c\""},
             {"default is a word", "only a text's default"},
             {"empty range", "is empty"},
             {"list with choices", "a list can't have choices"},
             {"choices with bars", "only spaces"},
             {"alternatives alone", "no choices"},
         }) {
        expect_refusal("lib/faulty.so", cause, fault);
    }
}

} // namespace
} // namespace smelt::test
