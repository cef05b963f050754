// The real program in Source projects.

#include "source/mod.hpp"

#include <set>

namespace smelt::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// The id of a VTF's image format.
int format_of(const std::string& vtf) {
    return vtf.at(52);
}

TEST_F(Mod, InitSetsUpAProjectThatIgnoresNoCommittedFile) {
    remove("smelt.toml");
    write("game/m/gameinfo.txt", "GameInfo {}");
    EXPECT_EQ(smelt({"init", "--dialect", "Source"}).status, 0);
    EXPECT_TRUE(fs::is_directory(*this / "content/m/materialsrc"));
    EXPECT_THAT(read(".gitignore"), Not(HasSubstr("game")));
    write("content/m/materialsrc/a.png", noise_png(1));
    EXPECT_EQ(build().counts(), "1 built");

    EXPECT_THAT(smelt({"init", "--dialect", "sorce"}).err, HasSubstr("did you mean 'source'"));
    EXPECT_THAT(smelt({"init", "--dialect", "cryengine"}).err, HasSubstr("another kind already"));
    EXPECT_THAT(smelt({"init", "--dialect", "dagor"}).err, HasSubstr("application.blk"));
}

TEST_F(Mod, MistakesInTheProjectFileNameTheirLine) {
    for (const auto& [text, hint] : {std::pair("sync_time = true", "did you mean 'sync_times'"),
                                     std::pair("vtfOptions.nomip = true", "did you mean 'noMips'"),
                                     std::pair("after_convert = 'x $(Nam)'", "did you mean 'Name'")}) {
        set_up(text);
        const Result result = build();
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.err, testing::AllOf(StartsWith("smelt.toml:3:"), HasSubstr(hint)));
    }
    configure("sync_times = true");
    EXPECT_EQ(build().status, 2);
}

TEST_F(Mod, ImagesOfEveryModBecomeTexturesBesideCommittedFiles) {
    write("content/m/materialsrc/rock/a.png", noise_png(1));
    write("content/n/MaterialSrc/fire000.png", noise_png(2));
    write("content/n/MaterialSrc/fire001.png", noise_png(3));
    write("content/n/MaterialSrc/fire.txt", "startframe 0\nendframe 1");
    write("content/m/notes.png", noise_png(4));
    write("game/m/materials/rock/own.vtf", "committed");
    write(".gitignore", "mine\r\n");
    EXPECT_EQ(build().counts(), "2 built");
    EXPECT_THAT(list("game"), ElementsAre(".smelt-journal", "m/materials/rock/a.vtf", "m/materials/rock/own.vtf",
                                          "n/materials/fire.vtf"));
    EXPECT_THAT(read(".gitignore"), StartsWith("mine\r\n"));
    EXPECT_THAT(read(".gitignore"),
                HasSubstr("journal\r\n/game/m/materials/rock/a.vtf\r\n/game/n/materials/fire.vtf\r\n#"));

    write("game/m/materials/rock/a.vtf", "changed");
    remove("game/n/materials/fire.vtf");
    EXPECT_THAT(smelt({"status", "--json"}).each("state"), ElementsAre("stale", "stale"));
    EXPECT_EQ(smelt({"pack", "--json"}).at("/packs/0/entries"), "2");

    remove("content/m/materialsrc/rock/a.png");
    build();
    EXPECT_THAT(read(".gitignore"), Not(HasSubstr("a.vtf")));
    smelt({"clean"});
    EXPECT_THAT(list("game"), ElementsAre("m/materials/rock/own.vtf"));
    EXPECT_THAT(read(".gitignore"), Not(HasSubstr(".vtf")));
}

TEST_F(Mod, AFileThatReplacedAProductOutlivesTheSource) {
    write("content/m/materialsrc/a.png", noise_png(1));
    build();
    remove("content/m/materialsrc/a.png");
    write("game/m/materials/a.vtf", "made by hand");
    build();
    smelt({"clean"});
    EXPECT_EQ(read("game/m/materials/a.vtf"), "made by hand");
    EXPECT_THAT(read(".gitignore"), Not(HasSubstr("a.vtf")));
}

