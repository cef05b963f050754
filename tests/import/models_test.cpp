#include "fixture.hpp"

namespace smelt::test {
namespace {

TEST_F(Models, GiveAMeshASkeletonMaterialsAndImagesBuiltForTheirSlots) {
    write("content/hero.glb", hero());
    ASSERT_EQ(build().counts(), "1 built");
    EXPECT_THAT(products(), ElementsAre("hero.mesh", "hero.skeleton", "hero/Skin.material", "hero/bumps.dds",
                                        "hero/paint.dds", "hero/wave.anim"));
    EXPECT_EQ(in("hero.mesh", "/triangles"), "1");
    EXPECT_EQ(in("hero.mesh", "/skeleton"), "hero.skeleton");
    EXPECT_EQ(in("hero.skeleton", "/joints/1/name"), "hand");
    EXPECT_EQ(in("hero.skeleton", "/joints/1/parent"), "0");
    EXPECT_EQ(in("hero/Skin.material", "/parameters/roughness"), "0.25");
    EXPECT_EQ(in("hero/Skin.material", "/textures/normal/file"), "hero/bumps.dds");
    EXPECT_EQ(in("hero/bumps.dds", "/format"), "bc5");
    build({"--platform", "android"});
    EXPECT_TRUE(has("game/android/hero/paint.ktx2"));
}

TEST_F(Models, RecompileOnlyThePartThatWasEdited) {
    model::Scene scene = hero();
    const auto compiled_after_edit = [&] {
        write("content/hero.glb", scene);
        EXPECT_EQ(build().counts(), "1 built");
        return smelt({"explain", "--json", "hero.glb"}).at("/assets/0/notes");
    };
    compiled_after_edit();
    scene.clips[0].tracks[0].values[4] = 2;
    EXPECT_EQ(compiled_after_edit(), R"(["compiled hero/wave.anim as animation"])");
    scene.materials[0].body.parameters["roughness"].numbers = {0.5F};
    EXPECT_EQ(compiled_after_edit(), "[]");
    EXPECT_EQ(in("hero/Skin.material", "/parameters/roughness"), "0.5");
    scene.images[0].embedded = noise_png(2);
    EXPECT_EQ(compiled_after_edit(), R"(["compiled hero/paint.texture as texture"])");
    scene.meshes[0].subsets[0].positions[1][0] = 2;
    EXPECT_EQ(compiled_after_edit(), R"(["compiled hero.glb as model geometry"])");
}

TEST_F(Models, ComeFromTheCacheUnderANewName) {
    write("content/hero.glb", hero());
    build();
    rename("content/hero.glb", "content/cast/knight.glb");
    EXPECT_EQ(build().counts(), "1 cached, 6 removed");
    EXPECT_EQ(in("cast/knight.mesh", "/skeleton"), "cast/knight.skeleton");
    EXPECT_EQ(in("cast/knight/Skin.material", "/textures/normal/file"), "cast/knight/bumps.dds");
}

TEST_F(Models, TakeAPartsSettingsFromItsAssetFileAndFromAnUntypedRule) {
    configure("[[rule]]\nmatch = '**'\nmax_size = 4");
    write("content/hero.glb", hero());
    write("content/hero/paint.texture.asset", "part_of = '../hero.glb'\nformat = 'bc1'");
    write("content/hero/bumps.texture.asset", "part_of = '../hero.glb'\nignore = true");
    EXPECT_THAT(build().err, Not(HasSubstr("warning")));
    EXPECT_EQ(in("hero/paint.dds", "/format"), "bc1");
    EXPECT_EQ(in("hero/paint.dds", "/width"), "4");
    EXPECT_FALSE(has("game/pc/hero/bumps.dds"));

    write("content/hero/paint.texture.asset", "part_of = '../hero.glb'\nscale = 2");
    EXPECT_THAT(build().err, HasSubstr("\ncontent/hero/paint.texture.asset:2: error: unknown key 'scale'"));
}

TEST_F(Models, KeepAnImageOutOfPacksInAnyContainer) {
    write("content/hero.glb", hero());
    for (const std::string settings : {"container = 'dds'", "container = 'png'\nformat = 'rgba8'\nmips = false"}) {
        write("content/hero/paint.texture.asset", "part_of = '../hero.glb'\nexport = false\n" + settings);
        EXPECT_THAT(smelt({"pack"}).err, HasSubstr("ships and requires 'hero/paint.")) << settings;
    }
}

TEST_F(Models, LookForATextureBesideThemAndThenByName) {
    write_crate(*this, "content/props/crate.obj", "C:\\Users\\art\\maps\\Wood.png");
    EXPECT_THAT(
        build().err,
        HasSubstr(
            "content/props/crate.obj: warning: the texture 'C:/Users/art/maps/Wood.png' is missing; Smelt looked for "
            "'Wood.png', 'maps/Wood.png' from the model's folder, and for 'Wood.png' anywhere"));
    for (const std::string place : {"shared/wood", "props/maps/wood", "props/wood"}) {
        write("content/" + place + ".png", noise_png(1));
        EXPECT_EQ(build({"--werror"}).status, 0);
        EXPECT_EQ(in("props/crate/Wood.material", "/textures/base_color/file"), place + ".dds");
    }
}

TEST_F(Models, PrefixTheirTextureReferences) {
    write_crate(*this, "content/crate.obj", "wood.png");
    write("content/wood.png", noise_png(1));
    write("content/low_wood.png", noise_png(2));
    build({"--set", "texture_prefix=low_"});
    EXPECT_EQ(in("crate/Wood.material", "/textures/base_color/file"), "low_wood.dds");
}

TEST_F(Models, LetAMaterialSourceReplaceOneByNameAcrossExports) {
    model::Scene scene = hero();
    write("content/hero.glb", scene);
    write("content/hero/skin.material", "parameters.roughness = 0.75");
    ASSERT_EQ(build().status, 0);
    EXPECT_THAT(products(), ElementsAre("hero.mesh", "hero.skeleton", "hero/skin.material", "hero/wave.anim"));

    scene.materials.insert(scene.materials.begin(), {"Cloth"});
    scene.meshes[0].subsets[0].material = 1;
    write("content/hero.glb", scene);
    write("content/shared/silk.material", "");
    write("content/hero.glb.asset",
          "material = [{name = 'Cloth', file = 'shared/silk.material'}, {name = 'Clth', file = 'x'}]");
    EXPECT_THAT(build().err, HasSubstr("the model has no material 'Clth' to replace; did you mean 'Cloth'?"));
    EXPECT_THAT(in("hero.mesh", "/materials"),
                testing::AllOf(HasSubstr("shared/silk.material"), HasSubstr("hero/skin.material")));
}

TEST_F(Models, TakeLevelsOfDetailFromFilesWithDefaultNames) {
    write("content/wood.png", noise_png(1));
    write_crate(*this, "content/crate.lod00.obj", "wood.png");
    write("content/crate.lod01.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write("content/crate.asset", "type = 'model'\n[[lod]]\nrange = 20\n[[lod]]\nrange = 80");
    ASSERT_EQ(build({"--werror"}).status, 0);
    EXPECT_THAT(products(), ElementsAre("crate.mesh", "crate/Wood.material", "wood.dds"));
    EXPECT_EQ(in("crate.mesh", "/lods/0/triangles") + in("crate.mesh", "/lods/1/triangles"), "21");
    EXPECT_EQ(in("crate.mesh", "/lods/1/range"), "80.0");

    write("content/crate.lod01.obj", "v 0 0 0\nf 1 2 3\n");
    EXPECT_THAT(build().err, HasSubstr("content/crate.lod01.obj:2: error:"));
    write("content/crate.asset", "type = 'model'\n[[lod]]\nrnge = 20");
    EXPECT_THAT(build().err, HasSubstr("crate.asset:2: error: unknown key of lod 'rnge'; did you mean 'range'?"));
}

TEST_F(Models, JoinUnderOneSkeletonThatAPartCanBindTo) {
    write("content/body.glb", model::Scene{.nodes = {{"hull"}, {"left", 0}, {"right", 0, {{5, 0, 0}}}}});
    write("content/arm.glb", hero());
    write("content/robot.asset",
          "source = 'body.glb'\n[[attach]]\nto = 'left'\nfile = 'arm.glb'\nnode = 'hips'\nprefix = 'L:'\n"
          "[[attach]]\nto = 'right'\nfile = 'arm.glb'\nnode = 'hips'\nprefix = 'R:'");
    write("content/spare.asset", "source = 'arm.glb'\nskeleton = 'robot.skeleton'\njoint_prefix = 'R:'");
    ASSERT_EQ(build().status, 0);
    EXPECT_EQ(in("robot.skeleton", "/joints/4/name"), "R:hand");
    EXPECT_EQ(in("robot.mesh", "/triangles"), "2");
    EXPECT_EQ(in("robot.mesh", "/bounds/max/0"), "7.0");
    EXPECT_EQ(in("spare.mesh", "/skeleton"), "robot.skeleton");
    EXPECT_FALSE(has("game/pc/spare.skeleton"));
    EXPECT_THAT(build({"spare", "--set", "joint_prefix=X:"}).err,
                HasSubstr("lacks 2 joints of this model: 'X:hips', 'X:hand'"));
}

TEST_F(Models, PointAtTheRuleWhoseSettingsDontGoTogether) {
    write("content/hero.glb", hero());
    for (const auto& [setting, message] : std::map<std::string, std::string>{
             {"lod = [{range = 9}, {range = 5}]", "lod 1 needs a `range` above 9"},
             {"attach = [{to = 'a', file = 'b', attach = [{to = 'c'}]}]", "each `attach` needs a `file` and a `to`"},
             {"parts = ['msh']", "unknown part 'msh'; did you mean 'mesh'?"},
             {"lod_ratios = [0.1, 0.5]", "lod_ratios must descend"}}) {
        configure("\n[[rule]]\nmatch = '*'\n" + setting);
        const Result result = build();
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.err, HasSubstr("smelt.toml:2: error: " + message));
    }
}

TEST_F(Models, ScaleAndKeepEveryNodeAnimatedOnRequest) {
    write("content/wood.png", noise_png(1));
    write_crate(*this, "content/crate.obj", "wood.png");
    build({"--set", "scale=0.5", "--set", "all_animated=true"});
    EXPECT_EQ(in("crate.mesh", "/bounds/max"), "[0.5,0.5,0.0]");
    EXPECT_EQ(in("crate.skeleton", "/joints/0/name"), "crate");
}

TEST_F(Models, ConvertToAGlbThatHoldsItsTextures) {
    write_crate(*this, "in/crate.obj", "wood.dds");
    write("in/wood.png", noise_png(1));
    smelt({"convert", "in/wood.png", "-o", "in/wood.dds"});
    ASSERT_EQ(smelt({"convert", "in/crate.obj", "-o", "out/box.glb"}).status, 0);
    EXPECT_THAT(read("out/box.glb"), HasSubstr("\x89PNG"));
    EXPECT_EQ(smelt({"dump", "--json", "out/box.glb"}).at("/triangles"), "2");
    ASSERT_EQ(smelt({"convert", "out/box.glb", "-o", "out/b.mesh"}).status, 0);
    EXPECT_THAT(list("out"), ElementsAre("b.mesh", "b/Wood.material", "b/wood.dds", "box.glb"));

    remove("in/wood.dds");
    EXPECT_THAT(smelt({"convert", "in/crate.obj", "-o", "out/box.glb"}).err, HasSubstr("is missing"));
    EXPECT_EQ(smelt({"dump", "--json", "out/box.glb"}).at("/images"), "[]");
}

TEST_F(Models, GetGeneratedLevelsInAGlbTooAndDespiteACollisionInstance) {
    constexpr std::uint32_t side = 12;
    model::Subset hill;
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const std::uint32_t column = i % side, row = i / side;
        const auto x = static_cast<float>(column), z = static_cast<float>(row);
        hill.positions.push_back({x, x * z / 50, z});
        if (column > 0 && row > 0)
            hill.indices.insert(hill.indices.end(), {i, i - side, i - 1, i - 1, i - side, i - side - 1});
    }
    hill.morphs = {{{0}, {{0, 1, 0}}}};
    const model::Track swell{.node = 0, .path = model::Track::Path::Weights, .times = {0, 1}, .values = {0, 1}};
    write("content/hill.glb", model::Scene{.nodes = {{.name = "hill", .mesh = 0}, {.name = "UCX_hill", .mesh = 0}},
                                           .meshes = {{"hill", {hill}, {{"swell"}}}},
                                           .clips = {{.name = "grow", .duration = 1, .tracks = {swell}}}});
    write("content/hill.glb.asset", "lod_ratios = [0.5]\nlod_ranges = [30]\ncollision = ['UCX_*']");
    ASSERT_EQ(build().status, 0);
    EXPECT_LE(std::stoi(in("hill.mesh", "/nodes/0/lods/1/triangles")), 121);
    EXPECT_EQ(in("hill.mesh", "/nodes/1/lods/0/triangles"), "242");

