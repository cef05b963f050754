// Every command but `build`.

#include "cli/harness/locations.hpp"
#include "cli/harness/scenario.hpp"

namespace smelt::test {
namespace {

using testing::ContainsRegex;

using Usage = Scenario;

TEST_F(Usage, EveryCommandHasHelpThatListsTheCommonFlags) {
    const std::string overview = smelt({"--help"}).out;
    for (const char* command : {"init", "build", "convert", "clean", "status", "explain", "deps", "dump", "options"}) {
        EXPECT_THAT(overview, HasSubstr(std::string("\n  ") + command));
        const Result help = smelt({command, "--help"});
        EXPECT_EQ(help.status, 0);
        for (const char* flag : {"-C DIR", "--quiet", "--verbose", "--json"}) EXPECT_THAT(help.out, HasSubstr(flag));
    }
    EXPECT_THAT(smelt({"--version"}).out, ContainsRegex("^smelt [0-9]+\\.[0-9]+\\.[0-9]+\n$"));
}

TEST_F(Usage, AMistakeIsStatusTwoWithAHint) {
    const std::vector<std::pair<Words, std::string>> cases{
        {{}, "no command given"},
        {{"biuld"}, "did you mean 'build'?"},
        {{"build", "--dryrun"}, "did you mean '--dry-run'?"},
        {{"build", "-j0"}, "see `smelt build --help`"},
        {{"build", "--platform", "px"}, "did you mean 'pc'?"},
        {{"build", "--set", "quality"}, "KEY=VALUE"},
        {{"build", "--set", "qualty=fast"}, "did you mean 'quality'?"},
        {{"build", "--set", "quality=fsat"}, "did you mean 'fast'?"},
        {{"build", "--set", "hqMip=1"}, "unknown key"},
        {{"build", "-C", "nowhere"}, "'nowhere'"},
        {{"status", "--unmatched", "nowhere"}, "'nowhere'"},
        {{"explain"}, "ASSET"},
        {{"deps", "nothing.png"}, "there is no asset"},
        {{"dump", "nothing.dds"}, "no such file"},
        {{"options", "textrue"}, "did you mean 'texture'?"},
        {{"convert", "nothing.png", "-o", "a.dds"}, "no such file"},
        {{"convert", "a.png", "-o", "a.gif"}, "dds"},
        {{"convert", "a.png", "-o", "a"}, "needs an extension"},
        {{"convert", "a.png", "-o", "a.dds", "--preset", "colour"}, "did you mean 'color'?"}};
    for (auto [words, hint] : cases) {
        words.emplace_back("--json");
        const Result result = smelt(words);
        EXPECT_EQ(result.status, 2) << hint;
        EXPECT_THAT(result.at("/error/message"), HasSubstr(hint));
        EXPECT_THAT(result.err, StartsWith("smelt: error: "));
    }
}

TEST_F(Usage, OutsideAProjectItPointsToInit) {
    remove("smelt.toml");
    const Result result = smelt({"build"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("smelt init"));
    EXPECT_THAT(list("."), IsEmpty());
}

TEST_F(Usage, OutputThatCannotBeWrittenIsAFailure) {
    // One fails in the middle of printing, the other only when the buffer is flushed.
    for (const char* type : {"texture", "copy"}) {
        const Result result = smelt({"options", type, "--json"}, {.full_output = true});
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.err, HasSubstr("can't write to standard output"));
    }
}

using Init = Scenario;

TEST_F(Init, StartsAProjectThatBuilds) {
    remove("smelt.toml");
    EXPECT_EQ(smelt({"init", "--json"}).at("/written"), R"(["smelt.toml","content/",".gitignore"])");
    EXPECT_EQ(read(".gitignore"), "/.smelt/\n/game/\n/packs/\n");
    write("content/a.png", noise_png(1));
    EXPECT_EQ(build().counts(), "1 built");
}

TEST_F(Init, AddsOnlyWhatIsMissing) {
    configure("output = 'out'");
    write(".gitignore", ".smelt/\r\n*.o");
    smelt({"init"});
    EXPECT_EQ(read("smelt.toml"), "output = 'out'");
    EXPECT_EQ(read(".gitignore"), ".smelt/\r\n*.o\r\n/out/\r\n/packs/\r\n");
    EXPECT_EQ(smelt({"init", "--json"}).at("/written"), "[]");
}

using Convert = TwoImages;

TEST_F(Convert, GivesABuildsBytesWithNoProjectOrCache) {
    remove("smelt.toml");
    const Result result = smelt({"convert", "content/a.png", "-o", "out/a.DDS", "-j1", "--platform", "PC", "--json"});
    EXPECT_EQ(result.counts(), "1 built");
    EXPECT_EQ(result.at("/assets/0/platform"), "pc");
    EXPECT_THAT(list("."), ElementsAre("content/a.png", "content/props/b.png", "out/a.DDS"));
    configure("");
    build();
    EXPECT_EQ(read("out/a.DDS"), read("game/pc/a.dds"));
}

TEST_F(Convert, TakesItsSettingsFromTheNameThenThePresetThenSet) {
    rename("content/a.png", "a_n.png");
    const auto format_with = [&](Words words) {
        words.insert(words.begin(), {"convert", "a_n.png", "-o", "a.dds"});
        smelt(words);
        return smelt({"dump", "--json", "a.dds"}).at("/format");
    };
    EXPECT_EQ(format_with({}), "bc5");
    EXPECT_EQ(format_with({"--preset", "color"}), "bc7");
    EXPECT_EQ(format_with({"--preset", "color", "--set", "format=bc1"}), "bc1");
}

TEST_F(Convert, ABadImageIsStatusOneAndLeavesTheOutputAlone) {
    write("bad.png", "text");
    write("bad.dds", "old");
    const Result result = smelt({"convert", "bad.png", "-o", "bad.dds"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, StartsWith("bad.png: error: "));
    EXPECT_EQ(smelt({"convert", "bad.dds", "-o", "./bad.dds"}).status, 2);
    EXPECT_EQ(read("bad.dds"), "old");
}

using Status = TwoBuiltImages;

TEST_F(Status, GivesEachAssetsStateAndChangesNothing) {
    write("content/c.png", "text");
    build();
    write("content/a.png", noise_png(3));
    const auto before = snapshot(".");
    const Result result = smelt({"status", "--json"});
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.at(""), compact(R"({"assets": [
        {"name": "a.png", "type": "texture", "platform": "pc", "state": "stale"},
        {"name": "c.png", "type": "texture", "platform": "pc", "state": "failed"},
        {"name": "props/b.png", "type": "texture", "platform": "pc", "state": "fresh"}]})"));
    EXPECT_EQ(smelt({"status", "a.png"}).out, "stale  pc  texture  a.png (source changed)\n");
    EXPECT_THAT(smelt({"status", "--json", "props", "--set", "mips=false"}).each("state"), ElementsAre("stale"));
    EXPECT_EQ(snapshot("."), before);
}

TEST_F(Status, ListsTheUnmatchedFilesThatABuildCounts) {
    for (const std::string name : {"x.txt", "props/y.TXT", "z.kra", ".hidden"}) write("content/" + name, "");
    EXPECT_THAT(build().err, HasSubstr("No asset is made from 3 files: 2 .txt, 1 .kra."));
    EXPECT_EQ(smelt({"status", "--unmatched"}).out, "props/y.TXT\nx.txt\nz.kra\n");
    EXPECT_EQ(smelt({"status", "--unmatched", "--json", "content/props"}).at("/unmatched"), R"(["props/y.TXT"])");
}

using Explain = TwoBuiltImages;

TEST_F(Explain, SaysWhyAnAssetWillBeAndWasBuilt) {
    write("content/a.png", noise_png(3));
    EXPECT_THAT(smelt({"explain", "a.png"}).out, HasSubstr("stale; will be built (source changed)"));
    build();
    EXPECT_THAT(smelt({"explain", "a.png"}).out, ContainsRegex("fresh; was built in .* \\(source changed\\)"));
    EXPECT_EQ(smelt({"explain", "a.png", "--json"}).at("/assets/0/products"), R"(["a.dds"])");
}

TEST_F(Explain, SaysWhereEachSettingCameFrom) {
    configure("preset.color.format = 'bc1'\n[[rule]]\nmatch = '*'\nquality = 'fast'");
    write("content/a.png.asset", "mips = false");
    const Result result = smelt({"explain", "content/a.png.asset", "--json", "--set", "max_size=4"});
    EXPECT_EQ(result.at("/assets/0/settings/format/value"), "bc1");
    EXPECT_EQ(result.at("/assets/0/settings/format/from"), "preset 'color', smelt.toml:1");
    EXPECT_EQ(result.at("/assets/0/settings/quality/from"), "rule, smelt.toml:4");
    EXPECT_EQ(result.at("/assets/0/settings/mips/from"), "asset file, content/a.png.asset:1");
    EXPECT_EQ(result.at("/assets/0/settings/max_size/from"), "--set");
    EXPECT_EQ(result.at("/assets/0/settings/colorspace/from"), "default");
}

TEST_F(Explain, RepeatsTheLastFailure) {
    write("content/a.png", "text");
    build();
    EXPECT_THAT(smelt({"explain", "a.png"}).out, ContainsRegex("error +.*isn't an image"));
}

TEST_F(Explain, AndDepsSayThatAnAssetIsGone) {
    remove("content/a.png");
    for (const char* command : {"explain", "deps"}) {
        const Result result = smelt({command, "a.png"});
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.err, HasSubstr("that asset is gone"));
    }
}

