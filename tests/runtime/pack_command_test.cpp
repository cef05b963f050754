#include "runtime/packs.hpp"
#include "runtime/programs.hpp"

#include <nlohmann/json.hpp>

namespace smelt::test {
namespace {

using Json = nlohmann::json;

struct Packing : Demo {
    Result pack(Words words = {}) const {
        words.insert(words.begin(), {"pack", "--json"});
        return smelt(std::move(words));
    }

    std::map<std::string, Json> entries(const std::string& name) const {
        const Json json = Json::parse(smelt({"dump", "--json", "packs/pc/" + name}).out);
        std::map<std::string, Json> all;
        for (const Json& entry : json.at("entries")) all[entry["name"]] = entry;
        return all;
    }

    Words names(const std::string& name) const {
        Words all;
        for (const auto& entry : entries(name)) all.push_back(entry.first);
        return all;
    }

    void add_rules(const std::string& toml) const { configure(read("smelt.toml") + toml); }
};

TEST_F(Packing, HoldsEveryProductAndUnpacksToTheSame) {
    ASSERT_EQ(pack().status, 0);
    EXPECT_THAT(list("packs"), ElementsAre("pc/main.pack"));
    EXPECT_EQ(names("main.pack"), products());
    EXPECT_EQ(smelt({"unpack", "packs/pc/main.pack", "-o", "out"}).status, 0);
    EXPECT_EQ(snapshot("out"), snapshot("game/pc"));
}

TEST_F(Packing, EntriesHaveTypesIdsAndWhatTheyNeed) {
    write("content/robot.glb.asset", "id = 'whole'");
    write("content/robot/walk.anim.asset", "part_of = '../robot.glb'\nid = 'part'");
    pack();
    auto all = entries("main.pack");
    EXPECT_EQ(all["robot.mesh"]["dependencies"],
              Json::array({"robot.skeleton", "robot/glow.material", "robot/rubber.material", "robot/shell.material"}));
    EXPECT_EQ(all["robot/shell.material"]["dependencies"], Json::array({"robot_shell.dds"}));
    EXPECT_EQ(all["robot/walk.anim"]["dependencies"], Json::array({"robot.skeleton"}));
    EXPECT_EQ(Json::array({all["robot.mesh"]["id"], all["robot/walk.anim"]["id"], all["robot/wave.anim"]["id"]}),
              Json::array({"whole", "part", nullptr}));
    EXPECT_EQ(
        Json::array({all["robot/walk.anim"]["type"], all["robot_shell.dds"]["type"], all["data/yard.json"]["type"]}),
        Json::array({"animation", "texture", "copy"}));
}

TEST_F(Packing, CompressesWhereItPaysAndStoresTwinsOnce) {
    write("content/noise.json", random_text(9000, 1));
    write("content/twin.json", random_text(9000, 1));
    write("content/plain.json", std::string(9000, ' '));
    pack();
    auto all = entries("main.pack");
    EXPECT_EQ(all["noise.json"]["stored_size"], 9000);
    EXPECT_EQ(all["noise.json"]["offset"].get<int>() % 16, 0);
    EXPECT_EQ(all["noise.json"]["offset"], all["twin.json"]["offset"]);
    EXPECT_LT(all["plain.json"]["stored_size"], 100);
}

TEST_F(Packing, OneChangeCompressesOneEntryAndGivesAFreshPacksBytes) {
    pack();
    EXPECT_EQ(pack().at("/packs/0/compressed"), "0");
    write("content/props/crate.png", noise_png(1, 64));
    EXPECT_EQ(pack().at("/packs/0/compressed"), "1");
    const std::string repacked = read("packs/pc/main.pack");
    write("packs/pc/main.pack", std::string(repacked).replace(5000, 4, "oops"));
    EXPECT_THAT(smelt({"dump", "packs/pc/main.pack"}).err, HasSubstr("doesn't match its checksum"));
    EXPECT_EQ(smelt({"unpack", "packs/pc/main.pack", "-o", "out"}).status, 1);
    EXPECT_GT(std::stoi(pack({"-j1"}).at("/packs/0/compressed")), 20);
    EXPECT_TRUE(read("packs/pc/main.pack") == repacked);
}

TEST_F(Packing, RulesFoldersAndAssetFilesChooseThePackWithoutARebuild) {
    pack();
    add_rules("[[rule]]\nmatch = '**/*.png'\npack = 'Textures'\n");
    write("content/props/.smelt.toml", "pack = 'props'\n[[rule]]\nmatch = '*_rough.png'\nexport = false");
    write("content/props/crate.png.asset", "platform.pc.pack = 'crate'");
    write("content/robot/wave.anim.asset", "part_of = '../robot.glb'\npack = 'crate'");
    EXPECT_EQ(pack().at("/built"), "0");
    EXPECT_THAT(names("crate.pack"), ElementsAre("props/crate.dds", "robot/wave.anim"));
    EXPECT_THAT(names("props.pack"), ElementsAre("props/crate_normal.dds", "props/leaf.dds"));
    EXPECT_THAT(names("textures.pack"), testing::Contains("robot_shell.dds"));
    EXPECT_TRUE(has("game/pc/props/crate_rough.dds"));

    write("packs/pc/mine.pack", "");
    pack({"--set", "pack=all"});
    EXPECT_THAT(list("packs/pc"), ElementsAre("all.pack", "mine.pack"));
    write("content/props/crate.png.asset", "pack = '../up'");
    EXPECT_THAT(pack().err, HasSubstr("crate.png.asset:1: error: '../up' can't name a pack"));
}

TEST_F(Packing, WhatShipsMayNotRequireWhatDoesNot) {
    write("content/robot_shell.png.asset", "export = false");
    const Result refused = pack();
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err,
                HasSubstr("content/robot.glb: error: 'robot/shell.material' ships and requires 'robot_shell.dds'"));
    EXPECT_THAT(refused.err, HasSubstr("content/robot_shell.png.asset:1"));
    EXPECT_FALSE(has("packs"));
    write("content/robot.glb.asset", "export = false");
    EXPECT_EQ(pack().status, 0);
    EXPECT_THAT(names("main.pack"), testing::Each(Not(StartsWith("robot"))));
}

TEST_F(Packing, AFailedBuildLeavesThePacksAlone) {
    pack();
    const auto before = snapshot("packs");
    write("content/broken.png", "no image");
    write("content/new.png", noise_png(1));
    EXPECT_EQ(pack().status, 1);
    EXPECT_EQ(snapshot("packs"), before);
}

TEST_F(Packing, APatchOfOneTextureInAHundredIsThatTextureAndLittleMore) {
    for (int i = 0; i < 100; ++i) write("content/many/" + std::to_string(i) + ".png", noise_png(i, 32));
    pack({"-o", "released"});
    write("content/many/42.png", noise_png(1000, 32));
    remove("content/many/7.png");
    ASSERT_EQ(pack({"--patch-from", "released"}).status, 0);
    EXPECT_THAT(names("main.patch.pack"), ElementsAre("many/42.dds"));
    EXPECT_EQ(smelt({"dump", "--json", "packs/pc/main.patch.pack"}).at("/removed"), R"(["many/7.dds"])");
    EXPECT_LE(read("packs/pc/main.patch.pack").size(), read("game/pc/many/42.dds").size() + 4096);

    for (const std::string base : {"released/pc/main.pack", "packs/pc/main.pack"}) {
        rt::Store store;
        store.mount_pack((*this / base).c_str());
        ASSERT_EQ(store.mount_pack((*this / "packs/pc/main.patch.pack").c_str()).code, SMELT_OK);
        for (const std::string& name : products()) EXPECT_TRUE(text_of(store, name) == read("game/pc/" + name)) << name;
        EXPECT_FALSE(store.bytes("many/7.dds"));
    }
}

TEST_F(Packing, PatchingInPlaceKeepsTheOldPacksAndCoversNewAndEmptiedOnes) {
    write("content/data/.smelt.toml", "pack = 'old'");
    pack();
    const std::string released = read("packs/pc/old.pack");
    write("content/data/.smelt.toml", "pack = 'new'");
    ASSERT_EQ(pack({"--patch-from", "packs/pc"}).status, 0);
    EXPECT_THAT(list("packs/pc"),
                ElementsAre("main.pack", "main.patch.pack", "new.patch.pack", "old.pack", "old.patch.pack"));
    EXPECT_EQ(read("packs/pc/old.pack"), released);
    EXPECT_THAT(names("new.patch.pack"), ElementsAre("data/yard.json"));
    EXPECT_THAT(names("main.patch.pack"), IsEmpty());
    pack();
    EXPECT_THAT(list("packs/pc"), ElementsAre("main.pack", "new.pack"));
    EXPECT_EQ(pack({"--patch-from", "content"}).status, 2);
}

using Stats = Packing;

TEST_F(Stats, SumUpByTypeFolderPresetAndPack) {
    EXPECT_THAT(smelt({"stats"}).err, HasSubstr("Nothing has been built yet"));
    write("content/props/.smelt.toml", "pack = 'props'");
    build();
    std::size_t size = 0;
    for (const std::string& name : products()) size += read("game/pc/" + name).size();
    const Json stats = Json::parse(smelt({"stats", "--json", "--top", "2"}).out);
    const auto row = [&](const char* list, const char* name) {
        return *std::ranges::find(stats[list], Json(name), [](const Json& one) { return one["name"]; });
    };
    EXPECT_EQ(stats["total"]["size"], size);
    EXPECT_EQ(row("by_type", "texture")["assets"], 7);
    EXPECT_EQ(row("by_preset", "normal")["assets"], 2);
    EXPECT_EQ(row("by_pack", "props")["size"], row("by_folder", "props")["size"]);
    EXPECT_EQ(row("assets", "props/crate.png")["memory"], 87408);
    EXPECT_GT(row("assets", "yard.glb")["memory"], row("assets", "yard.glb")["size"]);
    EXPECT_EQ(row("assets", "robot_shell.png")["used_by"], Json::array({"robot.glb"}));
    EXPECT_EQ(stats["largest"].size(), 2);
    EXPECT_GE(stats["slowest"][0]["seconds"], stats["slowest"][1]["seconds"]);
    EXPECT_THAT(smelt({"stats", "props", "--by", "preset"}).out, testing::ContainsRegex("normal +pc +1 "));
}

TEST_F(Stats, AsCsvHoldNoFormula) {
    write("content/=1+2,\"x\".json", "{}");
    write("content/@sum/a.json", "{}");
    build();
    const std::string csv = smelt({"stats", "--csv"}).out;
    EXPECT_THAT(csv, StartsWith("name,platform,type,folder,preset,pack,products,size,memory,seconds,uses,used_by\r\n"));
    EXPECT_THAT(csv, HasSubstr("\r\n\"'=1+2,\"\"x\"\".json\",\"pc\",\"copy\",\"\",\"\",\"main\",1,2,2,"));
    EXPECT_THAT(smelt({"stats", "--csv", "--by", "folder"}).out, HasSubstr("\r\n\"'@sum\",\"pc\",1,1,2,2,"));
}

} // namespace
} // namespace smelt::test
