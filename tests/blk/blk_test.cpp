#include "blk/edit.hpp"
#include "blk/write.hpp"
#include "support/seeds.hpp"

#include <gmock/gmock.h>

#include <map>
#include <random>

namespace smelt::blk {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

struct Blk : testing::Test {
    /// As resolved, on one line.
    std::string flat(const std::string& text) {
        test::keep_seed("blk", as_bytes(text));
        std::string line;
        for (const char c : write_contents(read(text, "a.blk", host))) {
            if (c != ' ' || (!line.empty() && line.back() != ' ')) line += c == '\n' ? ' ' : c;
        }
        return line.substr(0, line.size() - 1);
    }

    std::string error_in(const std::string& text) {
        try {
            read(text, "a.blk", host);
        } catch (const Error& error) {
            return to_string(error.diagnostic().place) + ": " + error.what();
        }
        return "no error";
    }

    std::map<std::string, std::string> files;
    std::vector<std::string> warnings;
    Host host{
        [this](const std::string& path, const std::string&) {
            return files.contains(path) ? std::optional(Included{path, files[path]}) : std::nullopt;
        },
        [this](const Place& place, const std::string& what) { warnings.push_back(to_string(place) + ": " + what); }};
};

TEST_F(Blk, EveryTypeIsRead) {
    EXPECT_EQ(flat("a:i=-5; b:i=0xFFFFFFFF; c:i64=+9000000000; d:r=1e-3; e:b=On; f:b='0'"),
              "a:i=-5 b:i=-1 c:i64=9000000000 d:r=0.001 e:b=yes f:b=no");
    EXPECT_EQ(flat("a:c=1,2,3\nb:c=1, 2, 3, 4\nc:p2=.5,-2 more\nd:p3=1,2,3\ne:p4=1,2,3,4"),
              "a:c=1, 2, 3, 255 b:c=1, 2, 3, 4 c:p2=0.5, -2 d:p3=1, 2, 3 e:p4=1, 2, 3, 4");
    EXPECT_EQ(flat("a:ip2=1,2;b:ip3=1,2,3;c:ip4=1,2,3,0x10;m:m=[[1,0,0] [0,1,0][0,0,1] [4, 5, 6]]"),
              "a:ip2=1, 2 b:ip3=1, 2, 3 c:ip4=1, 2, 3, 16 m:m=[[1, 0, 0] [0, 1, 0] [0, 0, 1] [4, 5, 6]]");
    EXPECT_EQ(flat("n:i[]=[4; 5;] t:t[]=[\n \"x\" // one\n y\n] none:r[]=[]"), "n:i=4 n:i=5 t:t=\"x\" t:t=\"y\"");
}

TEST_F(Blk, TextsAreBareQuotedOrTriple) {
    const auto text_of = [](const std::string& spelled) { return read("a:t=" + spelled, "").text("a"); };
    EXPECT_EQ(text_of("two words  // and no more"), "two words");
    EXPECT_EQ(text_of("a/*gone*/b"), "ab");
    EXPECT_EQ(text_of(R"("\.dds$ ~"~~~n~q // {;}")"), "\\.dds$ \"~\nq // {;}");
    EXPECT_EQ(text_of("'say \"so\"'"), "say \"so\"");
    EXPECT_EQ(text_of("\"\""), "");
    EXPECT_EQ(text_of("\"\"\"  \r\n one \"1\"\r\ntwo~t\r\n\"\"\""), " one \"1\"\ntwo\t");
    EXPECT_EQ(flat("a:r=2 /* runs\n on */ b:i=1 /* x /* nested */ y */\n\"with space\"{c:t=d}"),
              "a:r=2 b:i=1 \"with space\"{ c:t=\"d\" }");
}

TEST_F(Blk, FilesAsPeopleSaveThemAreTheSame) {
    const std::string clean = flat("a:i=1\nb{ // note\n c:t=é x\n}\n");
    EXPECT_EQ(flat("\xef\xbb\xbf"
                   "a:i=1\r\nb{ // note\r\n c:t=é x\r\n}\x1a"),
              clean);
    EXPECT_EQ(flat("a:i=1\rb{ // note\r c:t=é x\r}"), clean);
    EXPECT_THAT(error_in("a:i=1\r\n\r\nb:i=x"), StartsWith("a.blk:3:"));
    EXPECT_THAT(error_in(std::string("\xff\xfe"
                                     "a\0",
                                     4)),
                HasSubstr("UTF-16"));
    EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(Blk, WhatOnlyTheManualAllowsIsReadWithAWarning) {
    EXPECT_EQ(flat("fmt:=\"DXT1|DXT5\"\n\xc2\xa0 x{a:i=1}\n@override:x{ @override:a:i=2 }"),
              "fmt:t=\"DXT1|DXT5\" x{ a:i=2 }");
    EXPECT_THAT(warnings, ElementsAre(StartsWith("a.blk:1: 'fmt' has no type"), StartsWith("a.blk:2:"),
                                      HasSubstr("quotes around @override:x"), HasSubstr("@override:a")));
}

TEST_F(Blk, MistakesHaveTheirLine) {
    for (const auto& [text, message] :
         std::map<std::string, std::string>{{"a:i=1 b:i=2", "runs to a ';'"},
                                            {"a:i=1.5", "no value of type i"},
                                            {"a:i=4294967296", "no value"},
                                            {"a:r=1f", "no value"},
                                            {"a:c=1,2,256", "no value"},
                                            {"a:p3=1,2", "no value"},
                                            {"a:b=maybe", "no value"},
                                            {"a:q=1", "unknown type 'q'"},
                                            {"a:i=\n1", "no value on the line"},
                                            {"a=1", "no type"},
                                            {"include // b", "names no file"},
                                            {"a{};", "';'"},
                                            {"a{\n\n", "isn't closed"},
                                            {"}", "closes no block"},
                                            {"a:t=\"x\ny\"", "isn't closed"},
                                            {"/* /* */\n\n", "comment isn't closed"},
                                            {"a:i=1; a:t=x", "type i already"},
                                            {"a:i=1; \"@override:a\":r=2", "type i already"},
                                            {"a:i[]=[1; 2]", "array isn't closed"},
                                            {"include \"none\"", "no file 'none'"}}) {
        EXPECT_THAT(error_in("// first\n" + text), testing::AllOf(StartsWith("a.blk:2:"), HasSubstr(message))) << text;
    }
}

TEST_F(Blk, DirectivesEditWhatCameBefore) {
    const std::string start = "p:i=1;p:i=2;p:i=3;x{a:i=1}x{a:i=2}";
    EXPECT_EQ(flat(start + "'@override:p[2]':i=7;'@override:p[-1]':i=8;'@override:x[2]'{a:i=3}"),
              "p:i=1 p:i=7 p:i=8 x{ a:i=1 } x{ a:i=2 a:i=3 }");
    EXPECT_EQ(flat(start + "'@delete:p':t='';'@delete:x[2]'{}'@clone-last:y'{b:i=1}"),
              "p:i=2 p:i=3 x{ a:i=1 } y{ a:i=1 b:i=1 }");
    EXPECT_EQ(flat(start + "'@delete-all:p':b=no;p:t=new;'@delete-last'{}'@override-last'{c:i=0}'@delete-all:z'{}"),
              "p:t=\"new\" x{ a:i=1 c:i=0 }");
    EXPECT_THAT(warnings, testing::IsEmpty());
    EXPECT_EQ(flat("'@override:x'{a:i=1}\n'@delete:p[2]':i=0\nq:i=1"), "q:i=1");
    EXPECT_THAT(warnings, ElementsAre(StartsWith("a.blk:1:"), StartsWith("a.blk:2:")));
}

TEST_F(Blk, IncludesAreSplicedInPlace) {
    files = {{"b", "\xef\xbb\xbf"
                   "b:i=1\ninclude c"},
             {"c", "c:i=2 // no line end"},
             {"bad", "\n\nx:i=y"}};
    EXPECT_EQ(flat("x{ include \"b\"; '@override:c':i=3 }\ninclude:t=b"), "include:t=\"b\" x{ b:i=1 c:i=3 }");
    EXPECT_THAT(error_in("include bad"), StartsWith("bad:3:"));
    files["c"] = "\ninclude b";
    EXPECT_EQ(error_in("include b"), "c:2: includes go round in a cycle: b -> c -> b");
}

TEST_F(Blk, WhatIsPastALimitIsRefused) {
    std::string deep, doubling = "x{a:i=1}";
    for (int i = 0; i < deepest_nesting; ++i) deep += "a{\n";
    EXPECT_EQ(error_in(deep + std::string(deepest_nesting, '}')), "no error");
    EXPECT_THAT(error_in(deep + "a{"), StartsWith("a.blk:129: blocks are nested"));

    for (int i = 0; i < 30; ++i) doubling.insert(0, "x{").append("'@clone-last:x'{}}");
    EXPECT_THAT(error_in(doubling), HasSubstr("at most"));

    for (int i = 0; i < 40; ++i) files[std::to_string(i)] = "include " + std::to_string(i + 1);
    EXPECT_THAT(error_in("include 0"), HasSubstr("nested more than 32"));
    for (int i = 0; i < 30; ++i) files[std::to_string(i)] += '\n' + files[std::to_string(i)];
    files["30"] = "";
    EXPECT_THAT(error_in("include 0"), HasSubstr("includes at most"));
}

TEST_F(Blk, AnyTextIsWrittenSoThatItReadsBack) {
    std::mt19937 random(1);
    const std::string alphabet = "a \"'~\n\r\t;{}/*\\:=";
    for (int round = 0; round < 500; ++round) {
        std::string text;
        for (auto left = random() % 8; left > 0; --left) text += alphabet[random() % alphabet.size()];
        const Block block = read(write_contents({.parameters = {{text, Type::Text, text}}, .blocks = {{text}}}), "");
        EXPECT_EQ(block.text(text, "missing"), text);
        EXPECT_NE(block.find_block(text), nullptr);
    }
}

TEST_F(Blk, AnEditLeavesTheRestOfTheFile) {
    Editor editor("// top\r\na:i=1; b:i=2 // why\r\nc:i=3\r\nPC{ a:i=4 }", "a.blk", host);
    editor.set("", {"a", Type::Text, std::string("x")});
    editor.set("", {"b", Type::Real, 0.5f});
    editor.remove("", "c");
    editor.set("PC", {"d", Type::Bool, true});
    editor.set("and", {"a", Type::Int, std::int64_t{6}});
    EXPECT_EQ(editor.text(),
              "// top\r\na:t=\"x\"; b:r=0.5 // why\r\nPC{ a:i=4\r\n  d:b=yes\r\n }\r\nand{\r\n  a:i=6\r\n}\r\n");
}

TEST_F(Blk, BlocksAreEditedWhereTheyStand) {
    Editor editor(
        "x{ a:i=1; b:i=2 } // near\r\nx{\r\n  // why\r\n  y{\r\n    c:i=3 // so\r\n  }\r\n}\r\nx{}\r\nz:i=1\r\n",
        "a.blk", host);
    editor.set("", "x", read("x{a:i=5} x{y{d:i=6; c:i=4}}", "").blocks);
    EXPECT_EQ(editor.text(),
              "x{ a:i=5; } // near\r\nx{\r\n  // why\r\n  y{\r\n    c:i=4 // so\r\n    d:i=6\r\n  }\r\n}\r\nz:i=1\r\n");

    Editor cloning("x{a:i=1} '@clone-last:x'{}", "a.blk", host);
    cloning.set("", "x", read("x{a:i=2} x{b:i=3} x{}", "").blocks);
    EXPECT_EQ(flat(cloning.text()), "x{ a:i=2 } x{ b:i=3 } x{ }");
}

TEST_F(Blk, SpaceMayFollowAValue) {
    EXPECT_EQ(flat("a:t='x' /* so */ ; b:t='''y'''\n; c:i=1\x1a"), "a:t=\"x\" b:t=\"y\" c:i=1");
}

TEST_F(Blk, AnEditBeatsWhatIsIncluded) {
    files["b"] = "a:i=1; r:i=1; PC{a:i=2} lod{n:i=1}";
    Editor editor("include b\n", "a.blk", host);
    for (const std::int64_t value : {5, 6}) {
        editor.set("", {"a", Type::Int, value});
        editor.set("", {"r", Type::Real, 1.5f});
        editor.set("PC", {"a", Type::Int, value + 1});
        editor.set("", "lod", std::vector<Block>{{"lod", {{"n", Type::Int, value}}}});
    }
    EXPECT_EQ(flat(editor.text()), "a:i=6 r:r=1.5 PC{ a:i=7 } lod{ n:i=6 }");
    for (const char* name : {"a", "r", "lod"}) editor.remove("", name);
    editor.remove("PC", "a");
    EXPECT_EQ(flat(editor.text()), flat("include b"));
}

} // namespace
} // namespace smelt::blk