    ASSERT_EQ(build({"--set", "container=glb"}).status, 0);
    EXPECT_EQ(in("hill.glb", "/triangles"), "484");
    EXPECT_THAT(in("hill.glb", "/nodes"), HasSubstr(R"("lod":1,"mesh":"hill_lod1")"));
    EXPECT_EQ(in("hill.glb", "/clips/0/tracks"), "2");
}

TEST_F(Models, ConvertToASkeletonAlone) {
    write("hero.glb", hero());
    ASSERT_EQ(smelt({"convert", "hero.glb", "-o", "out/bones.skeleton"}).status, 0);
    EXPECT_THAT(list("out"), ElementsAre("bones.skeleton"));
}

TEST_F(Models, OfTheCorpusAllBuildAndTheChestAgreesWithItself) {
    const auto corpus = corpus_path("models");
    if (!corpus) GTEST_SKIP();
    configure("source = '" + *corpus +
              "'\n[[rule]]\nmatch = 'fbx/reference/*'\nignore = true\n[[rule]]\nmatch = '**'\nmax_size = 16");
    const Result result = build();
    ASSERT_EQ(result.status, 0) << result.err;
    for (const std::string bound : {"/min/0", "/min/1", "/min/2", "/max/0", "/max/1", "/max/2"}) {
        const auto of = [&](const std::string& product) { return std::stod(in(product + ".mesh", "/bounds" + bound)); };
        EXPECT_NEAR(of("fbx/chest_gold"), of("gltf/chest_gold"), 1e-4) << bound;
        const auto [least, most] = std::minmax({of("obj/chest_gold"), of("obj/chest_gold_lid")});
        EXPECT_NEAR(bound.starts_with("/min") ? least : most, of("gltf/chest_gold"), 1e-4) << bound;
    }
    EXPECT_EQ(in("gltf/Knight.mesh", "/triangles"), "6952");
    EXPECT_THAT(products(), Not(Contains("fbx/pab_locomotions.mesh")));
}

} // namespace
} // namespace smelt::test
