#include "fixture.hpp"

namespace smelt::test {
namespace {

struct Move : Models {
    Move() { write("content/wood.png", noise_png(1)); }

    /// Moves, and then builds with nothing to compile.
    void move(const std::string& from, const std::string& to) const {
        ASSERT_EQ(build({"--werror"}).status, 0);
        const Result moved = smelt({"mv", from, to});
        ASSERT_EQ(moved.status, 0) << moved.err;
        EXPECT_THAT(moved.err, Not(HasSubstr("warning")));
        const Result result = build({"--werror"});
        EXPECT_EQ(result.at("/built") + result.at("/failed"), "00") << result.err;
    }
};

TEST_F(Move, TakesTheAssetFileAndMendsMaterialsAndRoots) {
    configure("roots = ['wood.png', 'walls'] # 'wood.png'");
    write("content/wood.png.asset", "id = 'x'\nformat = 'bc1'");
    write("content/walls/a.material",
          "# 'wood.png'\r\n[textures]\r\nalbedo = 'wood.png'\r\nmask = {file = \"../Wood.png\"}\r\n"
          "[parameters]\r\nnote = 'wood.png'\r\n");
    move("content/wood.png", "content/maps/oak.png");
    EXPECT_THAT(list("content"), ElementsAre("maps/oak.png", "maps/oak.png.asset", "walls/a.material"));
    EXPECT_EQ(read("content/walls/a.material"),
              "# 'wood.png'\r\n[textures]\r\nalbedo = \"maps/oak.png\"\r\nmask = {file = "
              "\"../maps/oak.png\"}\r\n[parameters]\r\nnote = 'wood.png'\r\n");
    EXPECT_EQ(read("smelt.toml"), "roots = [\"maps/oak.png\", 'walls'] # 'wood.png'");
    EXPECT_THAT(products(), ElementsAre("maps/oak.data.dds", "maps/oak.dds", "walls/a.material"));
}

TEST_F(Move, TakesAModelsPartsAndTheFilesThatItNeeds) {
    write_crate(*this, "content/crate.obj", "wood.png");
    smelt({"import", "content/crate.obj"});
    move("crate.obj", "props/box.obj");
    EXPECT_THAT(list("content/props"), ElementsAre("box.obj", "box.obj.asset", "box/Wood.material.asset", "crate.mtl"));
    EXPECT_THAT(read("content/props/box/Wood.material.asset"), HasSubstr("part_of = \"../box.obj\""));
    EXPECT_EQ(in("props/box/Wood.material", "/textures/base_color/file"), "wood.dds");
}

TEST_F(Move, RedirectsAModelToARenamedTexture) {
    write_crate(*this, "content/crate.obj", "wood.png");
    const std::string before = read("content/crate.mtl");
    move("wood.png", "oak.png");
    move("oak.png", "maps/ash.png");
    EXPECT_EQ(in("crate/Wood.material", "/textures/base_color/file"), "maps/ash.dds");
    EXPECT_EQ(read("content/crate.mtl"), before);
    EXPECT_EQ(read("content/crate.obj.asset"), "\n[[texture]]\nname = \"wood.png\"\nfile = \"maps/ash.png\"\n");
}

TEST_F(Move, KeepsAModelOnItsOwnTextureAndMaterial) {
    write_crate(*this, "content/a/crate.obj", "wood.png");
    write("content/a/crate.obj.asset", "texture_prefix = 'low_'\ntexture = []");
    write("content/a/low_wood.png", noise_png(2));
    write("content/b/low_wood.png", noise_png(3));
    write("content/a/hero.glb", hero());
    write("content/a/Skin.material", "");
    move("a/crate.obj", "b/");
    move("a/hero.glb", "b/");
    EXPECT_EQ(in("b/crate/Wood.material", "/textures/base_color/file"), "a/low_wood.dds");
    EXPECT_EQ(in("b/hero.mesh", "/materials/0/product"), "a/Skin.material");
}

TEST_F(Move, KeepsLevelsOfDetailWithTheirAssetFile) {
    for (const std::string level : {"0", "1"}) write_crate(*this, "content/tree.lod0" + level + ".obj", "wood.png");
    write("content/tree.asset", "type = 'model'\nlod = [{range = 5}, {}]");
    build();
    ASSERT_EQ(smelt({"mv", "tree.asset", "plants/oak.asset"}).status, 0);
    EXPECT_THAT(list("content/plants"), ElementsAre("crate.mtl", "oak.asset", "oak.lod00.obj", "oak.lod01.obj"));
    EXPECT_EQ(build({"--werror"}).status, 0);
}

TEST_F(Move, MendsPathsThatStartAtAnAssetsSource) {
    configure("[[rule]]\nmatch = 'hats/*.glb'\nskeleton = '../arm.glb'");
    for (const std::string name : {"body", "arm", "hats/cap"}) write("content/" + name + ".glb", hero());
    write("content/robot.asset",
          "source = 'body.glb'\nattach = [{to = 'hand', node = 'hips', file = 'arm.glb', prefix = 'A'}]");
    build();
    smelt({"mv", "body.glb", "parts/"});
    smelt({"mv", "arm.glb", "limb.glb"});
    EXPECT_THAT(read("content/robot.asset"), HasSubstr("file = \"../limb.glb\""));
    EXPECT_EQ(build({"--werror"}).status, 0);
}

TEST_F(Move, WarnsOfModelsThatItKnowsNothingAbout) {
    write_crate(*this, "content/crate.obj", "wood.png");
    EXPECT_THAT(smelt({"mv", "wood.png", "oak.png"}).err, HasSubstr("the references inside 1 source weren't checked"));
}

TEST_F(Move, TakesWholeFoldersAndMendsWhatLeadsOutOfThem) {
    write("content/walls/a.material", "textures = {albedo = '../wood.png', ao = 'ao_mask.png'}");
    write("content/walls/ao_mask.png", noise_png(2));
    move("content/walls", "content/level/");
    EXPECT_EQ(read("content/level/walls/a.material"), "textures = {albedo = \"../../wood.png\", ao = 'ao_mask.png'}");
}

TEST_F(Move, MendsAnIncludeAndASkeletonsName) {
    write("content/a.frag", "#version 450\n#include \"lib.glsl\"\nvoid main() {}\n");
    write("content/lib.glsl", "");
    write("content/hero.glb", hero());
    write("content/hat.asset", "source = 'hero.glb'\nskeleton = 'hero.skeleton'");
    build();
    smelt({"mv", "lib.glsl", "shared/"});
    smelt({"mv", "hero.glb", "cast/knight.glb"});
    EXPECT_THAT(read("content/a.frag"), HasSubstr("#include \"shared/lib.glsl\""));
    EXPECT_EQ(read("content/hat.asset"), "source = \"cast/knight.glb\"\nskeleton = \"knight.skeleton\"");
    EXPECT_EQ(build({"--werror"}).status, 0);
}

TEST_F(Move, ChangesOnlyLetterCaseIfAsked) {
    move("wood.png", "Wood.png");
    EXPECT_THAT(products(), ElementsAre("Wood.dds"));
}

TEST_F(Move, NeverReplacesAFileOrLeavesTheSources) {
    write("content/Oak.png", noise_png(2));
    const auto before = snapshot("content");
    EXPECT_THAT(smelt({"mv", "wood.png", "oak.png"}).err, HasSubstr("'content/Oak.png' is in the way"));
    EXPECT_EQ(smelt({"mv", "wood.png", "../wood.png"}).status, 2);
    EXPECT_EQ(smelt({"mv", "nothing.png", "x.png"}).status, 2);
    EXPECT_EQ(smelt({"mv", "--dry-run", "--json", "wood.png", "x.png"}).at("/moved/0/to"), "content/x.png");
    EXPECT_EQ(snapshot("content"), before);
}

} // namespace
} // namespace smelt::test
