// The flags and the report of `smelt build`, and what a later build does again.

#include "cli/harness/scenario.hpp"

#include <filesystem>

namespace smelt::test {
namespace {

namespace fs = std::filesystem;

using Build = TwoImages;

TEST_F(Build, ReportsCountsAndAllButTheFreshAssets) {
    build({"a.png"});
    const Result result = build();
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.at(""), compact(R"({"built": 1, "cached": 0, "fresh": 1, "failed": 0, "removed": 0, "assets": [
        {"name": "props/b.png", "platform": "pc", "result": "built", "reason": "new asset",
         "products": ["props/b.dds"], "diagnostics": []}]})"));
    EXPECT_THAT(products(), ElementsAre("a.dds", "props/b.dds"));
}

TEST_F(Build, LeavesSourcesAsTheyWere) {
    const auto before = snapshot("content");
    EXPECT_EQ(build().counts(), "2 built");
    EXPECT_EQ(snapshot("content"), before);
}

TEST_F(Build, TakesFilesFoldersAndNamesInAnyLetterCase) {
    for (const char* path :
         {"content/props/b.png", "content/props/", "./Content/PROPS", "props/b.png", "Props/B.PNG", "props", "PROPS"}) {
        EXPECT_THAT(build({"--force", path}).each("name"), ElementsAre("props/b.png")) << path;
    }
    EXPECT_THAT(build({"--force", *this / "content/props"}).each("name"), ElementsAre("props/b.png"));
    EXPECT_THAT(build({"--force", "-C", "content/props", "b.png"}).each("name"), ElementsAre("props/b.png"));
    EXPECT_THAT(products(), ElementsAre("props/b.dds"));
    for (const char* path : {"content", ".", ".."}) EXPECT_EQ(build({"--force", path}).counts(), "2 built") << path;
}

TEST_F(Build, RefusesAPathThatMatchesNothing) {
    write("content/notes.txt", "");
    for (const auto& [path, message] : {std::pair("props/c.png", "did you mean 'props/b.png'?"),
                                        {"content/notes.txt", "smelt status --unmatched"},
                                        {"smelt.toml", "sources are in 'content'"},
                                        {"", "a path is empty"}}) {
        const Result result = build({"a.png", path});
        EXPECT_EQ(result.status, 2) << path;
        EXPECT_THAT(result.at("/error/message"), HasSubstr(message));
    }
    EXPECT_THAT(products(), IsEmpty());
}

TEST_F(Build, CountsEachPlatformAndTouchesOnlyThoseAskedFor) {
    configure("platforms = ['pc', 'deck']\nplatform.deck = {like = 'pc', max_size = 4}");
    EXPECT_EQ(build({"--platform", "DECK"}).counts(), "2 built");
    EXPECT_THAT(products(), IsEmpty());
    EXPECT_EQ(build().counts(), "2 built, 2 fresh");
    EXPECT_EQ(smelt({"dump", "--json", "game/deck/a.dds"}).at("/width"), "4");

    remove("content/a.png");
    EXPECT_EQ(build({"--platform", "pc"}).counts(), "1 fresh, 1 removed");
    EXPECT_TRUE(has("game/deck/a.dds"));
    EXPECT_EQ(build({"--platform", "pc", "--platform", "deck"}).counts(), "2 fresh, 1 removed");
}

TEST_F(Build, UsesTheFoldersThatTheProjectNames) {
    rename("content", "art");
    write("art/level.json", "{}");
    configure("source = 'art'\noutput = 'out/data'\nrule = [{match = '*.json', type = 'copy'}]");
    EXPECT_EQ(build().counts(), "3 built");
    EXPECT_THAT(list("out/data/pc"), ElementsAre("a.dds", "level.json", "props/b.dds"));
    EXPECT_EQ(read("out/data/pc/level.json"), "{}");
}

TEST_F(Build, ADryRunWritesNothingAndForetellsTheReport) {
    const auto expect_foretold = [&](const char* counts) {
        const auto before = snapshot(".");
        const Result dry = build({"--dry-run"});
        EXPECT_EQ(snapshot("."), before);
        EXPECT_EQ(dry.counts(), counts);
        EXPECT_EQ(dry.out, build().out);
    };
    build({"--dry-run"});
    EXPECT_FALSE(has(".smelt") || has("game"));
    expect_foretold("2 built");

    rename("content/a.png", "content/c.png");
    write("content/props/b.png", noise_png(3));
    expect_foretold("1 built, 1 cached, 1 removed");
}

