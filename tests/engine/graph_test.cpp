#include "fixture.hpp"

namespace smelt::test {
namespace {

TEST_F(Engine, EditingOnePartCompilesOnePart) {
    write("hero.txt", "tag hero\nderive walk tag walk;say 1\nderive run tag run;say 2");
    EXPECT_THAT(build(), ElementsAre("hero", "run", "walk"));
    EXPECT_THAT(products(), ElementsAre("hero.out", "hero/run.out", "hero/walk.out"));
    EXPECT_EQ(report.count(Status::Built), 1);

    write("hero.txt", "tag hero\nderive walk tag walk;say 1\nderive run tag run;say 3");
    EXPECT_THAT(build(), ElementsAre("hero", "run"));
    write("hero.txt", "tag hero\nderive walk tag walk;say 1");
    EXPECT_THAT(build(), ElementsAre("hero"));
    EXPECT_THAT(report.removed, ElementsAre("pc/hero/run.out"));
}

TEST_F(Engine, APartsCompilerAndReadsRebuildOnlyThePart) {
    write("hero.txt", "tag hero\nderive walk tag walk;read x.inc");
    build();
    compilers[1].version = "2";
    EXPECT_THAT(build(), ElementsAre("walk"));
    write("x.inc", "new");
    EXPECT_THAT(build(), ElementsAre("walk"));
    EXPECT_EQ(product("hero/walk.out"), "new");
}

TEST_F(Engine, AFailedPartKeepsAllOfTheLastGoodProducts) {
    write("hero.txt", "say old\nderive walk say old");
    build();
    write("hero.txt", "say new\nderive walk fail no joints");
    build();
    EXPECT_EQ(messages_of("hero.txt"), "src/hero.txt: error: hero/walk.part: no joints\n");
    EXPECT_EQ(product("hero.out") + product("hero/walk.out"), "oldold");
}

TEST_F(Engine, EndlessDerivationIsAnError) {
    compilers[1].compile = [](engine::Context& context) { context.derive("part", {}, {}, {.suffix = "x"}); };
    write("a.txt", "derive p x");
    build();
    EXPECT_THAT(messages_of("a.txt"), HasSubstr("more than 32 deep"));
}

TEST_F(Engine, ARequiredAssetIsBuiltButItsChangesStopThere) {
    write("m/a.txt", "tag a\nrequire ./B.txt");
    write("m/b.txt", "tag b");
    write("c.txt", "tag c");
    EXPECT_THAT(build({"m/a.txt"}), ElementsAre("a", "b"));
    write("m/b.txt", "tag b\nsay changed");
    EXPECT_THAT(build({"m/a.txt"}), ElementsAre("b"));
    EXPECT_THAT(products(), ElementsAre("m/a.out", "m/b.out"));
}

TEST_F(Engine, AssetsMayRequireEachOther) {
    write("a.txt", "tag a\nrequire b.txt");
    write("b.txt", "tag b\nrequire a.txt");
    EXPECT_THAT(build({"a.txt"}), ElementsAre("a", "b"));
    EXPECT_EQ(report.count(Status::Built), 2);
}

TEST_F(Engine, AMissingRequirementFailsEvenAFreshAsset) {
    write("a.txt", "tag a\nrequire rock.txt");
    write("rock.txt", "");
    build();
    folder.rename("src/rock.txt", "src/rocks.txt");
    EXPECT_THAT(build(), IsEmpty());
    EXPECT_THAT(messages_of("a.txt"), HasSubstr("there is no asset 'rock.txt'; did you mean 'rocks.txt'?"));
    folder.rename("src/rocks.txt", "src/rock.txt");
    EXPECT_THAT(build(), IsEmpty());
    EXPECT_EQ(report.count(Status::Failed), 0);
}

TEST_F(Engine, AFailedAssetKeepsItsRequirements) {
    write("a.txt", "require b.txt");
    write("b.txt", "tag b");
    build({"a.txt"});
    write("a.txt", "fail oops");
    write("b.txt", "tag b\nsay changed");
    EXPECT_THAT(build({"a.txt"}), ElementsAre("b"));
}

TEST_F(Engine, AnEmbedChainFiveDeepRunsOnOneSlotAndPublishesOnlyItsHead) {
    for (int i = 0; i < 5; ++i) {
        write(std::to_string(i) + ".txt", "embed " + std::to_string(i + 1) + ".txt\nsay <\ntag " + std::to_string(i));
    }
    write("5.txt", "tag 5\nsay end");
    build({"0.txt"});
    EXPECT_THAT(order, ElementsAre("5", "4", "3", "2", "1", "0"));
    EXPECT_THAT(products(), ElementsAre("0.out"));
    EXPECT_EQ(product("0.out"), "end<<<<<");
    EXPECT_THAT(build({"0.txt"}), IsEmpty());
    EXPECT_EQ(report.count(Status::Cached), 0);

    write("5.txt", "tag 5\nsay END");
    EXPECT_EQ(build({"0.txt"}).size(), 6);
    EXPECT_EQ(reason_for("0.txt"), "embedded 1.txt changed");
}

TEST_F(Engine, AChangeThatLeavesAnEmbeddedResultAloneStopsThere) {
    write("a.txt", "embed b.txt\ntag a");
    write("b.txt", "tag b\nsay same");
    EXPECT_THAT(build(), ElementsAre("a", "b"));
    write("b.txt", "tag b\nsay same\n# a comment");
    EXPECT_THAT(build(), ElementsAre("b"));
    EXPECT_EQ(status_of("a.txt"), Status::Fresh);
}

TEST_F(Engine, AnEmbedCycleIsAnErrorThatPrintsIt) {
    write("a.txt", "embed b.txt");
    write("b.txt", "embed c.txt");
    write("c.txt", "embed a.txt");
    write("self.txt", "embed self.txt");
    for (int round = 0; round < 2; ++round) {
        build();
        EXPECT_EQ(report.count(Status::Failed), 4);
        EXPECT_THAT(messages_of("a.txt") + messages_of("b.txt") + messages_of("c.txt"),
                    testing::ContainsRegex("cycle: [abc].txt -> [abc].txt -> [abc].txt -> [abc].txt\n"));
        EXPECT_THAT(messages_of("self.txt"), HasSubstr("self.txt -> self.txt"));
    }
    write("c.txt", "say end");
    build();
    EXPECT_EQ(product("a.out"), "end");
}

TEST_F(Engine, TurningAnEmbedRoundIsNoCycle) {
    write("a.txt", "embed b.txt");
    write("b.txt", "say b");
    build();
    write("a.txt", "say a");
    write("b.txt", "embed a.txt");
    build();
    EXPECT_EQ(product("b.out"), "a");
}

TEST_F(Engine, AFreshAssetIsCompiledAgainWhenItsBytesAreNeededAndGone) {
    write("b.txt", "tag b\nsay inner");
    build();
    folder.remove(".smelt/cache");
    write("a.txt", "embed b.txt\ntag a");
    EXPECT_THAT(build(), ElementsAre("a", "b"));
    EXPECT_EQ(product("a.out"), "inner");
}

TEST_F(Engine, AnAssetEmbeddedAndLaterRequiredIsCompiledOnceAndPublished) {
    write("a.txt", "embed b.txt\nrequire b.txt\ntag a");
    write("b.txt", "tag b");
    EXPECT_THAT(build({"a.txt"}), ElementsAre("a", "b"));
    EXPECT_THAT(products(), ElementsAre("a.out", "b.out"));
    EXPECT_EQ(report.count(Status::Built), 2);
}

} // namespace
} // namespace smelt::test
