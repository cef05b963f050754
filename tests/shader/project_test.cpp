#include "cli/harness/scenario.hpp"
#include "compiling.hpp"

namespace smelt::test {
namespace {

struct LitShader : Scenario {
    LitShader() {
        write("content/fx/lit.frag", fragment("#include \"Lib\\Light.glsl\"", "light()"));
        write("content/lib/light.glsl",
              "layout(set = 1, binding = 4) uniform Sun { vec4 hue; };\nvec4 light() { return hue; }");
    }
};

TEST_F(LitShader, IsRebuiltWhenAnIncludeChangesOrANearerOneAppears) {
    EXPECT_EQ(build().counts(), "1 built");
    EXPECT_THAT(products(), ElementsAre("fx/lit.frag.spv"));
    EXPECT_EQ(build().counts(), "1 fresh");
    write("content/lib/light.glsl", "vec4 light() { return vec4(2); }");
    EXPECT_EQ(build().counts(), "1 built");
    write("content/fx/lib/light.glsl", "vec4 light() { return vec4(3); }");
    EXPECT_EQ(build().counts(), "1 built");
}

TEST_F(LitShader, AnErrorNamesTheIncludedFile) {
    write("content/lib/light.glsl", "\nvec4 light() { return gone; }");
    const Result result = smelt({"build"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, testing::ContainsRegex("content/[Ll]ib/[Ll]ight.glsl:2: error: 'gone'"));
}

TEST_F(LitShader, DumpListsItsBindings) {
    build();
    EXPECT_THAT(smelt({"dump", "game/pc/fx/lit.frag.spv"}).out, HasSubstr("set 1, binding 4, name Sun"));
    EXPECT_EQ(smelt({"dump", "--json", "game/pc/fx/lit.frag.spv"}).at("/bindings/0/members/0/name"), "hue");
}

TEST_F(Scenario, DumpRefusesACutShader) {
    const std::string module = compile("a.frag", fragment("")).first();
    for (const std::size_t size :
         {std::size_t{4}, std::size_t{20}, module.size() / 2, module.size() - 4, module.size() - 1}) {
        write("cut.spv", module.substr(0, size));
        const Result result = smelt({"dump", "cut.spv"});
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.err, HasSubstr("cut.spv: error: the SPIR-V module is broken"));
    }
}

TEST_F(Scenario, OneTextUnderTwoExtensionsGivesTwoStages) {
    write("content/a.vert", "#version 450\nvoid main() {}");
    write("content/a.FRAG", "#version 450\nvoid main() {}");
    EXPECT_EQ(build().status, 0);
    EXPECT_EQ(smelt({"dump", "--json", "game/pc/a.vert.spv"}).at("/stage"), "vert");
    EXPECT_EQ(smelt({"dump", "--json", "game/pc/a.FRAG.spv"}).at("/stage"), "frag");
}

} // namespace
} // namespace smelt::test
