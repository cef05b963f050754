#include "fixture.hpp"

#include <filesystem>

namespace smelt::test {
namespace {

using Rules = ProjectTest;

TEST_F(Rules, AnEmptyProjectFileMakesATextureOfEveryKindOfImage) {
    touch({"a.png", "b.tif", "c.TIFF", "d.tga", "e.jpg", "f.JPEG", "deep/er/g.bmp", "notes.txt"});
    EXPECT_THAT(names(), ElementsAre("a.png", "b.tif", "c.TIFF", "d.tga", "deep/er/g.bmp", "e.jpg", "f.JPEG"));
    EXPECT_EQ(product_of("deep/er/g.bmp"), "deep/er/g.dds");
    EXPECT_THAT(scan().unmatched, ElementsAre("notes.txt"));
}

TEST_F(Rules, TheNamePicksThePresetInAnyLetterCase) {
    const std::map<std::string, std::vector<std::string>> by_preset{
        {"normal", {"a_ddn.png", "b_N.png", "c_nrm.TGA", "D_NORMAL.PNG", "e_NormalGL.jpg", "f_nor_gl_2k.png"}},
        {"data",
         {"g_mask.png", "h_ORM.png", "i_rough.png", "j_Roughness.png", "k_metal.png", "l_Metallic.png", "m_AO.png",
          "n_height.png", "o_HeightMap.png", "p_MaskMap.png", "q_MetallicSmoothness.png", "r_disp_4k.tif"}},
        {"color", {"lemon.png", "helmet_metal_diff.png", "s_n/wall.png", "abnormal.png", "cacao.png"}}};
    for (const auto& [preset, files] : by_preset) {
        for (const std::string& file : files) {
            touch({file});
            EXPECT_EQ(preset_of(file), preset) << file;
        }
    }
}

TEST_F(Rules, BuiltInPresetsSuitTheirImages) {
    touch({"a.png", "a_n.png", "a_ao.png"});
    EXPECT_EQ(setting("a.png", "format"), "bc7");
    EXPECT_EQ(setting("a.png", "colorspace"), "srgb");
    EXPECT_EQ(setting("a_n.png", "format"), "bc5");
    EXPECT_EQ(setting("a_n.png", "renormalize"), "true");
    EXPECT_EQ(setting("a_ao.png", "format"), "bc4|bc7");
    EXPECT_EQ(setting("a_ao.png", "colorspace"), "linear");
    EXPECT_EQ(setting("a_ao.png", "alpha_weighted"), "false");
}

TEST_F(Rules, NormalsAreCheckedOnlyWhereTheNameChoseThePreset) {
    touch({"guessed_n.png", "told_n.png"});
    configure("rule = [{match = 'told*', preset = 'normal'}]");
    EXPECT_EQ(setting("guessed_n.png", "check_normals"), "true");
    EXPECT_EQ(setting("told_n.png", "check_normals"), "false");
}

TEST_F(Rules, TheFirstMatchWinsAlone) {
    touch({"a.png", "b.png"});
    configure("rule = [{match = 'a.png', max_size = 1}, {match = '*.png', max_size = 2, mips = false}]");
    EXPECT_EQ(setting("a.png", "max_size"), "1");
    EXPECT_EQ(setting("a.png", "mips"), "true");
    EXPECT_EQ(setting("b.png", "max_size"), "2");
}

TEST_F(Rules, ARuleWithNoTypeOrPresetKeepsTheBuiltInChoice) {
    touch({"a_n.png", "notes.txt"});
    configure("rule = [{match = '**', quality = 'fast'}]");
    EXPECT_EQ(preset_of("a_n.png"), "normal");
    EXPECT_EQ(setting("a_n.png", "quality"), "fast");
    EXPECT_THAT(scan().unmatched, ElementsAre("notes.txt"));
}

TEST_F(Rules, ATypeOverridesTheBuiltInChoice) {
    touch({"icon.png"});
    configure("rule = [{match = '*.png', type = 'copy'}]");
    EXPECT_EQ(type_of("icon.png"), "copy");
    EXPECT_EQ(product_of("icon.png"), "icon.png");
}

TEST_F(Rules, AStarStopsAtASlashAndTwoSpanAnyNumberOfFolders) {
    touch({"a.txt", "x/b.txt", "X.JSON", "x/y/z.json", "c.ini"});
    configure("rule = [{match = ['*.txt', '**/*.json'], type = 'copy'}]");
    EXPECT_THAT(names(), ElementsAre("X.JSON", "a.txt", "x/y/z.json"));
}

TEST_F(Rules, ARegexMustMatchTheWholePath) {
    touch({"a.txt", "A.TXT2", "x/a.txt"});
    configure(R"(rule = [{regex = 'A\.txt', type = 'copy'}])");
    EXPECT_THAT(names(), ElementsAre("a.txt"));
}

TEST_F(Rules, TheNearestFolderComesFirstAndMatchesRelativeToItself) {
    touch({"x/y/own.png", "x/y/parent.png", "x/y/root.png", "x/y/none.png", "own.png"});
    write("x/y/.smelt.toml", "rule = [{match = 'own.png', max_size = 1}]");
    write("x/.smelt.toml", "rule = [{match = 'y/{own,parent}.png', max_size = 2}]");
    configure("rule = [{match = '**/{own,parent,root}.png', max_size = 3}]");
    EXPECT_EQ(setting("x/y/own.png", "max_size"), "1");
    EXPECT_EQ(setting("x/y/parent.png", "max_size"), "2");
    EXPECT_EQ(setting("x/y/root.png", "max_size"), "3");
    EXPECT_EQ(setting("x/y/none.png", "max_size"), "16384");
    EXPECT_EQ(setting("own.png", "max_size"), "3");
}

TEST_F(Rules, InheritFalseStopsTheClimbButKeepsTheBuiltInRules) {
    touch({"x/y/z/a_n.png", "x/y/b.txt", "x/c.txt"});
    write("x/y/.smelt.toml", "inherit = false");
    write("x/.smelt.toml", "rule = [{match = '**/*.txt', type = 'copy'}]");
    configure("rule = [{match = '**/*.png', ignore = true}]");
    EXPECT_THAT(names(), ElementsAre("x/c.txt", "x/y/z/a_n.png"));
    EXPECT_EQ(preset_of("x/y/z/a_n.png"), "normal");
}

TEST_F(Rules, AnIgnoredFileIsNeitherAnAssetNorUnmatched) {
    touch({"wip/a.png", "wip/b.txt", "c.png"});
    configure("rule = [{match = 'wip/**', ignore = true, continue = true}]");
    EXPECT_THAT(names(), ElementsAre("c.png"));
    EXPECT_THAT(scan().unmatched, IsEmpty());
}

TEST_F(Rules, ContinueLetsLaterRulesMakeFurtherAssets) {
    touch({"a.png"});
    configure("rule = [{match = '*.png', type = 'copy', continue = true},"
              "        {match = '*.png', name = 'small.png', max_size = 8, continue = true}]");
    EXPECT_THAT(names(), ElementsAre("a.png", "a.png#2", "small.png"));
    EXPECT_EQ(product_of("a.png"), "a.png");
    EXPECT_EQ(product_of("a.png#2"), "a.dds");
    EXPECT_EQ(product_of("small.png"), "small.dds");
    EXPECT_EQ(asset("small.png").source, "content/a.png");
}

TEST_F(Rules, CapturesFillAnyTextOfARule) {
    touch({"ui/Logo.data.bc1.png"});
    write("ui/.smelt.toml", R"(rule = [{regex = '(.*)\.(.*)\.(.*)\.png', name = 'out/$1', preset = '$2', )"
                            "platform.pc.format = '$3'}]");
    EXPECT_EQ(product_of("ui/out/Logo"), "ui/out/Logo.dds");
    EXPECT_EQ(preset_of("ui/out/Logo"), "data");
    EXPECT_EQ(setting("ui/out/Logo", "format"), "bc1");
}

TEST_F(Rules, ACaptureCanGiveANumber) {
    touch({"a@64.png", "b@128.png"});
    configure(R"(rule = [{regex = '.*@(\d+)\.png', max_size = '$1'}])");
    EXPECT_EQ(setting("a@64.png", "max_size"), "64");
    EXPECT_EQ(setting("b@128.png", "max_size"), "128");
}

using AssetFiles = ProjectTest;

TEST_F(AssetFiles, OneNamedAfterAFileAdjustsItInAnyLetterCase) {
    touch({"rock.png", "moss.png"});
    write("Rock.PNG.Asset", "preset = 'data'\nid = 'r1'");
    EXPECT_THAT(names(), ElementsAre("moss.png", "rock.png"));
    EXPECT_EQ(preset_of("rock.png"), "data");
    EXPECT_EQ(preset_of("moss.png"), "color");
}

TEST_F(AssetFiles, OneCanGiveATypeToAnUnmatchedFileOrIgnoreAMatchedOne) {
    touch({"notes.txt", "draft.png"});
    write("notes.txt.asset", "type = 'copy'");
    write("draft.png.asset", "ignore = true");
    EXPECT_THAT(names(), ElementsAre("notes.txt"));
    EXPECT_THAT(scan().unmatched, IsEmpty());
}

TEST_F(AssetFiles, OneWithASourceIsAnAssetOfItsOwn) {
    touch({"art/Paint.dat"});
    write("units/tank.asset", "type = 'texture'\nsource = '..\\art\\paint.dat'");
    EXPECT_THAT(names(), ElementsAre("units/tank"));
    EXPECT_EQ(asset("units/tank").source, "content/art/Paint.dat");
    EXPECT_EQ(product_of("units/tank"), "units/tank.dds");
    EXPECT_THAT(scan().unmatched, IsEmpty());
}

TEST_F(AssetFiles, OneWhoseFileIsGoneIsAWarning) {
    write("rock.png.asset", "mips = false");
    EXPECT_THAT(warnings(), ElementsAre("content/rock.png.asset: there is no 'rock.png' for it to adjust"));
}

using Scan = ProjectTest;

TEST_F(Scan, PassesOverHiddenAndTemporaryFiles) {
    touch({"kept.txt", ".hidden.png", "._a.png", ".git/a.png", "a.png~", "~a.png", "#a.png#", "a.png.TMP", "a.png.bak",
           "a.swp", "a.blend1", "a.png.crdownload", "Thumbs.db", "Desktop.ini", "__MACOSX/a.png"});
    configure("rule = [{match = '**', type = 'copy'}]");
    EXPECT_THAT(names(), ElementsAre("kept.txt"));
    EXPECT_THAT(scan().unmatched, IsEmpty());
}

TEST_F(Scan, WarnsOfANameThatIsNotUtf8) {
    touch({"caf\xe9.png"});
    EXPECT_THAT(names(), IsEmpty());
    EXPECT_THAT(warnings(), ElementsAre(HasSubstr("isn't UTF-8")));
}

TEST_F(Scan, FollowsLinksButNotInALoop) {
    root.write("elsewhere/a.png", "");
    touch({"x/b.png"});
    std::filesystem::create_directory_symlink("../elsewhere", root / "content/linked");
    std::filesystem::create_directory_symlink("..", root / "content/x/up");
    EXPECT_THAT(names(), ElementsAre("linked/a.png", "x/b.png"));
    EXPECT_THAT(warnings(), ElementsAre("content/x/up: passed over, because it leads in a loop"));
}

TEST_F(Scan, FollowsALinkBelowALinkUnlessItCanLeadBack) {
    root.write("elsewhere/d.png", "");
    touch({"a/a.png", "b/b.png", "c/c.png"});
    const auto link = [&](const char* from, const char* to) {
        std::filesystem::create_directory_symlink(to, root / (std::string("content/") + from));
    };
    link("a/b", "../b");
    link("b/c", "../c");
    link("c/d", "../../elsewhere");
    EXPECT_THAT(names(), testing::IsSupersetOf({"a/b/c/c.png", "a/b/c/d/d.png"}));
    link("c/a", "../a");
    EXPECT_THAT(names(), testing::UnorderedElementsAre("a/a.png", "b/b.png", "c/c.png", "a/b/b.png", "b/c/c.png",
                                                       "c/a/a.png", "c/d/d.png", "b/c/d/d.png"));
}

TEST_F(Scan, LeavesOutAnOutputFolderAmongTheSources) {
    configure("source = '.'\nrule = [{match = '**', type = 'copy'}]");
    root.write("a.txt", "");
    root.write("game/pc/a.txt", "");
    EXPECT_THAT(names(), ElementsAre("a.txt"));
}

TEST_F(Scan, WarnsIfTheDefaultSourceFolderIsMissing) {
    EXPECT_THAT(warnings(), ElementsAre(StartsWith("content: there is no such folder")));
}

} // namespace
} // namespace smelt::test