using Deps = TwoBuiltImages;

TEST_F(Deps, ListsWhatAnAssetUsesAndWhatUsesIt) {
    write("content/icon.asset", "source = 'a.png'\nmax_size = 4");
    EXPECT_EQ(smelt({"deps", "a.png", "--json"}).at(""), compact(R"({"assets": [{"name": "a.png",
        "uses": [{"name": "content/a.png", "how": "source"}], "used_by": [{"name": "icon", "how": "source"}]}]})"));
    EXPECT_EQ(smelt({"deps", "props"}).out,
              "props/b.png\n  uses     content/props/b.png (source)\n  used by  nothing\n");
}

using Dump = TwoBuiltImages;

TEST_F(Dump, DescribesSourcesProductsAndSettings) {
    EXPECT_EQ(smelt({"dump", "--json", "content/a.png"}).at("/container"), "png");
    EXPECT_EQ(smelt({"dump", "--json", "game/pc/a.dds"}).at("/mips"), "5");
    EXPECT_THAT(smelt({"dump", "game/pc/a.dds"}).out, ContainsRegex("\nformat +bc7\n"));
    configure("[[rule]]\nmatch = '*'");
    EXPECT_EQ(smelt({"dump", "--json", "smelt.toml"}).at("/keys/rule/0/match"), "*");
}

