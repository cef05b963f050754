#include "base/parallel.hpp"
#include "compiling.hpp"

namespace smelt::test {
namespace {

const std::string light = "vec4 light() { return vec4(0.5); }";

std::string including(const std::string& lines) {
    return fragment(lines, "light()");
}

TEST(Includes, AreRelativeToTheFileThatIncludesThem) {
    const Compiled compiled = compile("a.frag", including(R"(#include "lib\all.glsl")"), "",
                                      {{"lib/all.glsl", "#include \"../é x/light.glsl\""}, {"é x/light.glsl", light}});
    EXPECT_THAT(compiled.reads, ElementsAre("lib/all.glsl", "é x/light.glsl"));
}

TEST(Includes, AreLookedForNearbyThenInTheFoldersThenAtTheTop) {
    const Neighbours files{{"//content/light.glsl", light}};
    EXPECT_THAT(compile("a.frag", including("#include \"light.glsl\""), "include_folders=lib,//engine", files).reads,
                ElementsAre("light.glsl", "//content/lib/light.glsl", "//engine/light.glsl", "//content/light.glsl"));
    EXPECT_THAT(compile("a.frag", including("#include </light.glsl>"), "", files).reads,
                ElementsAre("//content/light.glsl"));
}

TEST(Includes, MayStartAtTheRoot) {
    const Neighbours files{{"//engine/all.h", "#include \"light.h\""}, {"//engine/light.h", light}};
    EXPECT_THAT(compile("a.frag", including("#include \"//engine/all.h\""), "", files).reads,
                ElementsAre("//engine/all.h", "//engine/light.h"));
}

TEST(Includes, PragmaOnceHoldsUnderAnySpellingOfThePath) {
    const std::string once = "#pragma once // a remark\n" + light;
    const std::string lines = "#include \"a.h\"\n#include \"./A.H\"\n#include <a.h>";
    EXPECT_THAT(
        compile("a.frag", including(lines), "", {{"a.h", once}, {"A.H", once}, {"//content/a.h", once}}).warnings,
        IsEmpty());
    EXPECT_THAT(error_compiling("a.frag", including(lines), "",
                                {{"a.h", "/*\n#pragma once\n*/" + light}, {"A.H", light}, {"//content/a.h", ""}}),
                HasSubstr("already has a body"));
}

TEST(Includes, ACycleNeedsAGuard) {
    const std::string source = including("#include \"a.h\"");
    Neighbours files{{"a.h", "#include \"b.h\"\n" + light}, {"b.h", "\n#include \"a.h\"\n#include \"a.h\""}};
    EXPECT_THAT(error_compiling("a.frag", source, "", files),
                StartsWith("b.h:2: the includes form a cycle: a.h -> b.h -> a.h"));
    files["a.h"] = "#ifndef A\n#define A\n" + files["a.h"] + "\n#endif";
    EXPECT_EQ(error_compiling("a.frag", source, "", files), "no error");
}

TEST(Includes, ThatMultiplyAreRefused) {
    Neighbours files{{"40", ""}};
    for (int i = 0; i < 40; ++i) {
        const std::string line = "#include \"" + std::to_string(i + 1) + "\"\n";
        files[std::to_string(i)] = line + line;
    }
    EXPECT_THAT(error_compiling("a.frag", fragment("#include \"0\""), "", files), HasSubstr("more than 10000 times"));
}

TEST(Includes, AMissingOneIsNamedAtItsLine) {
    EXPECT_THAT(error_compiling("a.frag", including("#include \"a.h\""), "", {{"a.h", "\n\n#include \"gone.h\""}}),
                StartsWith("a.h:3: there is no file 'gone.h'"));
    EXPECT_THAT(error_compiling("a.frag.hlsl", "\n#include \"gone.h\"\n"), StartsWith(":2: there is no file 'gone.h'"));
}

TEST(Source, GivesTheSameBytesHoweverItIsSaved) {
    const auto product = [](const std::string& start, const std::string& end) {
        const std::string source = start + "#version 450" + end + "#include \"a.h\"" + end + "void main() {}";
        return compile("a.frag", source, "debug_info=true",
                       {{"a.h", start + "#pragma once" + end + "#define A \\" + end + "1"}})
            .first();
    };
    EXPECT_EQ(product("\xef\xbb\xbf", "\r\n"), product("", "\n"));
    EXPECT_EQ(product("", "\r"), product("", "\n"));
    EXPECT_THAT(error_compiling("a.frag", std::string("\xff\xfe#\0", 4)), HasSubstr("UTF-16"));
}

TEST(Errors, AllAreKeptWithTheirFilesAndLines) {
    const Neighbours files{{"x/a.h", "\nfloat f() { return first; }"}, {"y/a.h", "float g() { return second; }"}};
    for (const std::string version : {"450", "330", "300 es", "120"}) {
        const std::string source =
            "#version " + version +
            "\nprecision highp float;\n#include \"x/a.h\"\n#include \"y/a.h\"\nvoid main() { third; }";
        EXPECT_EQ(error_compiling("a.frag", source, "", files),
                  "x/a.h:2: 'first': undeclared identifier; also y/a.h:1: 'second': undeclared identifier; "
                  "also line 5: 'third': undeclared identifier");
    }
}

TEST(Errors, InHlslHaveTheirFileAndLine) {
    EXPECT_THAT(error_compiling("a.frag.hlsl", "#include \"a.h\"", "", {{"a.h", "\nfloat f() { return gone; }"}}),
                StartsWith("a.h:2: 'gone': unknown variable"));
}

TEST(Errors, SayWhatIsWrongInWords) {
    EXPECT_EQ(error_compiling("a.frag.hlsl", "float f() { float a = 1 return a; }"), ":1: expected ;");
    EXPECT_THAT(error_compiling("a.frag", fragment("vec4 light(float);", "light(1)")), HasSubstr("found: light"));
    EXPECT_THAT(error_compiling("a.frag", fragment("float é;")), StartsWith(":2: a character outside ASCII"));
}

TEST(Warnings, HaveTheirPlaceAndComeOnceForAllPermutations) {
    const Compiled compiled = compile("a.frag", fragment("#include \"a.h\""), "permutations=A",
                                      {{"a.h", "\n#extension GL_NO_such : enable"}});
    ASSERT_EQ(compiled.warnings.size(), 1);
    EXPECT_EQ(to_string(compiled.warnings[0].place), "a.h:2");
}

TEST(Permutations, EachIsNamedByHowItDiffersFromTheBase) {
    const std::string source = fragment("#ifndef FOG\n#define FOG 0\n#endif", "vec4(FOG, QUALITY, BIAS, 1)");
    const Compiled compiled =
        compile("a.frag", source, "reflect=false defines=BIAS=7,QUALITY=9 permutations=FOG,QUALITY=0|1|2");
    EXPECT_THAT(compiled.names,
                ElementsAre("a.frag.spv", "a.frag.FOG.spv", "a.frag.QUALITY=1.spv", "a.frag.FOG.QUALITY=1.spv",
                            "a.frag.QUALITY=2.spv", "a.frag.FOG.QUALITY=2.spv"));
    EXPECT_EQ(compiled.first(), compile("a.frag", fragment("", "vec4(0, 0, 7, 1)")).first());
    EXPECT_EQ(compiled.products.at("a.frag.FOG.QUALITY=2.spv"),
              compile("a.frag", fragment("", "vec4(1, 2, 7, 1)")).first());
}

TEST(Permutations, ReadAndGiveTheSameOnAnyNumberOfThreads) {
    const std::string source =
        fragment("#ifdef B\n#include \"b.h\"\n#endif\n#ifdef A\n#include \"a.h\"\n#endif", "vec4(N)");
    const auto build = [&] {
        return compile("a.frag", source, "permutations=N=1|2|3|4,A,B", {{"a.h", ""}, {"b.h", ""}});
    };
    const Compiled parallel = build();
    const ThreadLimit limit(1);
    EXPECT_THAT(parallel.reads, ElementsAre("a.h", "b.h"));
    EXPECT_TRUE(parallel.products == build().products);
}

TEST(Permutations, TheOneThatFailsIsNamed) {
    EXPECT_THAT(error_compiling("a.frag", fragment("#if N > 1\n#error too many\n#endif"), "permutations=N=0|1|2|3"),
                AllOf(StartsWith(":3: in the permutation N=2: "), HasSubstr("too many")));
}

TEST(Permutations, BadOnesAreRefused) {
    const auto refusal = [](const std::string& settings) { return error_compiling("a.frag", fragment(""), settings); };
    EXPECT_THAT(refusal("permutations=A,B,C,D,E,F,G,H,I,J,K"), HasSubstr("more than 1024"));
    EXPECT_THAT(refusal("permutations=A=../x|1"), HasSubstr("file's name"));
    EXPECT_THAT(refusal("permutations=A=low|LOW"), HasSubstr("twice"));
    EXPECT_THAT(refusal("permutations=A,a"), HasSubstr("twice"));
    EXPECT_THAT(refusal("defines=1A"), HasSubstr("no macro definition"));
}

} // namespace
} // namespace smelt::test
