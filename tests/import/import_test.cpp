#include "fixture.hpp"

#include <filesystem>

namespace smelt::test {
namespace {

struct Import : Models {
    Import() {
        write("content/.keep", "");
        write("exports/hero.glb", hero());
        write_crate(*this, "exports/crate.obj", "maps/wood.png");
        write("exports/maps/wood.png", noise_png(1));
    }

    Result import(Words words) const {
        words.insert(words.begin(), {"import", "--json"});
        return smelt(words);
    }
};

TEST_F(Import, ListsItsAssetsAndChangesNothingInTheFirstPhase) {
    const auto before = snapshot("");
    const Result result = import({"exports/hero.glb", "--dry-run"});
    EXPECT_THAT(result.each("name"), ElementsAre("hero.glb", "hero.skeleton", "hero/Skin.material",
                                                 "hero/bumps.texture", "hero/paint.texture", "hero/wave.anim"));
    EXPECT_THAT(result.each("type"), ElementsAre("animation", "material", "mesh", "skeleton", "texture", "texture"));
    EXPECT_EQ(snapshot(""), before);
}

TEST_F(Import, WritesTheSourceWhatItNeedsAndAnAssetFileForEachAsset) {
    ASSERT_EQ(import({"exports/crate.obj", "--to", "props"}).status, 0);
    EXPECT_THAT(list("content/props"),
                ElementsAre("crate.mtl", "crate.obj", "crate.obj.asset", "crate/Wood.material.asset", "maps/wood.png",
                            "maps/wood.png.asset"));
    EXPECT_THAT(read("content/props/crate/Wood.material.asset"),
                testing::MatchesRegex("id = \"[-0-9a-f]{36}\"\npart_of = \"../crate.obj\"\n"));
    EXPECT_EQ(build({"--werror"}).counts(), "2 built");
}

TEST_F(Import, MakesOnlyTheChosenTypesAndAddsMoreLater) {
    import({"exports/hero.glb", "--types", "skeleton,animation", "--to", "content"});
    build();
    EXPECT_THAT(products(), ElementsAre("hero.skeleton", "hero/wave.anim"));
    import({"exports/hero.glb", "--types", "mesh"});
    build();
    EXPECT_THAT(products(), ElementsAre("hero.mesh", "hero.skeleton", "hero/wave.anim"));
    EXPECT_EQ(import({"exports/hero.glb", "--types", "mseh"}).status, 2);
}

TEST_F(Import, AgainKeepsIdsAndSettings) {
    write("content/hero.glb.asset", "\xef\xbb\xbf# Mine\r\nscale = 2\r\n");
    import({"exports/hero.glb"});
    EXPECT_THAT(read("content/hero.glb.asset"),
                testing::MatchesRegex("\xef\xbb\xbfid = \"[-0-9a-f]+\"\r\n# Mine\r\nscale = 2\r\n"));
    auto before = snapshot("content");
    model::Scene scene = hero();
    scene.nodes[0].local.translation[1] = 1;
    write("exports/hero.glb", scene);
    EXPECT_EQ(import({"exports/hero.glb", "--on-clash", "overwrite"}).at("/written"), R"(["content/hero.glb"])");
    before["hero.glb"] = snapshot("exports").at("hero.glb");
    EXPECT_EQ(snapshot("content"), before);
}

TEST_F(Import, NeverOverwritesUnlessToldTo) {
    write("content/maps/wood.png", noise_png(2));
    const auto before = snapshot("content");
    const Result refused = import({"exports/crate.obj"});
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, HasSubstr("content/maps/wood.png: error: nothing was imported"));
    EXPECT_EQ(snapshot("content"), before);

    configure("import.on_clash = 'skip'");
    EXPECT_EQ(import({"exports/crate.obj"}).at("/skipped"), R"(["content/maps/wood.png"])");
    EXPECT_EQ(snapshot("content").at("maps/wood.png"), before.at("maps/wood.png"));
    EXPECT_TRUE(has("content/crate.obj"));
}

TEST_F(Import, ChecksFilesOutBeforeItOverwritesThem) {
    write("content/a b;.png", "old");
    write("exports/a b;.png", noise_png(1));
    std::filesystem::permissions(*this / "content/a b;.png", std::filesystem::perms::owner_read);
    const Words words{"exports/a b;.png", "--on-clash", "overwrite"};
    EXPECT_THAT(import(words).err, HasSubstr("this file is read-only"));
    configure("import.checkout = ['sh', '-c', 'echo locked by another; exit 1']");
    EXPECT_THAT(import(words).err, HasSubstr("locked by another"));
    EXPECT_THAT(list("content"), ElementsAre(".keep", "a b;.png"));

    configure("import.checkout = ['chmod', 'u+w']");
    EXPECT_EQ(import(words).status, 0);
    EXPECT_EQ(read("content/a b;.png"), read("exports/a b;.png"));
}

TEST_F(Import, SkipsAModelWhoseOwnFilesWouldBeAnothers) {
    write("content/crate.mtl", "another's");
    EXPECT_EQ(import({"exports/crate.obj", "--on-clash", "skip"}).at("/written"), "[]");
}

TEST_F(Import, RespectsWhatTheProjectHasAlready) {
    write("content/shared/wood.png", read("exports/maps/wood.png"));
    write_crate(*this, "content/crate.obj", "maps/wood.png");
    write("content/crate.asset", "type = 'model'");
    ASSERT_EQ(import({"exports/crate.obj"}).at("/written"),
              R"(["content/crate.asset","content/crate/Wood.material.asset","content/shared/wood.png.asset"])");
    EXPECT_EQ(build({"--werror"}).status, 0);
    write("exports/crate.glb", hero());
    EXPECT_THAT(import({"exports/crate.glb"}).err, HasSubstr("it would make the same products as 'content/crate.obj'"));
}

TEST_F(Import, WritesAllOrNothing) {
    write("content/crate.mtl", "old");
    write("content/maps", "a file where a folder is needed");
    const auto before = snapshot("content");
    EXPECT_EQ(import({"exports/crate.obj", "--on-clash", "overwrite"}).status, 1);
    EXPECT_EQ(snapshot("content"), before);
    EXPECT_FALSE(std::filesystem::exists(*this / "content/crate"));
}

TEST_F(Import, MakesTheSourceFolderIfItIsMissing) {
    remove("content");
    ASSERT_EQ(import({"exports/maps/wood.png"}).status, 0);
    EXPECT_THAT(list("content"), ElementsAre("wood.png", "wood.png.asset"));
}

TEST_F(Import, RefusesWhatItCantRead) {
    write("exports/cut.glb", read("exports/hero.glb").substr(0, 100));
    write("exports/notes.xyz", "");
    EXPECT_THAT(import({"exports/cut.glb"}).err, HasSubstr("exports/cut.glb: error:"));
    EXPECT_THAT(import({"exports/notes.xyz"}).err, HasSubstr("nothing imports 'notes.xyz'"));
    EXPECT_EQ(import({"exports/hero.glb", "--to", "../out"}).status, 2);
    EXPECT_THAT(list("content"), ElementsAre(".keep"));
}

} // namespace
} // namespace smelt::test
