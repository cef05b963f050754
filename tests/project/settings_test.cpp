#include "fixture.hpp"

namespace smelt::test {
namespace {

struct Layers : ProjectTest {
    Layers() { touch({"a.png"}); }
};

TEST_F(Layers, EachBeatsTheOneBeforeEvenWhereThatNamesThePlatform) {
    EXPECT_EQ(setting("a.png", "max_size"), "16384");
    std::string toml = "[platform.pc]\nmax_size = 1\n";
    configure(toml);
    EXPECT_EQ(setting("a.png", "max_size"), "1");

    configure(toml += "[preset.color]\nmax_size = 2\n");
    EXPECT_EQ(setting("a.png", "max_size"), "2");
    configure(toml += "platform.pc.max_size = 3\n");
    EXPECT_EQ(setting("a.png", "max_size"), "3");

    configure(toml += "[[rule]]\nmatch = '*'\nmax_size = 4\n");
    EXPECT_EQ(setting("a.png", "max_size"), "4");
    configure(toml += "platform.pc.max_size = 5\n");
    EXPECT_EQ(setting("a.png", "max_size"), "5");

    write("a.png.asset", "max_size = 6");
    EXPECT_EQ(setting("a.png", "max_size"), "6");
    write("a.png.asset", "platform.pc.max_size = 7\nmax_size = 6");
    EXPECT_EQ(setting("a.png", "max_size"), "7");

    assignments = {"max_size=8"};
    EXPECT_EQ(setting("a.png", "max_size"), "8");
    assignments = {"platform.pc.max_size=9", "max_size=8"};
    EXPECT_EQ(setting("a.png", "max_size"), "9");
}

TEST_F(Layers, AnAssetFilesPresetReplacesTheRulesButNotItsSettings) {
    configure("rule = [{match = '*', preset = 'normal', quality = 'fast'}]");
    write("a.png.asset", "preset = 'color'");
    EXPECT_EQ(setting("a.png", "format"), "bc7");
    EXPECT_EQ(setting("a.png", "quality"), "fast");
}

TEST_F(Layers, AnOverrideReachesOnlyTheTypesThatHaveItsKey) {
    touch({"b.txt"});
    configure("rule = [{match = '*.txt', type = 'copy'}]");
    assignments = {"quality = FAST"};
    EXPECT_EQ(setting("a.png", "quality"), "fast");
    EXPECT_TRUE(asset("b.txt").recipes->front().settings.values.empty());
}

TEST_F(Layers, APresetStartsFromWhatItIsLikeInWhateverOrderTheyAreWritten) {
    configure("rule = [{match = '*', preset = 'A'}]\n"
              "preset.a = {like = 'b', max_size = 4}\n"
              "preset.b = {like = 'Normal', max_size = 8, mips = false}\n"
              "preset.normal = {quality = 'fast'}\n");
    EXPECT_EQ(setting("a.png", "max_size"), "4");
    EXPECT_EQ(setting("a.png", "mips"), "false");
    EXPECT_EQ(setting("a.png", "quality"), "fast");
    EXPECT_EQ(setting("a.png", "format"), "bc5");
}

TEST_F(Layers, APlatformGetsTheSettingsForWhatItIsLikeUnlessItHasItsOwn) {
    configure("platform.mini = {like = 'handheld'}\n"
              "platform.handheld = {like = 'pc', quality = 'fast'}\n"
              "[preset.color]\n"
              "platform.handheld.max_size = 512\n"
              "platform.pc = {max_size = 2048, mips = false}\n");
    EXPECT_EQ(setting("a.png", "max_size", "pc"), "2048");
    EXPECT_EQ(setting("a.png", "quality", "pc"), "normal");
    EXPECT_EQ(setting("a.png", "max_size", "mini"), "512");
    EXPECT_EQ(setting("a.png", "mips", "mini"), "false");
    EXPECT_EQ(setting("a.png", "quality", "mini"), "fast");
}

using ProjectFile = ProjectTest;

TEST_F(ProjectFile, HasDefaultsForEverything) {
    const project::Config& loaded = config();
    EXPECT_EQ(loaded.source, "content");
    EXPECT_EQ(loaded.output, "game");
    EXPECT_THAT(loaded.default_platforms, ElementsAre("pc"));
}

TEST_F(ProjectFile, NamesFoldersPlatformsAndLimits) {
    root.write("Art/src/a.png", "");
    configure("source = 'art\\src\\'\noutput = './out/'\nplatforms = ['PC', 'deck']\n[platform.deck]\n"
              "[limits]\nseconds = 1.5\nworker_memory_mb = 2\nmemory_budget_mb = 3");
    const project::Config& loaded = config();
    EXPECT_EQ(loaded.source, "Art/src");
    EXPECT_EQ(loaded.output, "out");
    EXPECT_THAT(loaded.default_platforms, ElementsAre("pc", "deck"));
    EXPECT_EQ(loaded.limits.seconds, 1.5);
    EXPECT_EQ(loaded.limits.worker_memory, 2 << 20);
    EXPECT_EQ(loaded.limits.memory_budget, 3 << 20);
}

TEST_F(ProjectFile, MarksTheRootForEveryFolderBelow) {
    touch({"x/y/a.png"});
    EXPECT_EQ(project::find_root(root / "content/x/y"), root.path());
}

TEST_F(ProjectFile, AndItsKinMayBeSavedOnWindows) {
    const std::string mark = "\xef\xbb\xbf";
    touch({"a.png", "b.png"});
    configure(mark + "[preset.color]\r\nmips = false\r\n");
    write(".smelt.toml", mark + "[[rule]]\r\nmatch = '*'\r\nmax_size = 4\r\n");
    write("a.png.asset", mark + "quality = 'fast'\r\n");
    EXPECT_EQ(setting("a.png", "mips"), "false");
    EXPECT_EQ(setting("a.png", "max_size"), "4");
    EXPECT_EQ(setting("a.png", "quality"), "fast");

    write("b.png.asset", mark + "\r\n\r\nmip = false\r\n");
    EXPECT_THAT(mistake(), StartsWith("content/b.png.asset:3: "));
}

} // namespace
} // namespace smelt::test
