// Importing, projects of .cryasset files, and the dialog.

#include "dialects/cryengine/textures/crytif.hpp"
#include "os/process.hpp"
#include "rc/harness.hpp"

#include <filesystem>
#include <fstream>

namespace smelt::test {
namespace {

struct CryProject : Rc {
    CryProject() { configure("dialect = 'cryengine'"); }

    std::string guid_of(const std::string& asset) const {
        const std::string text = read("content/" + asset + ".cryasset");
        return text.substr(text.find("guid=\"") + 6, 36);
    }

    std::string settings_of(const std::string& image) const {
        return cryengine::read_crytif_settings(as_bytes(read(image))).value_or("");
    }
};

TEST_F(CryProject, AnImageBecomesACryTifAndKeepsItsGuidAndSettings) {
    configure("");
    write("leaf.png", flat_png({0, 200, 0, 128}, 16, 16));
    const Words import{"import", "leaf.png", "--dialect", "cryengine", "--to", "plants", "--on-clash", "overwrite"};
    ASSERT_EQ(smelt(import).status, 0);
    EXPECT_THAT(list("content/plants"), ElementsAre("leaf.dds", "leaf.dds.cryasset", "leaf.tif"));
    EXPECT_THAT(settings_of("content/plants/leaf.tif"), HasSubstr("/preset=AlbedoWithGenericAlpha"));
    EXPECT_NEAR(decode_dds(as_bytes(read("content/plants/leaf.dds")))[0][3], 128, 1);
    const std::string guid = guid_of("plants/leaf.dds");

    rc("leaf.tif /savepreset=AlbedoWithOpacity");
    write("leaf.png", flat_png({0, 200, 0, 128}, 32, 32));
    ASSERT_EQ(smelt(import).status, 0);
    EXPECT_EQ(guid_of("plants/leaf.dds"), guid);
    EXPECT_THAT(read("content/plants/leaf.dds.cryasset"), HasSubstr(R"(<Detail name="width">32<)"));
    EXPECT_THAT(settings_of("content/plants/leaf.tif"), HasSubstr("AlbedoWithOpacity"));
    write("logo.svg", "<svg/>");
    EXPECT_THAT(smelt({"import", "logo.svg", "--dialect", "cryengine"}).err, HasSubstr("not supported"));
}

TEST_F(CryProject, AModelGivesAnAssetForEachDescriptorAndTheyBuild) {
    write("hero.dae", walking_collada());
    EXPECT_EQ(smelt({"import", "hero.dae", "--dry-run"}).status, 0);
    EXPECT_FALSE(has("content"));
    const Result imported = smelt({"import", "hero.dae", "--to", "chars", "--json"});
    const Words assets{"chars/hero.caf", "chars/hero.chr", "chars/hero.mtl", "chars/hero.skin"};
    ASSERT_EQ(imported.each("name"), assets) << imported.err;
    EXPECT_THAT(read("content/chars/hero.skin.cryasset"),
                testing::AllOf(HasSubstr("bonesCount\">2<"), HasSubstr("./hero.mtl")));
    EXPECT_EQ(smelt({"import", "hero.dae", "--to", "chars", "--json"}).at("/written"), "[]");

    EXPECT_EQ(build().counts(), "4 built");
    EXPECT_EQ(products(), assets);
    EXPECT_EQ(read("game/pc/chars/hero.caf"), read("content/chars/hero.caf"));
    EXPECT_EQ(smelt({"pack"}).status, 0);
    write("content/chars/hero.mtl.cryasset", "<AssetMetadata");
    EXPECT_THAT(build().err, HasSubstr("hero.mtl.cryasset:1: error"));
}

TEST_F(CryProject, EmbeddedImagesTakeTheWayOfAnyImage) {
    const auto folder = corpus_path("models/fbx");
    if (!folder) GTEST_SKIP();
    for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
        if (!entry.is_regular_file() || entry.file_size() > 2'000'000 ||
            as_text(load(entry.path())).find("\x89PNG") == std::string::npos)
            continue;
        EXPECT_THAT(smelt({"import", entry.path(), "--json"}).each("name"),
                    testing::Contains(testing::ContainsRegex("\\.fbm/.*\\.dds$")));
        return;
    }
    GTEST_SKIP() << "no FBX file there embeds a PNG";
}

TEST_F(CryProject, TheAgentShowsDescriptorsSavesIntoTheImageAndBuildsOnRequest) {
    write("content/rock.tif", tif());
    write(
        "content/rock.dds.cryasset",
        "\xef\xbb\xbf<cryasset><assetmetadata TYPE='Texture'><Files><File path='rock.dds'/></Files></assetmetadata></cryasset>");
    write("content/loose.tif", tif());
    const Agent agent(*this);
    ASSERT_TRUE(agent.reaches("rock.dds", "finished"));
    EXPECT_THAT(agent.get("/api/assets").each("type"), ElementsAre("texture"));
    EXPECT_EQ(agent.get("/api/asset?name=rock.dds").at("/preset"), "Albedo");

    const std::string change = R"({"name": "rock.dds", "preset": "Greyscale", "settings": {"reduce": 1}})";
    const Result preview = agent.post("/api/preview", change);
    EXPECT_EQ(preview.at("/texture/format") + ' ' + preview.at("/texture/width"), "bc4 8");
    EXPECT_EQ(agent.post("/api/settings", change).at("/file"), "content/rock.tif");
    EXPECT_EQ(settings_of("content/rock.tif"), "/autooptimizefile=0 /preset=Greyscale /reduce=1");
    EXPECT_TRUE(eventually([&] { return dumped("game/pc/rock.dds", "/width") == "8"; }));
    write("rc.ini", "[Greyscale]\npixelformat=L8\nreduce=0");
    EXPECT_TRUE(eventually([&] { return dumped("game/pc/rock.dds", "/width") == "16"; }));
    remove("rc.ini");

    EXPECT_EQ(agent.post("/api/request?name=loose.dds", "").status, 200);
    EXPECT_TRUE(eventually([&] { return has("game/pc/loose.dds"); }));
    agent.post("/api/upload?batch=b&path=moss.png", as_text(noise_png(1)));
    EXPECT_EQ(agent.post("/api/import", R"({"batch": "b", "path": "moss.png", "commit": true})").status, 200);
    EXPECT_TRUE(agent.reaches("moss.dds", "unknown"));
}

TEST_F(CryProject, TheDialogSavesIntoTheImageAndWritesItsDds) {
    write("my art/rock.tif", tif());
    const os::Process dialog(
        {"/bin/sh", "-c",
         R"(cd "$0" && mkfifo keys && { PATH= SMELT_RC_DIR=rc "$1" "my art/rock.tif" /userdialog /preview=0 <>keys >out; echo $? >status; })",
         path(), rc_path},
        {});
    ASSERT_TRUE(eventually([&] { return read("out").find("&preview=0#asset=rock.dds\n") != std::string::npos; }));
    const std::string address = read("out").substr(read("out").find("127.0.0.1:") + 10);
    const Client page(std::stoi(address), address.substr(address.find('=') + 1, 32));
    EXPECT_EQ(page.post("/api/settings", R"({"name": "rock.dds", "settings": {"reduce": "1"}})").status, 200);
    EXPECT_EQ(settings_of("my art/rock.tif"), "/autooptimizefile=0 /reduce=1");
    EXPECT_TRUE(eventually([&] { return dumped("my art/rock.dds", "/width") == "8"; }));
    remove("my art/rock.dds");
    page.post("/api/convert", R"({"names": ["rock.dds"]})");
    EXPECT_TRUE(eventually([&] { return has("my art/rock.dds"); }));
    std::ofstream(*this / "keys") << '\n';
    EXPECT_TRUE(eventually([&] { return read("status") == "0\n"; }));
    EXPECT_THAT(list("my art"), ElementsAre("rock.dds", "rock.tif"));
}

} // namespace
} // namespace smelt::test
