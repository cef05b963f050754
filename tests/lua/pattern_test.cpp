#include "script/lua/rule_pattern.hpp"

#include <gmock/gmock.h>

#include <random>

namespace smelt::script::lua {
namespace {

using testing::ElementsAre;
using testing::Optional;

TEST(RulePattern, StarsAreGreedyAndCrossDotsAndSlashes) {
    EXPECT_THAT(RulePattern("*.*.shader").match("fx/a.b.c.shader"),
                Optional(ElementsAre("fx/a.b.c.shader", "fx/a.b", "c")));
}

TEST(RulePattern, MatchesWholeNamesInTheirOwnCase) {
    for (const char* name : {"a.TEX", "a.tex2", "a_tex", ""}) EXPECT_FALSE(RulePattern("*.tex").match(name)) << name;
    EXPECT_FALSE(RulePattern(R"(/\d+/)").match("a12"));
}

TEST(RulePattern, GlobsCaptureWhatTheEquivalentRegexDoes) {
    std::mt19937 random(1);
    const std::vector<std::string> letters{"a", "/", "é", "*", "?"};
    int matches = 0;
    for (int round = 0; round < 1000; ++round) {
        std::string glob = "", regex = "";
        for (auto length = 1 + random() % 6; length > 0; --length) {
            const std::string& letter = letters[random() % letters.size()];
            glob += letter == "/" && glob.empty() ? "a" : letter;
            regex += glob.ends_with('*') ? "(.*)" : glob.ends_with('?') ? "(.)" : glob.ends_with('a') ? "a" : letter;
        }
        const RulePattern ours(glob), theirs('/' + regex + '/');
        for (int attempt = 0; attempt < 20; ++attempt) {
            std::string name;
            for (auto length = 1 + random() % 7; length > 0; --length) name += letters[random() % 3];
            ASSERT_EQ(ours.match(name), theirs.match(name)) << glob << " on " << name;
            matches += ours.match(name).has_value();
        }
    }
    EXPECT_GT(matches, 1000);
}

TEST(RulePattern, AByProductLeadsBackOnlyWhereItHasEveryCapture) {
    EXPECT_EQ(RulePattern("*.?.font").name_behind("$2/$1.glyphs", "b/ui/title.glyphs"), "ui/title.b.font");
    EXPECT_EQ(RulePattern("/.*x/").name_behind("$0.meta", "ax.meta"), "ax");
    EXPECT_FALSE(RulePattern("*.*.font").name_behind("$1.glyphs", "title.glyphs"));
}

} // namespace
} // namespace smelt::script::lua
