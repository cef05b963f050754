#include "fixture.hpp"

#include <filesystem>

namespace smelt::test {
namespace {

namespace fs = std::filesystem;

TEST_F(Engine, CompilesOnlyWhatChanged) {
    write("a.txt", "tag a\nsay one");
    write("b.txt", "tag b\nsay two");
    EXPECT_THAT(build(), ElementsAre("a", "b"));
    EXPECT_THAT(build(), IsEmpty());
    EXPECT_EQ(report.count(Status::Fresh), 2);

    write("b.txt", "tag b\nsay 222");
    EXPECT_THAT(build(), ElementsAre("b"));
    EXPECT_EQ(reason_for("b.txt"), "source changed");
    EXPECT_EQ(product("b.out"), "222");
}

TEST_F(Engine, NewFileTimesAloneCompileNothing) {
    write("a.txt", "tag a");
    build();
    for (const char* file : {"src/a.txt", "game/pc/a.out"}) {
        fs::last_write_time(folder / file, fs::last_write_time(folder / file) + std::chrono::hours(1));
    }
    EXPECT_THAT(build(), IsEmpty());
    EXPECT_EQ(status_of("a.txt"), Status::Fresh);
}

TEST_F(Engine, NoticesAnEditThatKeepsSizeAndTime) {
    write("a.txt", "say one");
    const auto time = fs::last_write_time(folder / "src/a.txt") - std::chrono::hours(1);
    fs::last_write_time(folder / "src/a.txt", time);
    while (os::InputFile(folder / "src/a.txt").stamp() == os::FileStamp{}) usleep(1000);
    build();

    write("a.txt", "say two");
    fs::last_write_time(folder / "src/a.txt", time);
    build();
    EXPECT_EQ(product("a.out"), "two");
}

TEST_F(Engine, UndoingAnEditIsACacheHit) {
    write("a.txt", "tag a\nsay one");
    build();
    write("a.txt", "tag a\nsay two");
    build();
    write("a.txt", "tag a\nsay one");
    EXPECT_THAT(build(), IsEmpty());
    EXPECT_EQ(status_of("a.txt"), Status::Cached);
    EXPECT_EQ(product("a.out"), "one");
}

TEST_F(Engine, ASourceEditedWhileItCompilesIsNotFresh) {
    write("a.txt", "tag a\nsay one");
    during_run = [&](const std::string&) { write("a.txt", "tag a\nsay two"); };
    build();
    EXPECT_EQ(product("a.out"), "one");
    during_run = {};
    EXPECT_THAT(build(), ElementsAre("a"));
    EXPECT_EQ(product("a.out"), "two");
}

TEST_F(Engine, SettingsRebuildTheirPlatformAndSayWhichChanged) {
    platforms = {"pc", "phone"};
    write("a.txt", "tag a");
    EXPECT_THAT(build(), ElementsAre("a")) << "equal settings are one action, whatever the platform";
    settings["phone"].values["suffix"] = "!";
    EXPECT_THAT(build(), ElementsAre("a"));
    EXPECT_EQ(reason_for("a.txt"), R"(settings changed: suffix from "" to "!")");
    EXPECT_EQ(folder.read("game/phone/a.out"), "!");
    EXPECT_EQ(product("a.out"), "");
}

TEST_F(Engine, ANewCompilerVersionRebuilds) {
    write("a.txt", "tag a");
    build();
    compilers[0].version = "2";
    EXPECT_THAT(build(), ElementsAre("a"));
    EXPECT_EQ(reason_for("a.txt"), "script compiler changed");
}

TEST_F(Engine, ForceCompilesTheSelectedAgain) {
    write("a.txt", "tag a\nrequire b.txt");
    write("b.txt", "tag b");
    build();
    options.force = true;
    EXPECT_THAT(build({"a.txt"}), ElementsAre("a"));
}

TEST_F(Engine, AMovedSourceIsACacheHitUnlessItUsedItsName) {
    write("a.txt", "tag a");
    write("b.txt", "tag b\nname");
    build();
    folder.rename("src/a.txt", "src/x/a2.txt");
    folder.rename("src/b.txt", "src/x/b2.txt");
    EXPECT_THAT(build(), ElementsAre("b"));
    EXPECT_THAT(products(), ElementsAre("x/a2.out", "x/b2.out"));
    EXPECT_EQ(product("x/b2.out"), "x/b2.txt");
}

TEST_F(Engine, AnotherCheckoutSharesTheCache) {
    FakeProject other;
    other.layout.cache = folder / ".smelt/cache";
    for (FakeProject* project : {static_cast<FakeProject*>(this), &other}) {
        project->write("a.txt", "tag a\nread x.inc");
        project->write("x.inc", "shared");
    }
    build();
    EXPECT_THAT(other.build(), IsEmpty());
    EXPECT_EQ(other.product("a.out"), "shared");
}

TEST_F(Engine, RebuildsWhateverReadAChangedFile) {
    write("x/a.txt", "tag a\nread ../common.inc");
    write("b.txt", "tag b");
    write("common.inc", "one");
    build();
    write("common.inc", "two");
    EXPECT_THAT(build(), ElementsAre("a"));
    EXPECT_EQ(reason_for("x/a.txt"), "src/common.inc changed");

    write("common.inc", "one");
    EXPECT_THAT(build(), IsEmpty()) << "each list of reads keeps its result";
    EXPECT_EQ(product("x/a.out"), "one");
}

TEST_F(Engine, AnAbsentFileIsADependency) {
    write("a.txt", "tag a\nread extra.inc");
    build();
    EXPECT_THAT(build(), IsEmpty());
    write("EXTRA.inc", "here");
    EXPECT_THAT(build(), ElementsAre("a"));
    EXPECT_EQ(product("a.out"), "here");
    folder.remove("src/EXTRA.inc");
    build();
    EXPECT_EQ(product("a.out"), "absent");
}

TEST_F(Engine, EqualSourcesReadTheirOwnNeighbours) {
    for (const std::string place : {"x", "y"}) {
        write(place + "/a.txt", "read Base/n.inc");
        write(place + "/base/n.inc", place);
    }
    build();
    EXPECT_EQ(product("x/a.out"), "x");
    EXPECT_EQ(product("y/a.out"), "y");
}

TEST_F(Engine, AFailureIsLocalKeepsTheLastProductAndIsNeverCached) {
    write("a.txt", "say good");
    build();
    write("a.txt", "tag a\nfail broken");
    write("b.txt", "tag b");
    EXPECT_THAT(build(), ElementsAre("a", "b"));
    EXPECT_EQ(messages_of("a.txt"), "src/a.txt: error: broken\n");
    EXPECT_EQ(product("a.out"), "good");
    EXPECT_THAT(build(), ElementsAre("a"));
    EXPECT_EQ(status_of("a.txt"), Status::Failed);
}

TEST_F(Engine, WarningsComeAgainForFreshAndCachedAssets) {
    write("a.txt", "tag a\nwarn odd");
    build();
    EXPECT_THAT(build(), IsEmpty());
    EXPECT_EQ(messages_of("a.txt"), "src/a.txt:7: warning: odd\n");
    EXPECT_EQ(report.count(Status::Fresh), 1);

    folder.rename("src/a.txt", "src/b.txt");
    options.warnings_are_errors = true;
    EXPECT_THAT(build(), IsEmpty());
    EXPECT_EQ(messages_of("b.txt"), "src/b.txt:7: error: odd\n");
    EXPECT_EQ(status_of("b.txt"), Status::Failed);
}

TEST_F(Engine, ADryRunPredictsAndWritesNothing) {
    for (const std::string name : {"edited", "gone", "lost", "same"}) write(name + ".txt", "tag x\nsay " + name);
    EXPECT_THAT(dry_run(), IsEmpty());
    EXPECT_EQ(report.count(Status::Built), 4);
    EXPECT_FALSE(folder.has(".smelt") || folder.has("game"));

    build();
    write("edited.txt", "tag x\nsay anew");
    folder.remove("src/gone.txt");
    folder.remove("game/pc/lost.out");
    const auto before = folder.list(".");
    EXPECT_THAT(dry_run(), IsEmpty());
    EXPECT_EQ(status_of("edited.txt"), Status::Built);
    EXPECT_EQ(status_of("lost.txt"), Status::Cached);
    EXPECT_THAT(report.removed, ElementsAre("pc/gone.out"));
    EXPECT_EQ(folder.list("."), before);
}

TEST_F(Engine, ADamagedCacheOnlyCostsACompile) {
    write("a.txt", "tag a\nsay whole");
    for (const std::string part : {".smelt/cache/blobs/", ".smelt/cache/entries2/"}) {
        build();
        for (const std::string& file : folder.list(part)) folder.write(part + file, std::string(40, '?'));
        folder.remove("game/pc/a.out");
        EXPECT_THAT(build(), ElementsAre("a")) << part;
        EXPECT_EQ(product("a.out"), "whole");
    }
}

TEST_F(Engine, ADamagedStateOnlyCostsALookUp) {
    write("asset.txt", "tag a\nsay whole");
    build();
    std::string flipped = folder.read(".smelt/state.db");
    flipped[flipped.rfind("asset.out")] = 'X';
    for (const std::string& damaged : {flipped, flipped.substr(0, 5000), std::string("junk")}) {
        folder.write(".smelt/state.db", damaged);
        EXPECT_THAT(build(), IsEmpty());
        EXPECT_EQ(status_of("asset.txt"), Status::Cached);
        EXPECT_THAT(products(), ElementsAre("asset.out"));
    }
}

} // namespace
} // namespace smelt::test
