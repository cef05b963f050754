#include "base/error.hpp"
#include "base/paths.hpp"
#include "base/patterns.hpp"

#include <gtest/gtest.h>

namespace smelt {
namespace {

bool glob_matches(std::string_view glob, std::string_view name) {
    PatternSet set;
    set.add(glob_to_regex(glob));
    set.seal();
    std::vector<int> found;
    set.match(name, found);
    return !found.empty();
}

TEST(Glob, AStarStopsAtASlash) {
    EXPECT_TRUE(glob_matches("*.png", "rock.png"));
    EXPECT_FALSE(glob_matches("*.png", "props/rock.png"));
    EXPECT_FALSE(glob_matches("*.png", "rock.png.bak"));
    EXPECT_FALSE(glob_matches("a?b", "a/b"));
}

TEST(Glob, TwoStarsAreZeroOrMoreFolders) {
    EXPECT_TRUE(glob_matches("plants/**/*.png", "plants/fern.png"));
    EXPECT_TRUE(glob_matches("plants/**/*.png", "plants/a/b/fern.png"));
    EXPECT_FALSE(glob_matches("plants/**/fern.png", "plants/bigfern.png"));
    EXPECT_TRUE(glob_matches("plants/**", "plants/a/b"));
}

TEST(Glob, TakesSetsAndAlternatives) {
    EXPECT_TRUE(glob_matches("lod[0-2].{png,tga}", "lod1.tga"));
    EXPECT_FALSE(glob_matches("lod[!0-2].png", "lod1.png"));
    EXPECT_TRUE(glob_matches("lod[!-_].png", "lod1.png"));
    EXPECT_FALSE(glob_matches("lod[!-_].png", "lod-.png"));
    EXPECT_TRUE(glob_matches("a+b (1),$.png", "a+b (1),$.png"));
    EXPECT_THROW(glob_to_regex("lod[0"), Error);
    EXPECT_THROW(glob_to_regex("*.{png"), Error);
}

TEST(Glob, IgnoresLetterCaseUnicodeFormAndBackslashes) {
    EXPECT_TRUE(glob_matches("Café\\*.PNG", "CAFÉ/x.png"));
    EXPECT_TRUE(glob_matches("caf\u00e9/?.png", "cafe\u0301/e\u0301.png"));
    EXPECT_TRUE(glob_matches("cafe\u0301/*", "caf\u00e9/x"));
}

TEST(Captures, AreExpandedByNumber) {
    PatternSet set;
    ASSERT_EQ(set.add(R"((\w+)_(\d+)\.png)"), 2);
    set.seal();
    EXPECT_EQ(expand_captures("$2/$1 costs $$1$", set.captures(0, "Rock_12.png")), "12/Rock costs $1$");
    EXPECT_EQ(highest_capture("$1 $3 $$7"), 3);
    EXPECT_EQ(highest_capture("$$1"), std::nullopt);
}

TEST(Paths, OnlyPlainRelativeNamesStayInside) {
    EXPECT_TRUE(stays_inside("a/b..c/.d"));
    for (const char* name : {"", "/a", "../a", "a/../../b", "a//b", "a/", "./a"})
        EXPECT_FALSE(stays_inside(name)) << name;
}

TEST(Paths, AFolderContainsWholeParts) {
    EXPECT_TRUE(is_within("props/a.png", "props"));
    EXPECT_FALSE(is_within("props2/a.png", "props"));
    EXPECT_TRUE(is_within("a", ""));
    EXPECT_FALSE(is_within("../a", ""));
    EXPECT_EQ(normal_path(".\\a/../b/"), "b");
    EXPECT_EQ(without_extension("v1.2/rock.old.png"), "v1.2/rock.old");
    EXPECT_EQ(without_extension("v1.2/rock"), "v1.2/rock");
}

} // namespace
} // namespace smelt