TEST_F(Mod, AnMcaTakesOverItsImageAndBeatsTheProjectsOptions) {
    set_up("[vtfOptions]\nversion = 7.2\nformat = 'BGR888'");
    write("content/m/materialsrc/a.png", noise_png(1));
    write("content/m/materialsrc/b.png", noise_png(2));
    write_mca("x.mca", R"("MaterialSrc\\A.png")", "materials/other.vtf", R"({"format": "DXT5"})");
    EXPECT_EQ(build().counts(), "2 built");
    EXPECT_THAT(list("game/m/materials"), ElementsAre("b.vtf", "other.vtf"));
    EXPECT_EQ(format_of(read("game/m/materials/b.vtf")), 3);
    EXPECT_EQ(format_of(read("game/m/materials/other.vtf")), 15);
    EXPECT_EQ(read("game/m/materials/other.vtf").at(8), 2);

    const Result explained = smelt({"explain", "--json", "content/m/x.mca"});
    EXPECT_EQ(explained.at("/assets/0/settings/format/from"), "content/m/x.mca");
    EXPECT_EQ(explained.at("/assets/0/settings/version/from"), "project, smelt.toml:4");
}

TEST_F(Mod, AnInvalidMcaFailsAloneAndKeepsItsLastTexture) {
    write("content/m/materialsrc/a.png", noise_png(1));
    write_mca("materialsrc/a.mca", R"("materialsrc/a.png")", "materials/other.vtf");
    write_mca("empty.mca", "", "materials/empty.vtf");
    EXPECT_EQ(build().counts(), "1 built, 1 failed");
    EXPECT_EQ(state("content/m/empty.mca"), "invalid");

    write("content/m/materialsrc/a.mca", "{\n\"id\"");
    EXPECT_THAT(build().err, HasSubstr("content/m/materialsrc/a.mca:2: error"));
    EXPECT_THAT(list("game/m/materials"), ElementsAre("other.vtf"));
}

TEST_F(Mod, AnMcaThatLosesItsContentFilesKeepsTheImageBesideIt) {
    write("content/m/materialsrc/a.png", noise_png(1));
    write_mca("materialsrc/a.mca", R"("materialsrc/a.png")", "materials/other.vtf");
    build();
    write_mca("materialsrc/a.mca", "", "materials/other.vtf");
    EXPECT_THAT(build().err, HasSubstr("lists no content files"));
    EXPECT_THAT(list("game/m/materials"), ElementsAre("other.vtf"));
    EXPECT_THAT(smelt({"status"}).out, testing::AllOf(StartsWith("invalid"), Not(HasSubstr("rule"))));
    EXPECT_EQ(smelt({"explain", "--json", "content/m/materialsrc/a.mca"}).at("/assets/0/reason"), "it is badly set up");
}

TEST_F(Mod, TwoImagesForOneTextureKeepItUntilOneIsChosen) {
    write("content/m/materialsrc/a.png", noise_png(1));
    build();
    const std::string first = read("game/m/materials/a.vtf");
    write("content/m/materialsrc/a.tga", noise_png(2));
    EXPECT_THAT(build().err, HasSubstr("a.png: error: 'content/m/materialsrc/a.tga' makes 'materials/a.vtf' too"));
    EXPECT_EQ(read("game/m/materials/a.vtf"), first);

    write_mca("materialsrc/a.mca", R"("materialsrc/a.tga")", "materials/a.vtf");
    EXPECT_EQ(build().status, 0);
    EXPECT_NE(read("game/m/materials/a.vtf"), first);
}

TEST_F(Mod, AnAnimationWithoutItsFirstFrameIsOneError) {
    write("content/m/materialsrc/fire.txt", "startframe 0\nendframe 2");
    write("content/m/materialsrc/fire001.png", noise_png(1));
    write("content/m/materialsrc/fire002.png", noise_png(2));
    const Result result = build();
    EXPECT_EQ(result.counts(), "1 failed");
    EXPECT_THAT(result.err, HasSubstr("fire001.png: error: the animation lacks its first frame, 000"));
    write("content/m/materialsrc/fire000.png", noise_png(3));
    EXPECT_EQ(build().counts(), "1 built");
}

TEST_F(Mod, ImportingOnlyCopiesAnImageToWhereItIsBuilt) {
    write("content/m/materialsrc/readme.txt", "");
    write("a.png", noise_png(1));
    write("a.obj", "v 0 0 0");
    EXPECT_THAT(smelt({"import", "a.png"}).err, HasSubstr("<mod>/materialsrc"));
    EXPECT_THAT(smelt({"import", "a.obj", "--to", "m/materialsrc"}).err, HasSubstr("only images"));
    EXPECT_EQ(smelt({"import", "a.png", "--to", "m/materialsrc"}).status, 0);
    write("a.png", noise_png(2));
    EXPECT_EQ(smelt({"import", "a.png", "--to", "m/materialsrc", "--on-clash", "overwrite"}).status, 0);
    EXPECT_THAT(list("content"), ElementsAre("m/materialsrc/a.png", "m/materialsrc/readme.txt"));
    EXPECT_EQ(build().counts(), "1 built");
}

