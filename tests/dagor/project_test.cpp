// How a Dagor project's files become assets, products and packs.

#include "dagor/fixture.hpp"

#include <filesystem>

namespace smelt::test {
namespace {

using testing::UnorderedElementsAre;

TEST_F(Dagor, ProductsAreNamedAfterAssetsWhereverTheyLie) {
    add_images({"props/deep/Wall.PNG", "moon.png", "sun.png", "star.png"});
    write("art/luna.TEX.blk", "name:t=\"MOON.png\"; convert:b=yes");
    write("art/props/old.res.blk", "className:t=tex; name:t=\"..\\sun.png\"; convert:b=yes");
    write("art/older.blk", "className:t=tex; name:t=star.png; convert:b=yes");
    write("art/notes.blk", "todo:t=nothing");
    write("art/CVS/skipped.png", "");
    EXPECT_EQ(smelt({"-C", "art/props", "build"}).status, 0);
    EXPECT_THAT(products(),
                ElementsAre("Wall.dds", "luna.dds", "moon.dds", "old.dds", "older.dds", "star.dds", "sun.dds"));
    EXPECT_EQ(build().counts(), "7 fresh");
    EXPECT_THAT(smelt({"status", "--unmatched"}).out, HasSubstr("notes.blk"));
}

TEST_F(Dagor, RulesAreTriedFromTheFilesFolderUpwards) {
    add_images({"a/both.png", "a/own_n.png", "a/deeper/up.png", "alone/none.png", "alone/below/nor.png", "off/no.png",
                "off/on/yes.png", "closed/in/not.png"});
    write("art/a/.folder.blk", textures_with("", "name:t=\"low_$1\"; exclude:t='_N\\.'; stopProcessing:b=no") +
                                   rule("find:t='_n'; name:t='found$&'; className:t=TEX; contents{convert:b=yes}"));
    write("art/alone/.folder.blk", "inherit_rules:b=no");
    write("art/off/.Folder.blk", "scan_assets:b=no");
    write("art/closed/.folder.blk", "scan_folders:b=no");
    EXPECT_THAT(rebuilt(), UnorderedElementsAre("low_both", "both", "found_n", "low_up", "up", "yes"));
}

TEST_F(Dagor, CapturesAndTagsReachTheContents) {
    write("art/.folder.blk", rule(R"(find:t="^(.*)_(.*)\.spark$"; className:t=fx
        contents{ rate:i=1; deep{ of:t="$2 of $1" } "tag:Big"{ rate:i=9; deep{ more:t="$1" } } })"));
    write("art/fire_red.spark", "");
    write("art/big/smoke_grey.spark", "");
    build();
    EXPECT_EQ(read("game/pc/fire.fx.blk"), "name:t=\"fire_red.spark\"\nrate:i=1\ndeep{\n  of:t=\"red of fire\"\n}\n");
    EXPECT_EQ(read("game/pc/smoke.fx.blk"),
              "name:t=\"smoke_grey.spark\"\nrate:i=9\ndeep{\n  of:t=\"grey of smoke\"\n  more:t=\"smoke\"\n}\n");
}

TEST_F(Dagor, AClashWithinAClassNamesBothFiles) {
    add_images({"a/wall.png", "bb/WALL.png", "fine.png"});
    const Result result = build();
    EXPECT_EQ(result.counts(), "1 built, 1 failed");
    EXPECT_THAT(result.err, HasSubstr("'art/a/wall.png' and 'art/bb/WALL.png'"));

    for (const auto& [flag, source] :
         {std::pair{"ignoreDupAsset", "art/a/wall.png"}, {"overrideDupAsset", "art/bb/WALL.png"}}) {
        write("art/.folder.blk", textures_with("", flag + std::string(":b=yes")));
        EXPECT_EQ(build().status, 0);
        EXPECT_THAT(smelt({"explain", "wall"}).out, HasSubstr(source));
    }
}

TEST_F(Dagor, AnAssetFileReplacesAVirtualAssetAndAClashAcrossClassesWarns) {
    add_images({"wall.png"});
    write("art/z/wall.tex.blk", "name:t=../wall.png; convert:b=yes; hqMip:i=1");
    write("art/wall.fx.blk", "");
    const Result result = build();
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err, HasSubstr("warning: the tex 'wall' has the name of the fx from 'art/wall.fx.blk'"));
    EXPECT_THAT(result.each("name"), UnorderedElementsAre("wall:tex", "wall:fx"));
    EXPECT_EQ(dump("pc/wall.dds", "/width"), "8");
}

TEST_F(Dagor, EditingAnIncludeOrAParentsRulesRebuildsExactlyTheAffected) {
    add_images({"top.png", "a/inner.png", "b/own.png", "b/other.png"});
    write("shared/look.blk", "fmt:t=DXT1");
    write("art/b/.folder.blk", textures_with("fmt:t=DXT5"));
    write("art/b/own.tex.blk", "name:t=own.png; convert:b=yes\ninclude \"#\\Shared\\LOOK.blk\"");
    build();
    write("shared/look.blk", "\xef\xbb\xbf// the same\r\nfmt:t=\"dxt1\"\r\n");
    EXPECT_THAT(rebuilt(), IsEmpty());
    write("shared/look.blk", "fmt:t=ARGB");
    EXPECT_THAT(rebuilt(), ElementsAre("own"));
    write("art/.folder.blk", textures_with("fmt:t=DXT1; hqMip:i=1"));
    EXPECT_THAT(rebuilt(), UnorderedElementsAre("top", "inner"));
}

TEST_F(Dagor, IncludesStartAtTheFileTheRootOrAMountPoint) {
    write("application.blk", read("application.blk") + "mountPoints{ '%lib'{forSource:t='%up/lib'} '%up':t='..' }");
    write("lib/a.blk", "a:i=1");
    write("develop/b.blk", "b:i=2");
    write("art/base.blk", "className:t=fx");
    write("art/x.fx.blk", "include '%lib/a.blk'\ninclude '#/b.blk'\ninclude base.blk\ninclude '%appDir/lib/a.blk'");
    EXPECT_THAT(rebuilt(), ElementsAre("x"));
    EXPECT_EQ(read("game/pc/x.fx.blk"), "a:i=1\nb:i=2\nclassName:t=\"fx\"\na:i=1\n");
    EXPECT_EQ(smelt({"-C", "art", "dump", "x.fx.blk"}).out, read("game/pc/x.fx.blk"));
}

TEST_F(Dagor, AMistakeInAnAssetFailsItAloneAtItsLine) {
    add_images({"fine.png"});
    for (const auto& [file, text, message] : std::vector<std::array<std::string, 3>>{
             {"x.tex.blk", "name:t=fine.png\nfmt:t=DXT7", "art/x.tex.blk:2: error: fmt can't be"},
             {"x.tex.blk", "\nname:t=none.png", "art/x.tex.blk:2: error: there is no file 'art/none.png'"},
             {"x.tex.blk", "\n\ninclude X.tex.blk", "art/x.tex.blk:3: error: includes go round in a cycle"},
             {"x.dynmodel.blk", "", "has no lod{}"},
             {"x.prefab.blk", "a{", "art/x.prefab.blk:1: error: this block isn't closed"},
             {"x.prefap.blk", "", "did you mean 'prefab'"}}) {
        write("art/" + file, text);
        const Result result = build();
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.err, HasSubstr(message));
        EXPECT_THAT(products(), ElementsAre("fine.dds"));
        remove("art/" + file);
    }
}

TEST_F(Dagor, AMistakeInTheRulesStopsTheBuildAndCostsNoProduct) {
    add_images({"fine.png"});
    build();
    write("art/.folder.blk", rule("\nfind:t=\"a)(b\""));
    const Result result = build();
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("art/.folder.blk:3: error: bad pattern"));
    EXPECT_THAT(products(), ElementsAre("fine.dds"));
}

