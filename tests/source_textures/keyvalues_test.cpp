#include "base/error.hpp"
#include "dialects/source/text/keyvalues.hpp"
#include "support/seeds.hpp"

#include <gmock/gmock.h>

namespace smelt::source {
namespace {

using testing::HasSubstr;

/// As "key=value@line" and "key{…}".
std::string outline(const KeyValue& block) {
    std::string text;
    for (const KeyValue& entry : block.children) {
        text += entry.key;
        text +=
            entry.is_block ? "{" + outline(entry) + "}" : "=" + entry.value + "@" + std::to_string(entry.line) + " ";
    }
    return text;
}

std::string failure(std::string_view text) try {
    test::keep_seed("vmt", as_bytes(text));
    return "read " + outline(read_keyvalues(text, "a.vmt"));
} catch (const Error& error) {
    return to_string(error.diagnostic().place) + " " + error.what();
}

TEST(KeyValues, ReadsQuotedAndBareTokensWithNoEscapes) {
    const std::string expected = R"(Shader{$a=x\y\@3 b=c/*@4 Proxies{Sine{rate=[1 0]@6 }}})";
    for (const char* end : {"\n", "\r\n", "\r"}) {
        std::string text = "\xEF\xBB\xBF";
        for (const char* line :
             {"Shader // note", "{", R"("$a""x\y\")", "b c/* /* more", "*/ Proxies{Sine{", "rate [1 0]}}}"}) {
            (text += line) += end;
        }
        EXPECT_EQ(outline(read_keyvalues(text)), expected);
    }
}

TEST(KeyValues, AKeyMayStandAloneOrAboveItsValue) {
    EXPECT_EQ(outline(read_keyvalues("s{ $a\n$b 1\n$c\n\"x\"\n$d }")), "s{$a=@1 $b=1@2 $c=x@3 $d=@5 }");
}

TEST(KeyValues, FindsWhatAppliesOnAPcInAnyCase) {
    const KeyValue root = read_keyvalues(
        "Key 1 [$X360]\nKEY 2 [!$WIN32]\nkey 3 [$OSX || $WIN32 && !$PS3]\nb [$X360] { }\nB [ !$X360 ] { c d }");
    EXPECT_EQ(root.find("kEy")->value, "3");
    EXPECT_EQ(root.children[0].condition, "$X360");
    EXPECT_EQ(root.find("b")->children.size(), 1);
    EXPECT_EQ(root.find("c"), nullptr);
}

TEST(KeyValues, FaultsNameTheirLine) {
    EXPECT_EQ(failure("\na {\nb c"), "a.vmt:2 the block 'a' is never closed");
    EXPECT_EQ(failure("a b\n}"), "a.vmt:2 this '}' closes nothing");
    EXPECT_EQ(failure("a b\nc \"d"), "a.vmt:2 this quote is never closed");
    EXPECT_THAT(failure("{"), HasSubstr("a key must come before"));
    EXPECT_THAT(failure("\xFF\xFE"), HasSubstr("UTF-16"));
    std::string deep;
    for (int i = 0; i < 100000; ++i) deep += "a{\n";
    EXPECT_EQ(failure(deep), "a.vmt:65 blocks nest more than 64 deep");
}

} // namespace
} // namespace smelt::source