TEST_F(Mod, OutsideASourceProjectANamedFormatThatAVtfDoesNotGetIsAWarning) {
    const std::string rule = "[[rule]]\nmatch = '**/*.png'\ncontainer = 'vtf'\n";
    write("content/a.png", noise_png(1));
    write("content/b_rough.png", noise_png(2));
    configure(rule);
    EXPECT_THAT(build().err, Not(HasSubstr("warning")));
    configure(rule + "format = 'bc7'");
    EXPECT_THAT(build().err, HasSubstr(R"(smelt.toml:4: warning: format = "bc7" gives DXT1 or DXT5 in a VTF 7.4)"));
    configure(rule + "format = 'bc7'\nvtf_version = '7.6'");
    EXPECT_THAT(build().err, Not(HasSubstr("warning")));

    const auto converting = [&](const std::string& setting) {
        return smelt({"convert", "content/a.png", "-o", "a.vtf", "--set", setting}).err;
    };
    EXPECT_THAT(converting("format=bc7"), HasSubstr("warning: format = \"bc7\" gives DXT1"));
    EXPECT_THAT(converting("format=bc6h"), HasSubstr("gives half floats"));
    EXPECT_THAT(converting("format=bc3"), Not(HasSubstr("warning")));
    EXPECT_THAT(converting("mips=true"), Not(HasSubstr("warning")));
}

TEST_F(Mod, APatchReplacesOnlyWhatItsBaseHas) {
    write("game/m/materials/a.vmt", "Unlit { $envmap env_cubemap }");
    write("game/m/materials/b.vmt", "patch { include materials/a.vmt replace { $envmap used\n$detail idle } }");
    write("game/m/materials/c.vmt", "patch { include materials/unknown.vmt replace { $detail perhaps } }");
    EXPECT_THAT(build().err,
                testing::AllOf(HasSubstr("used.vtf"), HasSubstr("perhaps.vtf"), Not(HasSubstr("idle.vtf"))));
}

TEST_F(Mod, MaterialsTrackTheirTexturesThroughPatchesAndSearchPaths) {
    write("content/m/materialsrc/rock/moss.png", noise_png(1));
    write("game/m/gameinfo.txt", "GameInfo { FileSystem { SearchPaths { Game+Mod |gameinfo_path|.\nGame base } } }");
    write("game/base/materials/bump.vtf", "committed");
    write("game/m/materials/a.vmt",
          "\xEF\xBB\xBFUnlit {\r\n$basetexture Rock\\MOSS\r\n$bumpmap bump\r\n$detail gone\r\n}");
    write("content/m/materials/b.vmt", "patch { include Materials\\A.vmt }");
    write("game/m/materials/c.vmt", "patch { include materials/a.vmt replace { $basetexture bump } }");
    const Result result = build();
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err, HasSubstr("game/m/materials/a.vmt:4: warning: $detail refers to 'materials/gone.vtf'"));
    EXPECT_THAT(result.err, Not(HasSubstr("bump")));
    EXPECT_EQ(state("game/m/materials/a.vmt"), "not_convertible");
    EXPECT_EQ(
        smelt({"deps", "--json", "content/m/materialsrc/rock/moss.png"}).at("/assets/0/used_by"),
        compact(
            R"([{"name": "m/materials/a.vmt", "how": "require"}, {"name": "m/materials/b.vmt", "how": "require"}])"));

    write("content/m/materialsrc/gone.png", noise_png(2));
    EXPECT_THAT(build().err, Not(HasSubstr("warning")));
    write("game/m/materials/a.vmt", "patch {\ninclude materials/c.vmt }");
    EXPECT_THAT(build().err, HasSubstr("game/m/materials/a.vmt:2: error: an include cycle"));
}

