// The real program on examples/dagor, and the sample game drawn by Mesa.

#include "cli/harness/locations.hpp"
#include "runtime/picture.hpp"
#include "runtime/programs.hpp"

#include <filesystem>

namespace smelt::test {
namespace {

namespace fs = std::filesystem;

const std::string example = std::string(source_path) + "/examples/dagor/";

struct Tank : Scenario {
    Picture draw(const std::string& data, Words words = {}) {
        words.insert(words.begin(),
                     {built_program("smelt-game"), data, "--screenshot", "a.bmp", "--width", "320", "--height", "240"});
        const Result result = run_in(*this, words);
        EXPECT_EQ(result.status, 0) << result.out;
        printed = result.out;
        return Picture(read("a.bmp"));
    }

    /// Which levels of detail are drawn from each of four distances.
    std::string levels_seen(const std::string& data) {
        std::string levels;
        for (const char* zoom : {"1", "4", "10", "50"}) {
            draw(data, {"--zoom", zoom});
            for (auto at = printed.find("level "); at != printed.npos; at = printed.find("level ", at + 1))
                levels += printed[at + 6];
        }
        return levels;
    }

    std::string printed;
};

TEST_F(Tank, TheExampleBuildsPacksAndIsDrawnWithItsTexturesAtFourLevels) {
    remove("smelt.toml");
    for (const std::string name : {"application.blk", "develop"})
        fs::copy(example + name, *this / name, fs::copy_options::recursive);
    const Result packed = smelt({"pack", "--werror"});
    ASSERT_EQ(packed.status, 0) << packed.err;
    EXPECT_THAT(list("packs/pc"), ElementsAre("tank.grp.pack", "textures.dxp.bin"));
    EXPECT_EQ(smelt({"dump", "game/pc/tank.skeleton", "--json"}).at("/joints/9/name"), "G2:barrel_b");

    const Picture tank = draw("packs/pc");
    EXPECT_GT(tank.count([](auto& p) { return p[1] > p[0] + 10 && p[1] > p[2] + 30; }), 2000) << "green paint";
    EXPECT_GT(tank.count([](auto& p) { return p[0] > p[1] + 8 && p[0] > p[2] + 40; }), 500) << "sand";
    EXPECT_EQ(tank.pixels, draw("game/pc").pixels);
    EXPECT_GT(tank.differences(draw("packs/pc", {"--show", "tank_body.mesh", "--show", "gun_a.mesh"})), 500);
    EXPECT_EQ(levels_seen("packs/pc"), "0123");
}

TEST_F(Tank, AnOrdinaryProjectTakesItsFilesAsLevels) {
    fs::create_directory(*this / "content");
    fs::copy(example + "develop/assets/textures", *this / "content/textures");
    for (const std::string level : {"0", "1", "2", "3"}) {
        const std::string name = "tank_body.lod0" + level + ".dag";
        fs::copy(fs::path(example) / "develop/assets/tank" / name, fs::path(path()) / "content" / name);
    }
    write("content/tank_body.asset", "type = 'model'\nlod = [{range = 25}, {range = 60}, {range = 150}, {}]\n");
    const Result built = build({"--werror"});
    ASSERT_EQ(built.status, 0) << built.err;
    EXPECT_THAT(products(),
                testing::IsSupersetOf({"tank_body.mesh", "tank_body.skeleton", "tank_body/armour.material"}));
    EXPECT_EQ(levels_seen("game/pc"), "0123");
    EXPECT_EQ(smelt({"convert", "content/tank_body.lod00.dag", "-o", "tank.glb"}).status, 0);
    EXPECT_EQ(smelt({"dump", "tank.glb", "--json"}).at("/nodes/0/name"), "hull");
}

} // namespace
} // namespace smelt::test
