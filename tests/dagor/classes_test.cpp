// Classes that Smelt has no compiler for, and the agent.

#include "dagor/fixture.hpp"

namespace smelt::test {
namespace {

TEST_F(Dagor, AClassWithNoCompilerShipsItsResolvedBlkWithOneWarning) {
    write("art/base.blk", "rate:i=1");
    write("art/fire.fx.blk", "include base.blk\n'@override:rate':i=2 // hot");
    write("art/smoke.fx.blk", "");
    const Result result = build();
    EXPECT_EQ(read("game/pc/fire.fx.blk"), "rate:i=2\n");
    EXPECT_THAT(result.err, HasSubstr("the class fx has no compiler"));
    EXPECT_EQ(result.err.find("warning"), result.err.rfind("warning"));
}

TEST_F(Dagor, ALuaRuleCompilesAClass) {
    write("smelt.lua", "build('*.fx'):using(function(asset) return asset:embed(asset.name .. '.blk'):upper() end)");
    write("art/base.blk", "rate:i=1");
    write("art/deep/fire.fx.blk", "include ../base.blk");
    EXPECT_THAT(smelt({"pack"}).err, Not(HasSubstr("warning")));
    EXPECT_THAT(products(), ElementsAre("fire.fx"));
    EXPECT_THAT(list("packs/pc"), ElementsAre("main.grp.pack"));
    write("art/base.blk", "rate:i=2");
    build();
    EXPECT_EQ(read("game/pc/fire.fx"), "RATE:I=2\n");
}

TEST_F(Dagor, APluginCompilesTheClassOfItsName) {
    write("probe.so", load(PROBE_PATH));
    configure("plugins = ['probe.so']");
    write("art/script.txt", "setting count");
    write("art/a.probe.blk", "name:t=script.txt; count:i=3; PC{count:i=4}");
    EXPECT_EQ(build().status, 0);
    EXPECT_EQ(read("game/pc/a.out"), "0 4 0 '';");

    write("art/b.probe.blk", "");
    EXPECT_EQ(build().status, 0);
    EXPECT_TRUE(has("game/pc/b.out"));
}

TEST_F(Dagor, TheAgentFollowsRulesIncludesAndNewFiles) {
    add_images({"wall.png"});
    write("look.blk", "hqMip:i=0");
    write("art/.folder.blk", textures_with("include ../look.blk"));
    const Agent agent(*this);
    const auto reaches_width = [&](const std::string& name, const std::string& width) {
        return eventually([&] { return dump("pc/" + name + ".dds", "/width") == width; });
    };
    ASSERT_TRUE(reaches_width("wall", "16"));
    write("look.blk", "hqMip:i=1");
    EXPECT_TRUE(reaches_width("wall", "8"));
    add_images({"new/door.png"});
    EXPECT_TRUE(reaches_width("door", "8"));
    write("art/new/.folder.blk", textures_with("hqMip:i=2"));
    EXPECT_TRUE(reaches_width("door", "4"));
}

TEST_F(Dagor, TheBrowserSavesToTheBlk) {
    add_images({"wall.png", "door.png"});
    write("art/door.tex.blk", "// Front\r\nname:t=door.png\r\nconvert:b=yes; fmt:t=ARGB // for now\r\n");
    const Agent agent(*this);
    ASSERT_TRUE(agent.comes_to_rest());
    EXPECT_EQ(agent.get("/api/asset?name=door").at("/settings/fmt/own"), "true");

    const std::string change = R"({"name": "door", "settings": {"fmt": "dxt5", "mipFilter": "filterkaiser"}})";
    const Result preview = agent.post("/api/preview", change);
    EXPECT_EQ(preview.at("/settings/fmt/value"), "dxt5");
    EXPECT_EQ(preview.at("/texture/format"), "bc3");
    EXPECT_EQ(agent.post("/api/settings", change).at("/file"), "art/door.tex.blk");
    EXPECT_EQ(
        read("art/door.tex.blk"),
        "// Front\r\nname:t=door.png\r\nconvert:b=yes; fmt:t=\"DXT5\" // for now\r\nmipFilter:t=\"filterKaiser\"\r\n");

    EXPECT_EQ(agent.post("/api/settings", R"({"name": "wall", "settings": {"name": "/etc/passwd"}})").status, 400);
    EXPECT_EQ(agent.post("/api/settings", R"({"name": "wall", "only_for": "pc", "settings": {"hqMip": 1}})").status,
              200);
    EXPECT_EQ(read("art/wall.tex.blk"), "name:t=\"wall.png\"\nconvert:b=yes\nfmt:t=\"DXT1\"\nPC{\n  hqMip:i=1\n}\n");
    EXPECT_TRUE(eventually([&] { return dump("pc/wall.dds", "/width") == "8"; }));
    EXPECT_THAT(list("art"), ElementsAre(".folder.blk", "door.png", "door.tex.blk", "wall.png", "wall.tex.blk"));
}

TEST_F(Dagor, SavingARangeChangesNothingElse) {
    write("art/barn.lod00.dag", "");
    write("art/barn.rendinst.blk", "lod{ range:r=10; } // near\nlod{\n  range:r=50 // far\n}\nallowProxyMat:b=yes\n");
    const Agent agent(*this);
    ASSERT_TRUE(agent.comes_to_rest());
    agent.post("/api/settings", R"({"name": "barn", "settings": {"lod": [{"range": 10, "fname": "barn.lod00.dag"},
                                                                         {"range": 75, "fname": "barn.lod01.dag"}]}})");
    EXPECT_EQ(read("art/barn.rendinst.blk"),
              "lod{ range:r=10; } // near\nlod{\n  range:r=75 // far\n}\nallowProxyMat:b=yes\n");
}

TEST_F(Dagor, WhatIsSavedIsWhatHolds) {
    configure("[platform.low]\nlike = 'pc'");
    add_images({"a.png"});
    write("art/look.blk", "addrU:t=clamp");
    const std::string start = "name:t=a.png; convert:b=yes\n";
    write("art/a.tex.blk", start + "include look.blk\nanisotropy:i=4\n");
    write("art/b.tex.blk", start + "PC{ gamma:r=1 }\n");
    write("art/c.tex.blk", start + "'PC~low'{ hqMip:i=2; }\n");
    const Agent agent(*this, {"--platform", "low"});
    ASSERT_TRUE(agent.comes_to_rest());

    EXPECT_EQ(agent.post("/api/settings", R"({"name": "a", "settings": {"swizzleARGB": "QQ"}})").status, 400);
    agent.post("/api/settings", R"({"name": "a", "settings": {"anisotropy": -1, "addrU": ""}})");
    EXPECT_EQ(read("art/a.tex.blk"), start + "include look.blk\n\"@override:addrU\":t=\"\"\n");
    agent.post("/api/settings", R"({"name": "b", "only_for": "low", "settings": {"hqMip": 1}})");
    EXPECT_EQ(read("art/b.tex.blk"), start + "PC{ gamma:r=1 }\nPC~low{\n  gamma:r=1\n  hqMip:i=1\n}\n");
    agent.post("/api/settings", R"({"name": "c", "only_for": "low", "settings": {"hqMip": 1}})");
    EXPECT_EQ(read("art/c.tex.blk"), start + "'PC~low'{ hqMip:i=1; }\n");
}

} // namespace
} // namespace smelt::test
