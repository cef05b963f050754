#include "cli/harness/scenario.hpp"

#include <cstdlib>

namespace smelt::test {
namespace {

/// One material that uses one of three images.
struct Roots : Scenario {
    Roots() {
        configure("roots = ['level/*.material']");
        write("content/level/wall.material", "textures.albedo = 'brick.png'");
        write("content/brick.png", noise_png(1));
        write("content/spare.png", noise_png(2));
        write("content/old/moss.png", noise_png(3));
    }
};

TEST_F(Roots, LimitABuildToWhatTheyReach) {
    EXPECT_EQ(build().counts(), "2 built");
    EXPECT_THAT(products(), ElementsAre("brick.dds", "level/wall.material"));
    EXPECT_EQ(build({"."}).counts(), "2 fresh");
    EXPECT_THAT(smelt({"status", "--json"}).each("state"), ElementsAre("fresh", "fresh", "unused", "unused"));
}

TEST_F(Roots, TakeAwayWhatTheyNoLongerReach) {
    build();
    write("content/level/wall.material", "textures.albedo = 'spare.png'");
    EXPECT_EQ(build({"--dry-run"}).counts(), "2 built, 1 removed");
    EXPECT_EQ(build().counts(), "2 built, 1 removed");
    EXPECT_THAT(products(), ElementsAre("level/wall.material", "spare.dds"));
}

TEST_F(Roots, MayBeNamesOrFoldersInAnyLetterCase) {
    configure("roots = ['OLD', 'Spare.png']");
    build();
    EXPECT_THAT(products(), ElementsAre("old/moss.dds", "spare.dds"));
}

TEST_F(Roots, DontStopAnAssetThatIsNamedOnTheCommandLine) {
    build();
    EXPECT_EQ(build({"content/spare.png"}).counts(), "1 built");
    EXPECT_EQ(build().counts(), "2 fresh, 1 removed");
}

TEST_F(Roots, ThatNameNothingStopTheBuildBeforeItRemovesAnything) {
    build();
    configure("\nroots = ['level/wal.material']");
    const Result result = build();
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(
        result.err,
        HasSubstr(
            "smelt.toml:2: error: the root 'level/wal.material' is no asset; did you mean 'level/wall.material'?"));
    EXPECT_EQ(products().size(), 2);
}

TEST_F(Roots, KeepUnreachedAssetsOutOfClashes) {
    write("content/brick.tga", "never read");
    EXPECT_EQ(build().counts(), "2 built");
}

TEST_F(Roots, LeaveTheRestToBeListedAsUnused) {
    EXPECT_EQ(smelt({"deps", "--unused"}).out, "old/moss.png\nspare.png\n");
    write("content/level/floor.material", "textures.normal = 'spare.png'");
    build();
    const Result result = smelt({"deps", "--unused", "--json"});
    EXPECT_EQ(result.at("/unused"), R"(["old/moss.png"])") << "a variant uses its source";
    EXPECT_THAT(result.err, IsEmpty());
}

TEST_F(Roots, AreDrawnInAFormThatGraphvizReads) {
    write("content/level/a \"b\" &lt;.material", "textures.albedo = 'BRICK.png'");
    build();
    write("graph.dot", smelt({"deps", "--dot"}).out);
    ASSERT_EQ(std::system(("cd '" + path() + "' && dot -Tsvg graph.dot -o graph.svg").c_str()), 0);
    const std::string picture = read("graph.svg");
    EXPECT_THAT(picture, HasSubstr("<title>level/wall.material&#45;&gt;brick.png</title>"));
    EXPECT_THAT(picture, HasSubstr(">level/a &quot;b&quot; &amp;lt;.material</text>"));
    EXPECT_THAT(picture, Not(HasSubstr("spare.png")));
}

TEST_F(Scenario, ASettingMeantForAnotherTypePassesAnAssetBy) {
    write("content/a.png", noise_png(1));
    configure("[[rule]]\nmatch = '**'\ncontainer = 'opus'");
    EXPECT_EQ(build().counts(), "1 built");
    EXPECT_THAT(products(), ElementsAre("a.dds"));
}

} // namespace
} // namespace smelt::test
