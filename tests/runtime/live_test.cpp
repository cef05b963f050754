// Hot reload, between the real agent and the runtime's client.

#include "agent/harness/agent.hpp"
#include "os/process.hpp"
#include "runtime/picture.hpp"
#include "runtime/programs.hpp"

#include <smelt.hpp>

namespace smelt::test {
namespace {

struct Live : Watched {
    void connect(const SmeltLiveOptions& options) {
        SmeltLive* made = nullptr;
        ASSERT_EQ(smelt_live_create(&made, store.get(), &options).code, SMELT_OK);
        live.reset(made);
        ASSERT_TRUE(eventually([&] { return smelt_live_poll(made) == nullptr && smelt_live_is_connected(made); }));
    }

    /// Whether the game is told of a product, and then loads that text.
    bool reloads(const std::string& product, const std::string& text) {
        return eventually([&] {
            const char* name = smelt_live_poll(live.get());
            SmeltBlob blob{};
            if (!name || name != product || smelt_load(store.get(), name, &blob).code != SMELT_OK) return false;
            const bool is_same = std::string_view(static_cast<const char*>(blob.bytes), blob.size) == text;
            smelt_release(store.get(), &blob);
            return is_same;
        });
    }

    rt::Store store;
    std::unique_ptr<SmeltLive, void (*)(SmeltLive*)> live{nullptr, smelt_live_destroy};
};

TEST_F(Live, AGameMissesNothingAcrossARestartOfTheAgent) {
    build();
    smelt_mount_folder(store.get(), (*this / "game/pc").c_str());
    const std::string agent_file = *this / ".smelt/agent.json";
    std::optional<Agent> agent(std::in_place, *this);
    connect({.agent_file = agent_file.c_str()});
    write("content/a.txt", "two");
    EXPECT_TRUE(reloads("a.txt", "two"));

    agent.reset();
    write("content/a.txt", "three");
    build();
    agent.emplace(*this, Words{"--port", "0"});
    EXPECT_TRUE(reloads("a.txt", "three"));
}

TEST_F(Live, ADeviceWithNoDiskAsksForProductsAndFetchesThem) {
    write("content/not a root&é.txt", "spare");
    configure("roots = ['a.txt']\n" + rules);
    const Agent agent(*this, {"--platform", "pc", "--platform", "android"});
    connect({.port = static_cast<std::uint16_t>(agent.port),
             .token = agent.token.c_str(),
             .platform = "android",
             .fetch = 1});
    smelt_live_request(live.get(), "nothing.txt");
    smelt_live_request(live.get(), "not a root&é.txt");
    EXPECT_TRUE(reloads("not a root&é.txt", "spare"));
    const std::string large(3'000'000, 'x');
    write("content/a.txt", large);
    EXPECT_TRUE(reloads("a.txt", large));
}

TEST_F(Demo, TheGameSwapsWhatIsSavedAndKeepsTheLastGoodVersion) {
    build();
    const Agent agent(*this);
    const os::Process game(
        {"/bin/sh", "-c",
         R"(cd "$0" && exec "$1" game/pc --agent .smelt/agent.json --screenshot a.bmp --width 160 --height 120 2>log)",
         path(), built_program("smelt-game")},
        {});
    const auto shows = [&](const std::function<bool(const Rgba&)>& test) {
        return eventually([&] {
            const std::string file = read("a.bmp");
            return file.size() >= 54 + 160 * 120 * 3 && Picture(file).count(test) > 20;
        });
    };
    const auto reloads = [&](const std::string& name) {
        return eventually([&] { return read("log").find("reloaded " + name) != std::string::npos; });
    };
    const auto is_magenta = [](const Rgba& p) { return p[0] > 2 * p[1] + 40 && p[2] > 2 * p[1] + 40; };
    ASSERT_TRUE(shows([](const Rgba&) { return true; }));

    const std::string shader = read("content/shaders/lit.frag");
    write("content/shaders/lit.frag", "broken");
    EXPECT_TRUE(agent.reaches("shaders/lit.frag", "failed"));
    write("content/robot_shell.png", flat_png({255, 0, 255, 255}));
    EXPECT_TRUE(shows(is_magenta));

    write("content/robot.glb.asset", "mesh_compression = true\ncodec = 'keyframe'");
    EXPECT_TRUE(reloads("robot.mesh"));
    EXPECT_TRUE(reloads("robot/walk.anim"));
    write("content/shaders/lit.frag", shader.substr(0, shader.rfind('}')) + "result = vec4(1, 0, 0, 1); }");
    EXPECT_TRUE(shows([](const Rgba& p) { return p[0] > 250 && p[1] < 5 && p[2] < 5; }));
}

} // namespace
} // namespace smelt::test
