#include "fixture.hpp"

#include <filesystem>

namespace smelt::test {
namespace {

std::vector<engine::NamePattern> declare_out(const Settings&) {
    return {engine::NamePattern::after_stem(".out")};
}

TEST_F(Engine, RestoresProductsThatWereEditedOrDeleted) {
    write("a.txt", "tag a\nsay aaa");
    write("b.txt", "tag b\nsay bbb");
    build();
    folder.write("game/pc/a.out", "AAA");
    folder.remove("game/pc/b.out");
    EXPECT_THAT(build(), IsEmpty());
    EXPECT_EQ(reason_for("a.txt"), "product a.out changed");
    EXPECT_EQ(reason_for("b.txt"), "product b.out is missing");
    EXPECT_EQ(product("a.out") + product("b.out"), "aaabbb");
    EXPECT_EQ(std::filesystem::hard_link_count(folder / "game/pc/a.out"), 1);
}

TEST_F(Engine, LeavesAnIdenticalProductUntouched) {
    write("a.txt", "say same");
    build();
    const auto before = os::stamp_of(folder / "game/pc/a.out");
    write("a.txt", "say same\n# a comment");
    build();
    EXPECT_EQ(os::stamp_of(folder / "game/pc/a.out"), before);
}

TEST_F(Engine, RemovesOnlyItsOwnFilesEvenWithoutItsState) {
    write("x/a.txt", "");
    write("y/b.txt", "");
    build();
    folder.write("game/pc/x/notes.md", "mine");
    folder.remove(".smelt");
    folder.remove("src");
    build();
    EXPECT_THAT(report.removed, ElementsAre("pc/x/a.out", "pc/y/b.out"));
    EXPECT_THAT(products(), ElementsAre("x/notes.md"));
    EXPECT_FALSE(folder.has("game/pc/y"));
}

TEST_F(Engine, ForgetsARemovedProduct) {
    write("a.txt", "");
    write("b.txt", "");
    build();
    folder.remove("src/a.txt");
    build();
    folder.write("game/pc/a.out", "mine now");
    folder.remove(".smelt");
    build();
    EXPECT_EQ(product("a.out"), "mine now");
}

TEST_F(Engine, WritesALostJournalAgain) {
    write("a.txt", "");
    build();
    folder.remove("game/.smelt-journal");
    build();
    folder.remove(".smelt");
    folder.remove("src/a.txt");
    build();
    EXPECT_THAT(products(), IsEmpty());
}

TEST_F(Engine, WritesAJournalAgainThatWasLostDuringABuild) {
    for (const std::string edited : {"a.txt", "new.txt"}) {
        write("a.txt", "");
        write("b.txt", "");
        build();
        write(edited, "tag edit");
        during_run = [&](const std::string&) { folder.remove("game/.smelt-journal"); };
        build();
        during_run = {};
        folder.remove(".smelt");
        folder.remove("src/b.txt");
        build();
        EXPECT_THAT(products(), testing::Not(testing::Contains("b.out"))) << edited;
    }
}

TEST_F(Engine, ReadsAJournalOfVersionOneUpToATornEntry) {
    using namespace std::string_view_literals;
    for (const char* file : {"game/pc/a.out", "game/pc/b.out", "outside"}) folder.write(file, "");
    folder.write("game/.smelt-journal", "smelt journal 1\npc\0a.out\0a.txt\0src/a.txt\0"
                                        "pc\0../../outside\0o\0src/o\0pc\0b.out\0b.t"sv);
    build();
    EXPECT_THAT(products(), ElementsAre("b.out"));
    EXPECT_TRUE(folder.has("outside"));
}

TEST_F(Engine, NeverOverwritesAStrangersFile) {
    write("a.txt", "say ours");
    write("b.txt", "say same");
    folder.write("game/pc/a.out", "theirs");
    folder.write("game/pc/b.out", "same");
    build();
    EXPECT_THAT(messages_of("a.txt"), HasSubstr("a.out' is in the way, and Smelt didn't write it"));
    EXPECT_EQ(status_of("b.txt"), Status::Built);
    folder.remove("src/a.txt");
    build();
    EXPECT_EQ(product("a.out"), "theirs");
}

TEST_F(Engine, RemovesOnlyWithinThePlatformsAndPathsBeingBuilt) {
    platforms = {"pc", "phone"};
    for (const char* name : {"x/a.txt", "y/b.txt"}) write(name, "");
    build();
    folder.remove("src");
    platforms = {"pc"};
    build({"x"});
    EXPECT_THAT(folder.list("game"), ElementsAre(".smelt-journal", "pc/y/b.out", "phone/x/a.out", "phone/y/b.out"));
}

TEST_F(Engine, ARenameOfCaseAloneLeavesOneProduct) {
    write("Rock.txt", "tag rock");
    build();
    folder.rename("src/Rock.txt", "src/rock.txt");
    EXPECT_THAT(build({"rock.txt"}), IsEmpty());
    EXPECT_THAT(products(), ElementsAre("rock.out"));
}

TEST_F(Engine, AProductThatChangesHandsIsNeverMissing) {
    compilers[0].declare_products = declare_out;
    write("a.txt", "say old");
    build();
    folder.remove("src/a.txt");
    write("a.md", "tag new\nsay new");
    during_run = [&](const std::string&) { EXPECT_EQ(product("a.out"), "old"); };
    EXPECT_THAT(build(), ElementsAre("new"));
    EXPECT_EQ(product("a.out"), "new");
    EXPECT_THAT(report.removed, IsEmpty());
}

TEST_F(Engine, AssetsCanSwapProducts) {
    write("a.txt", "say a\nemit left");
    write("b.txt", "say b\nemit right");
    build();
    write("a.txt", "say a\nemit right");
    write("b.txt", "say b\nemit left");
    build();
    EXPECT_EQ(report.count(Status::Built), 2);
    EXPECT_EQ(product("left") + product("right"), "ba");
}

TEST_F(Engine, AFileCanBecomeAFolderAndBack) {
    for (const std::string name : {"x", "x/y", "x"}) {
        write("a.txt", "say here\nemit " + name);
        build();
        EXPECT_EQ(product(name), "here");
    }
}

TEST_F(Engine, AClashFailsBothAssetsWhicheverCameFirst) {
    write("a.txt", "emit Shared");
    build();
    write("b.txt", "emit shared");
    for (const Names& selected : {Names{"b.txt"}, Names{"a.txt"}, Names{}}) {
        build(selected);
        EXPECT_EQ(messages_of("a.txt").find("src/a.txt: error: 'a.txt' and 'b.txt' both make 'Shared'"), 0);
        EXPECT_THAT(messages_of("b.txt"), HasSubstr("'b.txt' and 'a.txt' both make 'shared'"));
        EXPECT_EQ(report.count(Status::Failed), 2);
        EXPECT_THAT(products(), ElementsAre("a.out", "b.out"));
    }
    write("a.txt", "");
    build();
    EXPECT_EQ(report.count(Status::Failed), 0);
    EXPECT_THAT(products(), ElementsAre("a.out", "b.out", "shared"));
}

TEST_F(Engine, AnEditClashesWithAFreshAssetAndWithOneThatKeepsItsNames) {
    for (const std::string other : {"say old\nemit taken", "say new\nemit taken"}) {
        write("a.txt", "say old\nemit taken");
        write("b.txt", "emit own");
        build();
        ASSERT_EQ(report.count(Status::Failed), 0);
        write("a.txt", other);
        write("b.txt", "emit taken");
        build();
        EXPECT_EQ(report.count(Status::Failed), 2);
        EXPECT_THAT(products(), ElementsAre("a.out", "b.out"));
    }
}

TEST_F(Engine, AnAssetThatComesBackClashesWithTheOneThatTookItsName) {
    write("a.txt", "say first");
    build();
    folder.rename("src/a.txt", "away.txt");
    write("a.md", "say second");
    build({"a.md"});
    ASSERT_EQ(product("a.out"), "second");
    folder.rename("away.txt", "src/a.txt");
    build();
    EXPECT_EQ(report.count(Status::Failed), 2);
}

TEST_F(Engine, ANewAssetThatFailsStillClashesOverWhatItDeclares) {
    compilers[0].declare_products = declare_out;
    write("a.txt", "say old");
    build();
    write("a.txt", "say new");
    write("a.md", "fail broken");
    build();
    EXPECT_EQ(report.count(Status::Failed), 2);
    EXPECT_THAT(products(), IsEmpty());
}

TEST_F(Engine, AnAssetThatWasNeverBuiltClaimsWhatItDeclares) {
    compilers[0].declare_products = declare_out;
    write("a.txt", "");
    write("other.txt", "");
    build();
    write("a.md", "tag never");
    build({"other.txt"});
    EXPECT_EQ(report.count(Status::Failed), 0);
    EXPECT_THAT(build({"a.txt"}), IsEmpty());
    EXPECT_EQ(report.count(Status::Failed), 2);
    EXPECT_THAT(products(), ElementsAre("other.out"));
}

TEST_F(Engine, RefusesNamesThatLeadOutsideOrRepeat) {
    write("a.txt", "emit ../escaped");
    write("b.txt", "emit " + folder.path() + "/escaped");
    write("c.txt", "emit C.out");
    build();
    EXPECT_THAT(messages_of("a.txt"), HasSubstr("inside the output folder"));
    EXPECT_THAT(messages_of("b.txt"), HasSubstr("inside the output folder"));
    EXPECT_THAT(messages_of("c.txt"), HasSubstr("twice"));
    EXPECT_THAT(folder.list("game"), IsEmpty());
}

TEST_F(Engine, CleaningLeavesTheCache) {
    write("a.txt", "tag a");
    build();
    {
        auto workspace = engine::Workspace::for_writing(layout);
        EXPECT_THAT(engine::clean(workspace, platforms, {}), ElementsAre("pc/a.out"));
    }
    EXPECT_THAT(folder.list("game"), IsEmpty());
    EXPECT_THAT(build(), IsEmpty());
    EXPECT_THAT(products(), ElementsAre("a.out"));
}

} // namespace
} // namespace smelt::test