TEST_F(Build, WarningsRepeatAndWerrorFailsThemWhateverTheHistory) {
    write("content/button_normal.png", flat_png({200, 0, 0, 255}));
    EXPECT_EQ(build({"--werror"}).counts(), "2 built, 1 failed");
    EXPECT_TRUE(has("game/pc/button_normal.dds"));

    const Result fresh = build();
    EXPECT_EQ(fresh.status, 0);
    EXPECT_EQ(fresh.counts(), "3 fresh");
    EXPECT_THAT(fresh.err, HasSubstr("content/button_normal.png: warning: its name made this image a normal map"));
    EXPECT_EQ(build({"--werror"}).status, 1);

    remove("game");
    EXPECT_EQ(build({"--werror"}).counts(), "2 cached, 1 failed");
}

TEST_F(Build, ReportsWarningsThatBelongToNoAsset) {
    write("content/gone.png.asset", "");
    EXPECT_EQ(build().at("/diagnostics/0/severity"), "warning");
    const Result strict = build({"--werror"});
    EXPECT_EQ(strict.status, 1);
    EXPECT_EQ(strict.at("/diagnostics/0/file"), "content/gone.png.asset");
}

TEST_F(Build, AMistakeInAnyProjectFileIsStatusTwoWithItsLine) {
    for (const std::string file : {"smelt.toml", "content/props/.smelt.toml", "content/a.png.asset"}) {
        write(file, "\n\nnonsense = 1");
        const Result result = build();
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.err, StartsWith(file + ":3: error: unknown key 'nonsense'"));
        EXPECT_EQ(result.at("/error/severity"), "error");
        EXPECT_EQ(result.at("/error/file"), file);
        EXPECT_EQ(result.at("/error/line"), "3");
        write(file, "");
    }
    EXPECT_THAT(products(), IsEmpty());
}

TEST_F(Build, KeepsNamesThatAreNotAscii) {
    write("content/é 木/ß.png", noise_png(3));
    EXPECT_EQ(build({"é 木"}, {{{"LC_ALL", "C"}}}).at("/assets/0/products/0"), "é 木/ß.dds");
    EXPECT_THAT(products(), ElementsAre("é 木/ß.dds"));
    EXPECT_EQ(build({"E\u0301 木/ß.png"}).counts(), "1 fresh");
}

TEST_F(Build, CheckoutsShareTheCacheThatTheEnvironmentNames) {
    const TempFolder cache;
    const Launch shared{{{"SMELT_CACHE_DIR", cache.path()}}};
    EXPECT_EQ(build({}, shared).counts(), "2 built");
    EXPECT_FALSE(has(".smelt/cache"));

    const Project other;
    other.write("content/elsewhere.png", read("content/a.png"));
    EXPECT_EQ(other.build({}, shared).counts(), "1 cached");
    EXPECT_EQ(other.read("game/pc/elsewhere.dds"), read("game/pc/a.dds"));
}

using Rebuild = TwoBuiltImages;

TEST_F(Rebuild, NewFileTimesCompileNothing) {
    for (const char* file : {"content/a.png", "smelt.toml", "game/pc/a.dds"}) {
        fs::last_write_time(*this / file, fs::file_time_type::clock::now() + std::chrono::hours(1));
    }
    EXPECT_EQ(build().counts(), "2 fresh");
}

TEST_F(Rebuild, AnOlderFileOfTheSameSizeIsNoticed) {
    configure("rule = [{match = '*.txt', type = 'copy'}]");
    write("content/c.txt", "new");
    build();
    const auto time = fs::last_write_time(*this / "content/c.txt");
    for (const auto& [text, age] : {std::pair("odd", 0), {"old", 24}}) {
        write("content/c.txt", text);
        fs::last_write_time(*this / "content/c.txt", time - std::chrono::hours(age));
        EXPECT_EQ(build().counts(), "1 built, 2 fresh");
        EXPECT_EQ(read("game/pc/c.txt"), text);
    }
}

TEST_F(Rebuild, UndoingAnEditIsACacheHit) {
    const auto before = snapshot("game/pc");
    write("content/a.png", noise_png(3));
    const Result edited = build();
    EXPECT_EQ(edited.counts(), "1 built, 1 fresh");
    EXPECT_EQ(edited.at("/assets/0/reason"), "source changed");
    EXPECT_NE(snapshot("game/pc"), before);

    write("content/a.png", noise_png(1));
    EXPECT_EQ(build().counts(), "1 cached, 1 fresh");
    EXPECT_EQ(snapshot("game/pc"), before);
}