TEST_F(Dagor, PlatformBlocksOverrideKeyByKey) {
    add_images({"wall.png", "desk.png"});
    configure("platforms = ['pc', 'android', 'low']\n[platform.low]\nlike = 'pc'");
    write("art/.folder.blk", textures_with("hqMip:i=2; PC{hqMip:i=1} 'PC~low'{hqMip:i=3}"));
    write("art/desk.tex.blk", "name:t=desk.png; convert:b=yes; export_and:b=no");
    EXPECT_EQ(build().status, 0);
    EXPECT_EQ(dump("pc/wall.dds", "/width"), "8");
    EXPECT_EQ(dump("android/wall.dds", "/width"), "4");
    EXPECT_EQ(dump("low/wall.dds", "/width"), "2");
    EXPECT_THAT(list("game/android"), ElementsAre("wall.dds"));
    EXPECT_THAT(smelt({"explain", "wall"}).out, HasSubstr("art/.folder.blk:4"));
}

TEST_F(Dagor, TheProjectLimitsTextures) {
    add_images({"wall.png"});
    set_export("rtMipGenAllowed:b=no } build{ tex{ defMaxTexSz:i=4 }");
    build();
    EXPECT_EQ(dump("pc/wall.dds", "/width"), "4");
    EXPECT_THAT(smelt({"explain", "wall"}).out, HasSubstr("application.blk:5"));
    write("art/.folder.blk", textures_with("rtMipGen:b=yes; hqmip:i=1"));
    const Result result = build();
    EXPECT_THAT(result.err, HasSubstr("art/.folder.blk:4: error: 'wall' has rtMipGen"));
    EXPECT_THAT(result.err, HasSubstr("did you mean 'hqMip'"));
}