TEST_F(Dump, ABrokenOrUnknownFileIsStatusOne) {
    write("cut.dds", read("game/pc/a.dds").substr(0, 200));
    write("notes.txt", "text");
    for (const std::string file : {"cut.dds", "notes.txt"}) {
        const Result result = smelt({"dump", file});
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.err, StartsWith(file + ": error: "));
    }
}

using Options = Scenario;

TEST_F(Options, ListsEveryTypeOrOne) {
    EXPECT_THAT(smelt({"options"}).out, testing::AllOf(HasSubstr("\"copy\""), HasSubstr("max_size = 16384")));
    EXPECT_THAT(smelt({"options", "copy"}).out, Not(HasSubstr("max_size")));
    const Result json = smelt({"options", "texture", "--json"});
    EXPECT_EQ(json.at("/types/0/options/0/name"), "format");
    EXPECT_EQ(json.at("/types/0/options/0/default"), "bc7");
}

TEST_F(Options, TheReferencePageIsUpToDate) {
    EXPECT_EQ(smelt({"options", "--markdown"}).out, as_text(load(std::string(source_path) + "/docs/settings.md")))
        << "run: smelt options --markdown > docs/settings.md";
}

using Clean = TwoBuiltImages;

TEST_F(Clean, RemovesOnlyOurProductsAndKeepsTheCache) {
    write("game/pc/mine.txt", "mine");
    EXPECT_EQ(smelt({"clean", "--json", "props"}).at(""), R"({"removed":1})");
    EXPECT_THAT(smelt({"clean", "--verbose"}).err, HasSubstr("removed pc/a.dds\n"));
    EXPECT_THAT(products(), ElementsAre("mine.txt"));
    EXPECT_EQ(build().counts(), "2 cached");
}

TEST_F(Clean, CoversEveryPlatformEverBuiltUnlessOneIsNamed) {
    configure("platform.deck.like = 'pc'");
    build({"--platform", "deck"});
    smelt({"clean", "--platform", "pc"});
    EXPECT_THAT(products(), IsEmpty());
    EXPECT_EQ(list("game/deck").size(), 2);

    configure("");
    remove(".smelt");
    EXPECT_EQ(smelt({"clean", "--json"}).at("/removed"), "2");
    EXPECT_THAT(list("game/deck"), IsEmpty());
}

} // namespace
} // namespace smelt::test