TEST_F(Rebuild, ASettingRebuildsExactlyTheAssetsThatItReaches) {
    configure("# Spelled out, a default is no change.\nrule = [{match = '**', format = 'BC7'}]");
    EXPECT_EQ(build().counts(), "2 fresh");
    write("content/props/.smelt.toml", "rule = [{match = '*', mips = false}]");
    const Result result = build();
    EXPECT_THAT(result.each("name"), ElementsAre("props/b.png"));
    EXPECT_EQ(result.at("/assets/0/reason"), "settings changed: mips from true to false");
}

TEST_F(Rebuild, DroppingAFlagUndoesIt) {
    const auto before = snapshot("game/pc");
    EXPECT_EQ(build({"--set", "format=bc1", "--set", "mips=false"}).counts(), "2 built");
    EXPECT_EQ(build().counts(), "2 cached");
    EXPECT_EQ(snapshot("game/pc"), before);
}

TEST_F(Rebuild, ADeletedSourceLosesItsProductsWithinThePathsBuilt) {
    remove("content/props");
    EXPECT_EQ(build({"a.png"}).counts(), "1 fresh");
    EXPECT_EQ(build({"content/props/b.png"}).counts(), "1 removed");
    EXPECT_FALSE(has("game/pc/props"));
}

TEST_F(Rebuild, ADeletedSourceCanBeNamedEvenIfARuleRenamedItsAsset) {
    configure("rule = [{match = 'a.png', name = 'hero'}]");
    EXPECT_EQ(build().counts(), "1 cached, 1 fresh, 1 removed");
    remove("content/a.png");
    EXPECT_EQ(build({"content/a.png"}).counts(), "1 removed");
}

TEST_F(Rebuild, ARenameOfLetterCaseLeavesOneProductInTheNewCase) {
    rename("content/a.png", "content/A.png");
    rename("content/props", "content/Props");
    EXPECT_EQ(build().status, 0);
    EXPECT_THAT(products(), ElementsAre("A.dds", "Props/b.dds"));
}

TEST_F(Rebuild, ProductsEditedOrDeletedByHandAreRestored) {
    const auto before = snapshot("game/pc");
    write("game/pc/a.dds", std::string(read("game/pc/a.dds").size(), 'x'));
    remove("game/pc/props");
    EXPECT_EQ(build().counts(), "2 cached");
    EXPECT_EQ(snapshot("game/pc"), before);
}

TEST_F(Rebuild, ForeignFilesStayAndOursGoEvenWithoutTheState) {
    write("game/pc/props/mine.dds", "mine");
    EXPECT_EQ(build().counts(), "2 fresh");
    remove(".smelt");
    remove("content/props");
    EXPECT_EQ(build().at("/removed"), "1");
    EXPECT_THAT(products(), ElementsAre("a.dds", "props/mine.dds"));
}

TEST_F(Rebuild, AForeignFileInAProductsPlaceFailsTheAssetUnlessIdentical) {
    write("content/c.png", read("content/a.png"));
    write("game/pc/c.dds", "mine");
    const Result blocked = build();
    EXPECT_EQ(blocked.counts(), "2 fresh, 1 failed");
    EXPECT_THAT(blocked.err, HasSubstr("'game/pc/c.dds' is in the way"));
    EXPECT_EQ(read("game/pc/c.dds"), "mine");

    write("game/pc/c.dds", read("game/pc/a.dds"));
    EXPECT_EQ(build().counts(), "1 cached, 2 fresh");
}

TEST_F(Rebuild, AClashNamesBothAndEndsWhenOneIsFixed) {
    write("content/A.PNG", noise_png(3));
    for (int round = 0; round < 2; ++round) {
        const Result clash = build();
        EXPECT_EQ(clash.status, 1);
        EXPECT_THAT(clash.each("name"), ElementsAre("A.PNG", "a.png"));
        EXPECT_THAT(clash.err, HasSubstr("'a.png' and 'A.PNG' both make 'a.dds'"));
        EXPECT_THAT(products(), ElementsAre("props/b.dds"));
    }
    rename("content/A.PNG", "content/c.png");
    EXPECT_EQ(build().status, 0);
    EXPECT_THAT(products(), ElementsAre("a.dds", "c.dds", "props/b.dds"));
}

} // namespace
} // namespace smelt::test