TEST_F(Dagor, APlainBlkWithNoClassIsNotJudgedAsAnAsset) {
    write("art/base.blk", "size:i=1");
    write("art/hot.blk", "include base.blk\n'@override:rate':i=2");
    write("art/fire.fx.blk", "rate:i=1\ninclude hot.blk");
    EXPECT_THAT(build().err, Not(HasSubstr("finds nothing")));

    write("art/game.blk", "include '%engine/settings.blk'");
    const Result result = build();
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err, HasSubstr("art/game.blk:1: warning:"));
    write("art/game.blk", "className:t=fx\ninclude '%engine/settings.blk'");
    EXPECT_EQ(build().status, 1);
}

TEST_F(Dagor, ABadSwizzleIsReportedAtItsLine) {
    add_images({"wall.png"});
    write("art/.folder.blk", textures_with("swizzleARGB:t=RAG0\nPC{ swizzleARGB:t=XYZ }"));
    EXPECT_THAT(build().err, HasSubstr("art/.folder.blk:5: error: swizzleARGB can't be"));
}

TEST_F(Dagor, APlatformMayHaveItsOwnFirstLevel) {
    write("art/fine.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\nf 2 4 3\n");
    write("art/coarse.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write("art/barn.rendinst.blk", "lod{ fname:t=fine.obj } and{ lod{ fname:t=coarse.obj } }");
    EXPECT_EQ(build({"--platform", "android"}).status, 0);
    const std::string alone = read("game/android/barn.mesh");
    EXPECT_EQ(build({"--platform", "pc", "--platform", "android"}).status, 0);
    EXPECT_EQ(read("game/android/barn.mesh"), alone);
    EXPECT_NE(read("game/pc/barn.mesh"), alone);
}

TEST_F(Dagor, WhatIsNotExportedIsListedAndNotShipped) {
    add_images({"draft/sketch.png", "draft/done/final.png"});
    write("art/draft/.folder.blk", "exported:b=no");
    write("art/house.prefab.blk", "");
    EXPECT_EQ(smelt({"pack"}).status, 0);
    EXPECT_THAT(products(), ElementsAre("final.dds"));
    EXPECT_THAT(list("packs/pc"), ElementsAre("main.dxp.bin"));
    EXPECT_THAT(smelt({"status", "--json"}).each("type"), UnorderedElementsAre("prefab", "texture", "texture"));
}

TEST_F(Dagor, ProductsAndPacksFollowTheDestination) {
    add_images({"wall.png"});
    build();
    set_export("destination{ PC:t='game\\content/res'; allow_patch:b=no }");
    EXPECT_EQ(smelt({"pack"}).status, 0);
    EXPECT_THAT(list("game/content/res"), ElementsAre("main.dxp.bin", "wall.dds"));
    EXPECT_FALSE(has("game/pc/wall.dds"));
    EXPECT_EQ(smelt({"clean", "--platform", "pc", "--json"}).at("/removed"), "1");

    set_export("destination{ PC:t=out }");
    EXPECT_EQ(build({"--platform", "pc", "--platform", "ios"}).status, 0);
    EXPECT_TRUE(has("out/wall.dds") && has("game/ios/wall.dds"));
    EXPECT_EQ(build().counts(), "1 fresh");
}

TEST_F(Dagor, PacksAreNamedByFoldersAndAssets) {
    set_export(
        "stripPrefix:t=art; defaultDdsxTexPack:t='base.dxp.bin'; folderDefaults{ ddsxTexPack:t='*parent'; gameResPack:t='*parent' }");
    add_images(
        {"top.png", "a/x/a1.png", "b/x/b1.png", "c/x/y/c1.png", "d/x/d1.png", "e/x/e1.png", "f/f1.png", "g/g1.png"});
    write("art/a/.folder.blk", "export{ ddsxTexPack:t='*name'; gameResPack:t=things }");
    write("art/b/.folder.blk", "export{ ddsxTexPack:t='*name_src'; ddsxTexPackPrefix:t='pre_' }");
    write("art/c/x/.folder.blk", "export{ ddsxTexPack:t='*path' }");
    write("art/d/.folder.blk", "export{ ddsxTexPack:t='*path_src' }");
    write("art/e/.folder.blk", "export{ ddsxTexPack:t='Extra.dxp.bin'; package:t=addon }");
    write("art/f/f1.tex.blk", "name:t=f1.png; convert:b=yes; ddsxTexPack:t=mine");
    write("art/g/.folder.blk", "export{ ddsxTexPack:t='' }");
    write("art/a/x/fire.fx.blk", "");
    EXPECT_EQ(smelt({"pack"}).status, 0);
    EXPECT_THAT(list("packs/pc"), ElementsAre("a.dxp.bin", "addon/extra.dxp.bin", "base.dxp.bin", "c/x.dxp.bin",
                                              "d/x.dxp.bin", "mine.dxp.bin", "pre_x.dxp.bin", "things.grp.pack"));
    write("art/g/.folder.blk", "export{ ddsxTexPack:t='../out' }");
    EXPECT_THAT(build().err, HasSubstr("outside the folder of packs"));
}

TEST_F(Dagor, SeveralBasesShareOneSetOfNames) {
    write("application.blk", "assets{ base:t=art; base:t='More/art' }");
    write("more/art/fire.fx.blk", "");
    add_images({"wall.png"});
    std::filesystem::create_directory_symlink("..", *this / "more/art/loop");
    EXPECT_THAT(rebuilt(), ElementsAre("fire", "wall"));
    EXPECT_THAT(rebuilt({"--force", "more"}), ElementsAre("fire"));
}

TEST_F(Dagor, NamingASharedBlkSelectsTheAssetsThatItShapes) {
    write("shared/format.inc", "fmt:t=DXT5");
    write("shared/texture.blk", "convert:b=yes\ninclude \"format.inc\"");
    write("shared/unused.blk", "");
    write("art/town/.folder.blk", textures_with("include \"#/shared/format.inc\""));
    write("art/gate.tex.blk", "name:t=\"gate.png\"\ninclude \"../shared/texture.blk\"");
    add_images({"gate.png", "rock.png", "town/old/wall.png"});
    EXPECT_THAT(rebuilt({"art/town/.folder.blk"}), ElementsAre("wall"));
    EXPECT_THAT(rebuilt({"shared/texture.blk"}), ElementsAre("gate"));
    EXPECT_THAT(smelt({"deps", "--json", "shared/format.inc"}).each("name"),
                testing::UnorderedElementsAre("gate", "wall"));
    EXPECT_THAT(rebuilt({"application.blk"}), ElementsAre("rock"));
    EXPECT_THAT(build({"shared/unused.blk"}).err, HasSubstr("no asset is made from"));
}

TEST_F(Dagor, AProjectWithItsOwnSourcesIsNotTakenForOne) {
    configure("");
    write("content/a.png", noise_png(1));
    EXPECT_THAT(rebuilt(), ElementsAre("a.png"));
}

TEST_F(Dagor, EveryBlkOfTheCorpusIsRead) {
    const auto corpus = corpus_path("dagor");
    if (!corpus) GTEST_SKIP();
    int count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(*corpus)) {
        if (!entry.path().string().ends_with(".blk")) continue;
        const Result result = smelt({"dump", entry.path()});
        EXPECT_EQ(result.status, 0) << result.err;
        write("again.blk", result.out);
        EXPECT_EQ(smelt({"dump", "again.blk"}).out, result.out);
        ++count;
    }
    EXPECT_GE(count, 17);
}

} // namespace
} // namespace smelt::test
