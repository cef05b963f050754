// Tokens, depfiles and messages.

#include "base/error.hpp"
#include "script/tool/depfile.hpp"
#include "script/tool/messages.hpp"
#include "script/tool/tokens.hpp"

#include <gmock/gmock.h>

namespace smelt::script {
namespace {

using namespace testing;

auto fails_with(const char* text) {
    return ThrowsMessage<Error>(HasSubstr(text));
}

TEST(Tokens, WhatATokenGaveIsNotExpandedAgain) {
    Tokens tokens = name_tokens("a/$(Stem) $1 $$.png");
    tokens.captures = {"all", "$(Name)"};
    EXPECT_EQ(expand("$(Name)|$1|$0", tokens), "a/$(Stem) $1 $$.png|$(Name)|all");
}

TEST(Tokens, ANameHasAStemAndAFolder) {
    EXPECT_EQ(expand("$(Stem) $(Folder)x", name_tokens("a/b.c.png")), "a/b.c a/x");
    EXPECT_EQ(expand("$(Stem) $(Folder)x", name_tokens("b.png")), "b x");
}

TEST(Tokens, OtherDollarsAndPercentsAreLeftAlone) {
    EXPECT_EQ(expand("$$(Name) $$$(Name) $HOME ${x} $1 %PATH% $", name_tokens("n")),
              "$(Name) $n $HOME ${x} $1 %PATH% $");
    const Tokens tokens{.environment = [](std::string_view name) { return "<" + std::string(name) + ">"; }};
    EXPECT_EQ(expand("%A%/50%/%B%x%", tokens), "<A>/50%/<B>x%");
}

TEST(Tokens, AMistakeIsAnErrorThatSaysWhatIsRight) {
    const Tokens tokens{{{"Input[0]", "a"}, {"Output", "b"}}, {"all", "one"}};
    EXPECT_THAT([&] { expand("$(Ouptut)", tokens); }, fails_with("did you mean 'Output'?"));
    EXPECT_THAT([&] { expand("$(Input[1])", tokens); }, fails_with("the last is $(Input[0])"));
    EXPECT_THAT([&] { expand("$(basename x)", tokens); }, fails_with("write $$ for a dollar sign"));
    EXPECT_THAT([&] { expand("$(Output", tokens); }, fails_with("isn't closed"));
    EXPECT_THAT([&] { expand("$2", tokens); }, fails_with("the pattern has 1 capture"));
}

TEST(Tokens, ANameNeverBecomesAFlag) {
    EXPECT_EQ(expand_argument("$(Name)", name_tokens("-rf")), "./-rf");
    EXPECT_EQ(expand_argument("$(Folder)$(Stem)", name_tokens("@list.txt")), "./@list");
    EXPECT_EQ(expand_argument("-D$(Name)", name_tokens("-rf")), "-D-rf");
}

TEST(Depfile, ContinuationsAndPhonyTargetsAreRead) {
    EXPECT_THAT(read_depfile("a.o: a.c \\\n b.h\\\n\tc.h\n\nb.h:\n\nc.h:\n.PHONY: x\n"),
                ElementsAre("a.c", "b.h", "c.h"));
    EXPECT_THAT(read_depfile("\xef\xbb\xbf# made\r\na.o b.o : a.c \\\r\n b.h # why\r\nc.o:c.h \\"),
                ElementsAre("a.c", "b.h", "c.h"));
    EXPECT_THAT(read_depfile(""), IsEmpty());
}

TEST(Depfile, EscapesAreUndone) {
    EXPECT_THAT(read_depfile(R"(a\:\ b: a\ b c\#d e$$f g\\\ h i\\ j\k l:m n\:o\[p\] é)"),
                ElementsAre("a b", "c#d", "e$f", "g\\ h", "i\\", "j\\k", "l:m", "n:o[p]", "é"));
}

TEST(Depfile, ALineThatIsNoRuleIsRefused) {
    EXPECT_THAT([] { read_depfile("a: b\nc.h\n"); }, fails_with("line 2"));
    EXPECT_THAT([] { read_depfile("a: b \\\r c\r"); }, fails_with("CR alone"));
}

TEST(Messages, AFloodKeepsItsFirstAndLastLines) {
    Messages messages;
    messages.add("first\n");
    for (int i = 0; i < 10'000; ++i) messages.add("noise é\n");
    messages.add("last\n");
    EXPECT_THAT(messages.text(), AllOf(StartsWith("first\n"), HasSubstr("é\n[79.9 KiB left out]\nnoise é"),
                                       EndsWith("\nlast"), SizeIs(Lt(9000))));
}

TEST(Messages, CarriageReturnsReadAsOnATerminal) {
    Messages messages;
    messages.add("\r\none\r\n10%\r100%\r\n\n");
    EXPECT_EQ(messages.text(), "one\n100%");
}

} // namespace
} // namespace smelt::script