TEST_F(Mod, EditingAnIncludeOrAMeshRebuildsExactlyItsModels) {
    write_model("a", "$include \"..\\Shared.QCI\"");
    write_model("b", "$include ../shared.qci\n$collisionmodel b.smd");
    write_model("c");
    write("content/m/shared.qci", "$scale 1");
    EXPECT_EQ(build().counts(), "3 built");
    EXPECT_TRUE(has("game/m/models/p/b.phy"));
    write("content/m/shared.qci", "$scale 2");
    EXPECT_THAT(build().each("name"), ElementsAre("m/src/a.qc", "m/src/b.qc"));
    write("content/m/src/c.smd", "version 1\nnodes");
    EXPECT_THAT(build().each("name"), ElementsAre("m/src/c.qc"));

    write_model("b");
    EXPECT_EQ(build().at("/assets/0/products"),
              compact(R"(["m/models/p/b.mdl", "m/models/p/b.dx90.vtx", "m/models/p/b.vvd"])"));
    EXPECT_FALSE(has("game/m/models/p/b.phy"));
    write("content/m/shared.qci", "\n$include ../shared.qci");
    EXPECT_THAT(build().err, HasSubstr("content/m/Shared.QCI:2: error: an include cycle"));
}

TEST_F(Mod, AFailedModelKeepsItsLastGoodFiles) {
    write_model("a");
    build();
    const auto good = snapshot("game/m");
    ASSERT_EQ(good.size(), 3U);
    write("content/m/src/a.smd", "junk");
    EXPECT_THAT(build().err, HasSubstr("ERROR: bad version in a"));
    write_program("tools/studiomdl", "echo Completed");
    EXPECT_THAT(build().err, HasSubstr("studiomdl wrote no model"));
    remove("tools/studiomdl");
    EXPECT_THAT(build().err, HasSubstr("can't find the program 'tools/studiomdl'"));
    EXPECT_EQ(snapshot("game/m"), good);
}

