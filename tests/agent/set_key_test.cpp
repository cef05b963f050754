#include "edit/toml_text.hpp"

#include <gtest/gtest.h>

namespace smelt::edit {
namespace {

using Path = std::vector<std::string>;
const Path for_pc{"platform", "pc", "mips"};

std::string with(std::string toml, const Path& path, const std::optional<std::string>& value) {
    return set_key(toml, path, value) ? toml : "refused";
}

TEST(SetKey, ReplacesOnlyTheValue) {
    EXPECT_EQ(with("# a = 1\n'a'  =  2 # why\n", {"a"}, "3"), "# a = 1\n'a'  =  3 # why\n");
    EXPECT_EQ(with("b = 'a = 1'\na = [\n 1, # one\n 2]\nc = 1", {"a"}, "[]"), "b = 'a = 1'\na = []\nc = 1");
    EXPECT_EQ(with("mips = 1\n[platform.pc]\nmips = 2\n", for_pc, "3"), "mips = 1\n[platform.pc]\nmips = 3\n");
    EXPECT_EQ(with("platform = {pc = {mips = 2}}", for_pc, "3"), "platform = {pc = {mips = 3}}");
}

TEST(SetKey, AddsToTheRightTable) {
    EXPECT_EQ(with("", {"a"}, "1"), "a = 1\n");
    EXPECT_EQ(with("\xef\xbb\xbf"
                   "b = 1\r\n# end",
                   {"a"}, "1"),
              "\xef\xbb\xbf"
              "b = 1\r\n# end\r\na = 1\r\n");
    EXPECT_EQ(with("b = [1]\n\n# pc\n[platform.pc]\n", {"a"}, "1"), "b = [1]\na = 1\n\n# pc\n[platform.pc]\n");
    EXPECT_EQ(with("[platform.pc]\nb = 1\n[platform.ios]\n", for_pc, "1"),
              "[platform.pc]\nb = 1\nmips = 1\n[platform.ios]\n");
    EXPECT_EQ(with("platform.pc = {b = 1}", for_pc, "1"), "platform.pc = {mips = 1, b = 1}");
}

TEST(SetKey, RemovesTheKeyAndKeepsItsComment) {
    EXPECT_EQ(with("b = 1\n  a = 2\nc = 3", {"a"}, {}), "b = 1\nc = 3");
    EXPECT_EQ(with("a = 2 # why\n", {"a"}, {}), "# why\n");
    EXPECT_EQ(with("\xef\xbb\xbf"
                   "a = 2\r\nb = 1",
                   {"a"}, {}),
              "\xef\xbb\xbf"
              "b = 1");
    EXPECT_EQ(with("platform.pc = {b = 1, mips = 2}", for_pc, {}), "platform.pc = {b = 1}");
    EXPECT_EQ(with("platform.pc = {mips = 2, b = 1}", for_pc, {}), "platform.pc = {b = 1}");
    EXPECT_EQ(with("b = 1", {"a"}, {}), "b = 1");
}

TEST(SetKey, RefusesAListOfTables) {
    EXPECT_EQ(with("[[lod]]\nratio = 0.5\n", {"lod"}, "[]"), "refused");
}

} // namespace
} // namespace smelt::edit
