// Other commands beside a running agent.

#include "agent/harness/agent.hpp"

#include <csignal>
#include <filesystem>
#include <fstream>

namespace smelt::test {
namespace {

bool was_asked(const Result& result) {
    return result.err.find("The agent answered") != result.err.npos;
}

using Commands = Watched;

TEST_F(Commands, ABuildSeesEveryEditThatCameBeforeIt) {
    const Agent agent(*this);
    for (int i = 0; i < 20; ++i) {
        const std::string name = "f" + std::to_string(i / 4) + "/b.txt";
        write("content/" + name, std::to_string(i));
        const Result result = build({"-v"});
        EXPECT_TRUE(was_asked(result));
        EXPECT_EQ(std::stoi(result.at("/built")) + std::stoi(result.at("/cached")) + std::stoi(result.at("/fresh")),
                  2 + i / 4);
        EXPECT_EQ(read("game/pc/" + name), std::to_string(i));
    }
}

TEST_F(Commands, AnswersAreThoseOfACommandAlone) {
    write("content/props/broken.png", "no image");
    write("content/props/b.png", noise_png(1));
    write("content/unused.png", noise_png(2));
    write("content/notes.doc", "");
    configure("roots = ['a.txt', 'props']\n" + rules);
    build();
    const std::vector<Words> lines{{"build"}, {"status"}, {"build", "a.txt"}, {"status", "content/a.txt"}};
    const auto run = [&](Words words) {
        words.insert(words.end(), {"--json", "-v"});
        return smelt(words);
    };
    std::vector<Result> alone(lines.size());
    std::ranges::transform(lines, alone.begin(), run);

    const Agent agent(*this);
    for (std::size_t i = 0; i < 2; ++i) {
        Result asked;
        EXPECT_TRUE(eventually([&] { return was_asked(asked = run(lines[i])); }));
        EXPECT_EQ(asked.out, alone[i].out);
        EXPECT_EQ(asked.status, alone[i].status);
    }
    for (std::size_t i = 2; i < lines.size(); ++i) EXPECT_EQ(run(lines[i]).out, alone[i].out);
    EXPECT_THAT(build().err, testing::AllOf(HasSubstr("broken.png: error"), HasSubstr("No asset is made from 1 file")));
}

TEST_F(Commands, APathSelectsAsItDoesAlone) {
    write("content/props/broken.png", "no image");
    const Agent agent(*this);
    EXPECT_EQ(build().status, 1);
    const Result part = build({"-v", "content/a.txt"});
    EXPECT_TRUE(was_asked(part));
    EXPECT_EQ(part.counts(), "1 fresh");
    EXPECT_EQ(build({"props"}).counts(), "1 failed");
    EXPECT_EQ(build({"nothing"}).status, 2);
    write("content/a.txt.asset", "nonsense = 1");
    EXPECT_EQ(build().status, 2);
}

TEST_F(Commands, WhatCannotBeWatchedIsChecked) {
    std::filesystem::create_hard_link(*this / "content/a.txt", *this / "elsewhere");
    const Agent agent(*this);
    build();
    std::ofstream(*this / "elsewhere") << "unseen";
    EXPECT_TRUE(was_asked(build({"-v"})));
    EXPECT_EQ(read("game/pc/a.txt"), "unseen");
}

TEST_F(Commands, TheyRunAloneWhereTheirTermsDiffer) {
    write("content/b.png", noise_png(1));
    write("content/c.in", "");
    write("smelt.lua", R"(
build("*.env"):from("$1.in"):using(function() return os.getenv("FLAVOUR") or "plain" end)
start("c.env"))");
    const Agent agent(*this);
    EXPECT_TRUE(was_asked(build({"-v"}, {{{"UNREAD", "1"}}})));
    EXPECT_FALSE(was_asked(build({"-v"}, {{{"FLAVOUR", "mint"}}})));
    EXPECT_FALSE(was_asked(build({"-v"}, {{{"SMELT_CACHE_DIR", *this / "other"}}})));
    EXPECT_FALSE(was_asked(build({"-v", "--platform", "android"})));
    const Result changed = build({"-v", "--set", "format=bc1"});
    EXPECT_FALSE(was_asked(changed));
    EXPECT_THAT(changed.each("name"), testing::Contains("b.png"));

    EXPECT_TRUE(was_asked(build({"-v"})));
    EXPECT_EQ(smelt({"dump", "--json", "game/pc/b.dds"}).at("/format"), "bc7");
    EXPECT_EQ(read("game/pc/c.env"), "plain");
}

TEST_F(Commands, TheyRunAloneIfTheAgentPollsOrHasDied) {
    {
        const Agent polling(*this, {"--poll"});
        EXPECT_FALSE(was_asked(build({"-v"})));
    }
    ASSERT_TRUE(has(".smelt/agent.json"));
    write("content/a.txt", "two");
    EXPECT_EQ(build().counts(), "1 built");
}

TEST_F(Commands, ThereIsOneAgentWhoseAddressOutlivesIt) {
    Agent first(*this);
    const std::string address = "http://127.0.0.1:" + std::to_string(first.port) + "/?token=" + first.token;
    EXPECT_THAT(smelt({"watch"}).err, HasSubstr(address));
    using std::filesystem::perms;
    EXPECT_EQ(std::filesystem::status(*this / ".smelt/agent.json").permissions(),
              perms::owner_read | perms::owner_write);
    ASSERT_TRUE(first.comes_to_rest());
    build();
    const Result ended = first.stop();
    EXPECT_EQ(ended.status, 0);
    EXPECT_EQ(ended.out, address + '\n');
    EXPECT_FALSE(has(".smelt/agent.json"));
    EXPECT_EQ(Agent(*this).token, first.token);
}

TEST_F(Commands, TheAgentIsFoundAgainAfterItsFolderIsDeleted) {
    const Agent agent(*this);
    build();
    rename(".smelt", ".gone");
    EXPECT_TRUE(eventually([&] { return has(".smelt/agent.json") && was_asked(build({"-v"})); }));
}

TEST_F(Commands, AMistakeInTheProjectStopsTheStart) {
    configure("[[rule");
    EXPECT_EQ(smelt({"watch"}).status, 2);
    EXPECT_FALSE(has(".smelt/agent.json"));
}

TEST_F(Commands, OpenHandsTheAddressToTheDesktop) {
    for (const std::string opener : {"bin/xdg-open", "bin/wslview"}) {
        write(opener, "#!/bin/sh\nprintf %s \"$1\" >opened");
        std::filesystem::permissions(*this / opener, std::filesystem::perms::owner_all);
    }
    const Agent agent(*this, {"--open"}, {{{"PATH", *this / "bin"}}});
    EXPECT_TRUE(eventually([&] { return read("opened").ends_with("/?token=" + agent.token); }));
}

} // namespace
} // namespace smelt::test