TEST_F(Mod, WineGetsWindowsPathsAndAStagingFolderThatSearchesTheRealOnes) {
    write_program("tools/wine", R"sh(
        unix() { case $1 in Z:*/*) exit 9;; Z:*) printf %s "${1#Z:}" | tr '\\' /;; esac; }
        exec "$1" -game "$(unix "$3")" "$(unix "$4")")sh");
    configure("dialect = 'source'\nstudiomdl = 'tools/wine \"tools/studiomdl\"'");
    write("game/m/gameinfo.txt", R"(GameInfo { FileSystem { SteamAppId 620
        SearchPaths { Game |GameInfo_Path|.
                      Game Base
                      Game |all_source_engine_paths|hl2 } } })");
    write("game/base/readme", "");
    write_model("a");
    EXPECT_EQ(build().counts(), "1 built");
    std::string game = "Z:" + fs::canonical(*this / "game").string();
    std::ranges::replace(game, '/', '\\');
    for (const std::string& part :
         Words{game + "\\m\"", game + "\\base\"", "\"|all_source_engine_paths|hl2\"", "620"}) {
        EXPECT_THAT(read("staged"), HasSubstr(part));
    }
    write("tools/studiomdl", read("tools/studiomdl") + "# another version\n");
    EXPECT_EQ(build().counts(), "1 built");
}

TEST_F(Mod, MaretfCanMakeTheTextures) {
    write("content/m/materialsrc/a.png", noise_png(1));
    build();
    write("made", read("game/m/materials/a.vtf") + "by maretf");
    write_program("tools/maretf", "echo \"$@\" > words; cp made \"$5\"");
    set_up("maretf = 'tools/maretf'\nvtfOptions.format = 'DXT5'");
    EXPECT_EQ(build().counts(), "1 built");
    EXPECT_EQ(read("game/m/materials/a.vtf"), read("made"));
    EXPECT_THAT(read("words"), HasSubstr("--format DXT5"));
}

TEST_F(Mod, SyncTimesGivesSharedContentAndItsGameFilesOneWholeSecond) {
    set_up("sync_times = true");
    write_model("a", "$body c b.smd");
    write_model("b");
    build();
    for (const std::string& name : list("game/m"))
        fs::last_write_time(*this / ("game/m/" + name), time_of("runs") - 1h);
    write("content/m/src/a.smd", "version 1\nnodes");
    EXPECT_EQ(build().counts(), "1 built, 1 fresh");
    const auto time = time_of("content/m/src/a.smd");
    EXPECT_EQ(time.time_since_epoch() % 1s, 0s);
    for (const char* name :
         {"content/m/src/a.qc", "content/m/src/b.smd", "game/m/models/p/a.vvd", "game/m/models/p/b.mdl"}) {
        EXPECT_EQ(time_of(name), time) << name;
    }
    EXPECT_EQ(build().counts(), "2 fresh");
    write("content/m/src/a.smd", "version 1\nNODES");
    EXPECT_EQ(build().counts(), "1 built, 1 fresh");
}

TEST_F(Mod, ACommandFollowsEachConversionAndOnlyWarnsIfItFails) {
    write_program("tools/tell", "echo \"$1\" >> told; test ! -e closed");
    set_up("[after_convert]\ntexture = ['tools/tell', 'mat_reloadtexture $(Name)']");
    write("content/m/materialsrc/rock/a.png", noise_png(1));
    write_model("a");
    build({"--dry-run"});
    build();
    build();
    EXPECT_EQ(read("told"), "mat_reloadtexture rock/a\n");
    write("closed", "");
    const Result result = build({"--force"});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err, HasSubstr("warning: `after_convert` failed"));
}

TEST_F(Mod, OthersGameFilesAreReplacedOnlyIfModCompanionMadeThemOrTheProjectSays) {
    for (const std::string name : {"a", "b"}) {
        write("content/m/materialsrc/" + name + ".png", noise_png(1));
        write_mca(name + ".mca", "\"materialsrc/" + name + ".png\"", "materials/" + name + ".vtf");
        write("game/m/materials/" + name + ".vtf", "theirs");
    }
    const auto stamp = std::chrono::floor<std::chrono::seconds>(time_of("smelt.toml") - 1h);
    for (const char* name : {"content/m/materialsrc/a.png", "game/m/materials/a.vtf"}) {
        fs::last_write_time(*this / name, stamp);
    }
    EXPECT_THAT(build().err, HasSubstr("adopt_existing"));
    EXPECT_THAT(read("game/m/materials/a.vtf"), StartsWith("VTF"));
    EXPECT_EQ(read("game/m/materials/b.vtf"), "theirs");

    set_up("adopt_existing = true");
    EXPECT_EQ(build().status, 0);
    EXPECT_THAT(read("game/m/materials/b.vtf"), StartsWith("VTF"));
    EXPECT_EQ(read(".smelt/adopted/m/materials/b.vtf"), "theirs");
}

TEST_F(Mod, TheExampleBuildsWithoutAWarning) {
    for (const char* part : {"smelt.toml", "content", "tools", "game/depot"}) {
        fs::create_directories(*this / "game");
        fs::copy(fs::path(source_path) / "examples/source" / part, *this / part,
                 fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    }
    EXPECT_EQ(build({"--werror"}).counts(), "7 built");
    EXPECT_EQ(format_of(read("game/depot/materials/plants/leaf.vtf")), 15);
    EXPECT_EQ(smelt({"dump", "--json", "game/depot/models/props/crate.mdl"}).at("/name"), "props/crate.mdl");
}

TEST_F(Mod, EveryMaterialQcAndModelOfTheCorpusIsRead) {
    const auto corpus = corpus_path("source");
    if (!corpus) GTEST_SKIP();
    std::map<std::string, Result> dumps;
    for (const auto& file : fs::recursive_directory_iterator(*corpus)) {
        const std::string kind = file.path().extension();
        if (!std::set<std::string>{".vmt", ".qc", ".qci", ".mdl", ".vvd", ".vtx", ".phy"}.contains(kind)) continue;
        const Result& dump = dumps[file.path().filename()] = smelt({"dump", "--json", file.path()});
        EXPECT_EQ(dump.status, 0) << dump.err;
    }
    EXPECT_EQ(dumps.at("arrowire.vmt").at("/textures/1/path"), "materials/cable/cablenormalmap.vtf");
    EXPECT_EQ(dumps.at("model_example.qc").at("/inputs/3"), "foo/test/bar");
    for (const char* name : {"air.vvd", "air.dx90.vtx", "air.phy"}) {
        EXPECT_EQ(dumps.at(name).at("/checksum"), dumps.at("air.mdl").at("/checksum")) << name;
    }
}

TEST_F(Mod, WatchFollowsMaterialsInTheGameFolder) {
    write("game/m/materials/a.vmt", "Unlit { $basetexture own }");
    const Agent agent(*this);
    const auto says = [&](const std::string& text) {
        return eventually([&] { return agent.get("/api/asset?name=m/materials/a.vmt").out.find(text) != text.npos; });
    };
    EXPECT_TRUE(says("isn't in the project"));
    write("game/m/materials/own.vtf", "committed");
    EXPECT_TRUE(says("\"diagnostics\":[]"));
    EXPECT_TRUE(agent.reaches("m/materials/a.vmt", "not_convertible"));
    write("game/m/materials/a.vmt", "Unlit {");
    EXPECT_TRUE(agent.reaches("m/materials/a.vmt", "failed"));
    remove("game/m/materials/a.vmt");
    EXPECT_TRUE(agent.reaches("m/materials/a.vmt", ""));

    write("outside/b.vmt", "Unlit { }");
    rename("outside", "game/m/materials/new");
    EXPECT_TRUE(agent.reaches("m/materials/new/b.vmt", "not_convertible"));
    rename("game/m/materials/new", "outside");
    EXPECT_TRUE(agent.reaches("m/materials/new/b.vmt", ""));
}

TEST_F(Mod, SyncingTimesDoesNotWakeTheAgent) {
    set_up("sync_times = true");
    write("content/m/materialsrc/a.png", noise_png(1));
    const Agent agent(*this);
    // A command is answered only after all earlier events, and any of those would have made it `no_change`.
    EXPECT_TRUE(eventually([&] { return read(".gitignore").find("a.vtf") != std::string::npos; }));
    EXPECT_EQ(build().counts(), "1 fresh");
    EXPECT_EQ(agent.state("m/materialsrc/a.png"), "finished");
    EXPECT_EQ(time_of("content/m/materialsrc/a.png"), time_of("game/m/materials/a.vtf"));

    const std::string before = read("game/m/materials/a.vtf");
    write("content/m/materialsrc/a.png", noise_png(2));
    EXPECT_TRUE(eventually([&] { return read("game/m/materials/a.vtf") != before; }));
}

TEST_F(Mod, AQcThatIsOnlyIncludedIsNoModel) {
    write_model("a", "$include ../Parts/Common.qc");
    write("content/m/parts/common.qc", "// $modelname old.mdl\n$include scale.qci");
    write("content/m/src/scale.qci", "$scale 2");
    const Agent agent(*this);
    ASSERT_TRUE(agent.comes_to_rest());
    EXPECT_EQ(build().counts(), "1 fresh");
    EXPECT_THAT(smelt({"deps", "content/m/parts/common.qc"}).out, HasSubstr("m/src/a.qc (read)"));

    write_model("a");
    EXPECT_THAT(build().err, HasSubstr("common.qc:2: error"));
}

TEST_F(Mod, TheAgentCreatesAndEditsMcaFiles) {
    write("content/m/art/a.png", noise_png(1));
    const Agent agent(*this);
    EXPECT_EQ(agent.post("/api/mca", R"({"name": "m/new.mca"})").at("/file"), "content/m/new.mca");
    EXPECT_TRUE(agent.reaches("m/new.mca", "invalid"));
    EXPECT_EQ(agent.post("/api/mca", R"({"name": "../out.mca"})").status, 400);
    EXPECT_EQ(agent.post("/api/mca", R"({"name": "m/new.mca", "fields": {"gameFiles": ["../a.vtf"]}})").status, 400);

    agent.post("/api/mca", R"({"name": "m/art/a.png", "fields": {"displayName": "Moss"}})");
    EXPECT_TRUE(eventually([&] { return has("game/m/materials/art/a.vtf"); }));
    EXPECT_EQ(agent.get("/api/mca?name=m/art/a.png").at("/fields/displayName"), "Moss");
}

TEST_F(Mod, SavingASettingOfAPlainImageCreatesItsMca) {
    write("content/m/materialsrc/a.png", noise_png(1));
    const Agent agent(*this);
    ASSERT_TRUE(agent.comes_to_rest());
    const std::string request = R"({"name": "m/materialsrc/a.png", "settings": {"format": "dxt5"}})";
    EXPECT_EQ(agent.post("/api/preview", request).at("/settings/format/value"), "dxt5");
    EXPECT_FALSE(has("content/m/materialsrc/a.mca"));
    EXPECT_EQ(agent.post("/api/settings", request).at("/file"), "content/m/materialsrc/a.mca");
    EXPECT_THAT(read("content/m/materialsrc/a.mca"), HasSubstr(R"("format": "DXT5")"));
    EXPECT_TRUE(eventually([&] { return format_of(read("game/m/materials/a.vtf")) == 15; }));
}

} // namespace
} // namespace smelt::test
