#include "agent/harness/agent.hpp"

#include <filesystem>

namespace smelt::test {
namespace {

struct Api : Watched {
    Api() {
        write("content/b.png", png_of(64, 32, [](int x, int y) {
                  return Rgba{static_cast<std::uint8_t>(x * 4), static_cast<std::uint8_t>(x * y), 9, 255};
              }));
        write("content/wall.material", "[textures]\nbase_color = 'b.png'");
        agent.emplace(*this, Words{"--platform", "pc", "--platform", "android"});
        EXPECT_TRUE(agent->comes_to_rest());
    }

    std::optional<Agent> agent;
};

TEST_F(Api, RefusesStrangers) {
    const std::string port = std::to_string(agent->port);
    EXPECT_EQ(agent->get("/api/assets", {{"Authorization", ""}}).status, 401);
    EXPECT_EQ(agent->get("/api/assets", {{"Authorization", "Bearer " + std::string(32, '0')}}).status, 401);
    EXPECT_EQ(agent->get("/api/assets?token=" + agent->token, {{"Authorization", ""}}).status, 401);
    for (const std::string host : {"studio.example", "localhost.studio.example", "127.0.0.1:1@studio.example"}) {
        EXPECT_EQ(agent->get("/", {{"Host", host}}).status, 403) << host;
    }
    for (const std::string origin : {"http://studio.example", "null", "http://127.0.0.1:1"}) {
        EXPECT_EQ(agent->get("/api/assets", {{"Origin", origin}}).status, 403) << origin;
    }
    EXPECT_EQ(agent->get("/api/assets", {{"Host", "localhost:" + port}, {"Origin", "http://localhost:" + port}}).status,
              200);
    const Result page = agent->get("/", {{"Authorization", ""}});
    EXPECT_THAT(page.out, testing::AllOf(HasSubstr("main.js"), Not(HasSubstr(agent->token))));
}

TEST_F(Api, ServesOnlyProducts) {
    write("secret", "secret");
    std::filesystem::create_symlink(*this / "secret", *this / "game/pc/a.link");
    for (const std::string& name :
         {std::string("../../secret"), *this / "secret", std::string("a.link"), std::string("../android/a.txt")}) {
        for (const std::string route : {"/api/product?name=", "/api/dump?name=", "/api/thumbnail?name="}) {
            EXPECT_EQ(agent->get(route + name).status, 404) << route << name;
        }
    }
    EXPECT_EQ(agent->get("/../smelt.toml").status, 404);
    EXPECT_EQ(agent->get("/api/product?name=a.txt&platform=ios").status, 404);
    EXPECT_EQ(agent->get("/api/product?name=b.ktx2&platform=android").out, read("game/android/b.ktx2"));
    EXPECT_EQ(agent->post("/api/upload?batch=x&path=../../../escaped", "x").status, 400);
    EXPECT_EQ(agent->post("/api/upload?batch=..&path=escaped", "x").status, 400);
    EXPECT_EQ(agent->post("/api/settings", R"({"name": "a.txt", "settings": {"source": "../secret"}})").status, 400);
}

TEST_F(Api, RefusesBadBodiesAndGoesOn) {
    EXPECT_EQ(agent->post("/api/convert", "", {{"Content-Length", "2000000000"}}).status, 413);
    const Bytes large(17 << 20, ' ');
    EXPECT_EQ(agent->post("/api/convert", as_text(large)).status, 413);
    for (const std::string& body :
         Words{"", "[]", "{", R"({"names": 1})", R"({"names": [1]})", std::string(100'000, '[')}) {
        EXPECT_EQ(agent->post("/api/convert", body).status, 400) << body.substr(0, 20);
    }
    EXPECT_EQ(agent->get("/api/updates?since=soon").status, 400);
    EXPECT_EQ(agent->get("/api/assets").status, 200);
}

TEST_F(Api, DescribesAnAssetAndWhoUsesIt) {
    const Result texture = agent->get("/api/asset?name=b.png&platform=android");
    EXPECT_EQ(texture.at("/products/0/size"), std::to_string(read("game/android/b.ktx2").size()));
    EXPECT_THAT(texture.at("/settings/container/from"), HasSubstr("android"));
    EXPECT_TRUE(eventually([&] {
        return agent->get("/api/asset?name=b.png").at("/used_by") == R"([{"how":"require","name":"wall.material"}])";
    }));
    write("thumbnail.png", agent->get("/api/thumbnail?asset=b.png&size=20").out);
    const Result thumbnail = smelt({"dump", "--json", "thumbnail.png"});
    EXPECT_EQ(thumbnail.at("/width") + 'x' + thumbnail.at("/height"), "20x10");
}

TEST_F(Api, APreviewIsWhatSavingThenBuilds) {
    write("content/b.png.asset", "# Hand-picked\r\nquality = 'fast' # for now\r\n");
    build({"--platform", "pc", "--platform", "android"});
    const std::string change = R"({"name": "b.png", "only_for": "pc", "settings": {"format": "bc1"}})";
    const Result preview = agent->post("/api/preview", change);
    ASSERT_EQ(preview.status, 200) << preview.out;
    EXPECT_EQ(preview.at("/texture/format"), "bc1");
    EXPECT_EQ(preview.at("/settings/format/own"), "true");
    EXPECT_THAT(read("content/b.png.asset"), Not(HasSubstr("bc1")));

    EXPECT_EQ(agent->post("/api/settings", change).at("/file"), "content/b.png.asset");
    EXPECT_EQ(read("content/b.png.asset"),
              "# Hand-picked\r\nquality = 'fast' # for now\r\nplatform.pc.format = \"bc1\"\r\n");
    ASSERT_TRUE(eventually([&] { return std::to_string(read("game/pc/b.dds").size()) == preview.at("/size"); }));
    const Result compared = smelt({"compare", "--json", "content/b.png", "game/pc/b.dds"});
    EXPECT_NEAR(std::stod(preview.at("/psnr/3/db")), std::stod(compared.at("/psnr/all")), 0.01);

    const std::string pixels = agent->get("/api/preview/image?side=result&level=1&id=" + preview.at("/id")).out;
    const auto by_mesa = decode_dds(as_bytes(read("game/pc/b.dds")), 1);
    ASSERT_EQ(pixels.size(), 8 + 4 * by_mesa.size());
    EXPECT_EQ(pixels.substr(0, 8), std::string("\x20\0\0\0\x10\0\0\0", 8));
    for (std::size_t i = 0; i < by_mesa.size(); ++i)
        ASSERT_NEAR(static_cast<std::uint8_t>(pixels[8 + 4 * i]), by_mesa[i][0], 2);
}

TEST_F(Api, ABadSettingIsNamedAndNotSaved) {
    const Result refused = agent->post("/api/settings", R"({"name": "b.png", "settings": {"format": "bc77"}})");
    EXPECT_THAT(refused.at("/error/message"), HasSubstr("bc7'"));
    EXPECT_FALSE(has("content/b.png.asset"));
}

TEST_F(Api, AnImportedAssetWaitsToBeConverted) {
    agent->post("/api/upload?batch=one&path=art/rock.png", as_text(noise_png(3)));
    const std::string request = R"({"batch": "one", "path": "art/rock.png", "folder": "props")";
    EXPECT_EQ(agent->post("/api/import", request + '}').at("/files"),
              R"([{"path":"content/props/rock.png","state":"new","upload":"art/rock.png"}])");
    EXPECT_FALSE(has("content/props"));
    EXPECT_EQ(agent->post("/api/import", request + R"(, "commit": true})").status, 200);
    write("content/props/rock.png", noise_png(4));
    catch_up();
    EXPECT_EQ(agent->state("props/rock.png"), "unknown");
    EXPECT_FALSE(has("game/pc/props/rock.dds"));
    agent->post("/api/convert", R"({"names": ["props/rock.png"]})");
    EXPECT_TRUE(eventually([&] { return has("game/pc/props/rock.dds"); }));
}

TEST_F(Api, AnUploadCannotPullInOtherFiles) {
    write("private.glsl", "");
    agent->post("/api/upload?batch=one&path=x.frag",
                "#version 450\n#include \"../../../private.glsl\"\nvoid main() {}\n");
    const Result refused = agent->post("/api/import", R"({"batch": "one", "path": "x.frag", "folder": "a/b/c"})");
    EXPECT_EQ(refused.status, 400);
    EXPECT_EQ(refused.at("/error/file"), "x.frag");
}

} // namespace
} // namespace smelt::test
