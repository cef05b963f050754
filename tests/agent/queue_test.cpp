// States, and the order of work.

#include "agent/harness/agent.hpp"
#include "watch/listener.hpp"

#include <filesystem>
#include <fstream>

namespace smelt::test {
namespace {

struct Queue : Watched {
    bool started(const std::string& texts) const {
        return eventually([&] { return read("starts") == texts; });
    }
};

TEST_F(Queue, TheStartGivesEachAssetItsState) {
    build();
    write("content/new.txt", "new");
    write("content/broken.png", "no image");
    write("content/notes.doc", "");
    write("content/lost.asset", "type = 'texture'\nsource = 'nowhere.png'");
    const Agent agent(*this);
    ASSERT_TRUE(agent.comes_to_rest());
    EXPECT_EQ(agent.state("a.txt"), "no_change");
    EXPECT_EQ(agent.state("new.txt"), "finished");
    EXPECT_EQ(agent.state("broken.png"), "failed");
    EXPECT_EQ(agent.state("notes.doc"), "not_convertible");
    EXPECT_EQ(agent.state("lost"), "invalid");
    EXPECT_THAT(agent.get("/api/assets").each("type"), ElementsAre("copy", "copy", "file", "texture", "texture"));
}

TEST_F(Queue, ConvertingRunsEvenWhatIsFreshAndWaitsItsTurn) {
    write("content/b.slow", "b");
    write("gate", "");
    build();
    remove("gate");
    const Agent agent(*this, {"-j1"});
    ASSERT_TRUE(agent.comes_to_rest());
    EXPECT_EQ(agent.post("/api/convert", R"({"names": ["b.slow"]})").at("/count"), "1");
    EXPECT_TRUE(started("bb"));
    EXPECT_EQ(agent.state("b.slow"), "in_progress");
    agent.post("/api/convert", R"({"names": ["a.txt"]})");
    const Result updates = agent.get("/api/updates");
    EXPECT_EQ(updates.at("/running/0/name"), "b.slow");
    EXPECT_EQ(updates.at("/queue"), R"(["a.txt"])");
    EXPECT_EQ(agent.state("a.txt"), "pending_forced");
    write("gate", "");
    EXPECT_TRUE(agent.reaches("a.txt", "finished"));
    EXPECT_TRUE(agent.reaches("b.slow", "finished"));
    EXPECT_EQ(read("starts"), "bb");
    EXPECT_EQ(agent.post("/api/convert", R"({"names": ["nothing.png"]})").status, 404);
}

TEST_F(Queue, ASaveDuringAConversionRestartsIt) {
    write("content/b.slow", "1");
    const Agent agent(*this);
    ASSERT_TRUE(started("1"));
    write("next", "2");
    rename("next", "content/b.slow");
    EXPECT_TRUE(started("12"));
    write("gate", "");
    EXPECT_TRUE(becomes("b.out", "2"));
    catch_up();
    EXPECT_EQ(read("starts"), "12");
}

TEST_F(Queue, WhatASaveDuringABuildNoLongerRequiresGoes) {
    write("content/wall.png", noise_png(1));
    write("content/wall.material", "[textures]\nroughness = 'wall.png'");
    build();
    ASSERT_TRUE(has("game/pc/wall.data.dds"));
    const std::string before = read("game/pc/wall.material");
    write("content/b.slow", "1");
    const Agent agent(*this, {"-j2"});
    ASSERT_TRUE(started("1"));
    std::ofstream(*this / "content/wall.material") << "[parameters]\nwear = 1";
    ASSERT_TRUE(eventually([&] { return read("game/pc/wall.material") != before; }));
    write("gate", "");
    EXPECT_TRUE(goes("wall.data.dds"));
}

TEST_F(Queue, WhatIsSavedOrAskedForGoesFirstAndRepeatsCoalesce) {
    for (const char name : std::string("bcdefg")) write(std::string("content/") + name + ".slow", {&name, 1});
    const Agent agent(*this, {"-j1"});
    ASSERT_TRUE(eventually([&] { return read("starts").size() == 1; }));
    const std::string first = read("starts"), saved = first == "f" ? "c" : "f", asked = first == "e" ? "d" : "e";
    for (const char* text : {"1", "2", "3"}) {
        write("next", text);
        rename("next", "content/" + saved + ".slow");
    }
    // Events are dealt with in order, and this one shows.
    write("next", "again");
    agent.post("/api/cancel", R"({"names": ["a.txt"]})");
    rename("next", "content/a.txt");
    ASSERT_TRUE(agent.reaches("a.txt", "pending"));
    EXPECT_EQ(agent.post("/api/request?name=" + asked + ".out", "").status, 200);
    write("gate", "");
    ASSERT_TRUE(agent.comes_to_rest());
    EXPECT_THAT(read("starts"), testing::AnyOf(StartsWith(first + asked + "3"), StartsWith(first + "3" + asked)));
    EXPECT_EQ(read("starts").size(), 6U);
}

TEST_F(Queue, ANewFileDoesNotWaitForALongJob) {
    write("content/b.slow", "1");
    const Agent agent(*this, {"-j2"});
    ASSERT_TRUE(started("1"));
    write("content/new.txt", "new");
    EXPECT_TRUE(becomes("new.txt", "new"));
    write("gate", "");
    EXPECT_TRUE(becomes("b.out", "1"));
}

TEST_F(Queue, ACancelledAssetIsLeftAloneUntilItChanges) {
    write("content/b.slow", "1");
    const Agent agent(*this);
    ASSERT_TRUE(started("1"));
    EXPECT_EQ(agent.post("/api/cancel", R"({"names": ["b.slow"]})").at("/count"), "1");
    EXPECT_THAT(agent.get("/api/updates").at("/finished"), HasSubstr("cancelled"));
    catch_up();
    EXPECT_EQ(agent.state("b.slow"), "unknown");
    EXPECT_EQ(read("starts"), "1");
    write("gate", "");
    write("content/b.slow", "2");
    EXPECT_TRUE(becomes("b.out", "2"));
}

TEST_F(Queue, AGameGetsWhatNoRootReaches) {
    write("content/spare.png", noise_png(1));
    configure("roots = ['a.txt']\n" + rules);
    const Agent agent(*this);
    ASSERT_TRUE(agent.reaches("spare.png", "not_convertible"));
    const std::string cursor = agent.get("/api/changes").out.substr(0, 19);
    EXPECT_EQ(agent.post("/api/request?name=spare.dds", "").status, 200);
    EXPECT_TRUE(eventually([&] { return agent.get("/api/changes?since=" + cursor).out.ends_with("\nspare.dds\n"); }));
    EXPECT_EQ(agent.get("/api/product?name=spare.dds").out, read("game/pc/spare.dds"));
    EXPECT_EQ(agent.post("/api/request?name=nothing.dds", "").status, 404);
}

TEST_F(Queue, ListenersHearOfProductsInAmperesProtocol) {
    write("content/props/b.png", noise_png(1));
    build();
    const Listener game;
    const Agent agent(*this, {"--notify", "127.0.0.1:" + std::to_string(game.port())});
    ASSERT_TRUE(agent.comes_to_rest());
    write("next", noise_png(2));
    rename("next", "content/props/b.png");
    EXPECT_EQ(game.next(), "props/b.dds\n");
}

TEST_F(Queue, UpdatesSayWhatChangedAndWhatWent) {
    write("content/b.txt", "b");
    const Agent agent(*this);
    ASSERT_TRUE(agent.comes_to_rest());
    const std::string since = "/api/updates?since=" + agent.get("/api/assets").at("/revision");
    rename("content/b.txt", "content/c.txt");
    ASSERT_TRUE(agent.reaches("c.txt", "finished"));
    const Result updates = agent.get(since);
    EXPECT_THAT(updates.each("name"), testing::Contains("c.txt"));
    EXPECT_EQ(updates.at("/removed"), R"(["b.txt"])");
    EXPECT_EQ(updates.at("/reset"), "false");
    EXPECT_EQ(agent.get("/api/updates?since=5").at("/reset"), "true");
}

} // namespace
} // namespace smelt::test
