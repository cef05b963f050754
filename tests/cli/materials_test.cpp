#include "cli/harness/scenario.hpp"

#include <smelt_formats.h>

#include <cstring>

namespace smelt::test {
namespace {

constexpr const char* rock = R"(shader = "shaders/lit.frag"
[textures]
albedo = "rock.png"
normal = "bumps.png"
)";

struct Materials : Scenario {
    Materials() {
        write("content/shaders/lit.frag",
              "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(1); }\n");
        write("content/rock.png", noise_png(1));
        write("content/bumps.png", flat_png({128, 128, 255, 255}));
        write("content/rock.material", rock);
    }

    std::string in_product(const std::string& pointer, const std::string& product = "rock.material") const {
        return smelt({"dump", "--json", "game/pc/" + product}).at(pointer);
    }
};

TEST_F(Materials, RequireWhatTheyName) {
    EXPECT_EQ(build({"rock.material"}).counts(), "4 built");
    EXPECT_THAT(products(), ElementsAre("bumps.normal.dds", "rock.dds", "rock.material", "shaders/lit.frag.spv"));
    EXPECT_EQ(in_product("/shaders/0"), "shaders/lit.frag.spv");
    EXPECT_EQ(in_product("/textures/albedo/file"), "rock.dds");
    EXPECT_EQ(build({"rock.material"}).counts(), "4 fresh");
}

TEST_F(Materials, AreUsableInPlaceThroughTheCHeader) {
    write("content/rock.material",
          "alpha_mode = 'Mask'\ndouble_sided = true\n[parameters]\ntint = [1, 0.5]\nlit = true\n"
          "kind = 'stone'\n[textures]\nalbedo = {file = 'rock.png', uv_set = 1, wrap = 'clamp'}");
    ASSERT_EQ(build().status, 0);
    const std::string bytes = read("game/pc/rock.material");
    const auto* material = reinterpret_cast<const SmeltMaterial*>(bytes.data());
    const auto text = [&](SmeltText range) { return std::string(bytes.data() + range.offset); };
    EXPECT_EQ(material->header.size, bytes.size());
    EXPECT_EQ(material->alpha_mode, SMELT_ALPHA_MASK);
    EXPECT_EQ(material->double_sided, 1);

    const auto* slot = reinterpret_cast<const SmeltTextureSlot*>(bytes.data() + material->textures.offset);
    EXPECT_EQ(text(slot->texture), "rock.dds");
    EXPECT_EQ(slot->uv_set, 1);
    EXPECT_EQ(slot->wrap[1], SMELT_WRAP_CLAMP);

    ASSERT_EQ(material->parameters.count, 3);
    const auto* parameters = reinterpret_cast<const SmeltParameter*>(bytes.data() + material->parameters.offset);
    EXPECT_EQ(text(parameters[0].text), "stone");
    EXPECT_EQ(text(parameters[2].name), "tint");
    EXPECT_EQ(reinterpret_cast<const float*>(bytes.data() + parameters[2].numbers.offset)[1], 0.5F);
}

TEST_F(Materials, GetAVariantOnlyWhileTheTexturesPresetDisagrees) {
    write("content/bumps.png.asset", "max_size = 4\nformat = 'bc1'");
    build();
    EXPECT_EQ(in_product("/textures/normal/file"), "bumps.normal.dds");
    EXPECT_EQ(in_product("/format", "bumps.normal.dds"), "bc5");
    EXPECT_EQ(in_product("/width", "bumps.normal.dds"), "4");
    EXPECT_EQ(in_product("/format", "bumps.dds"), "bc1");

    write("content/bumps.png.asset", "preset = 'normal'");
    EXPECT_EQ(build().at("/removed"), "1");
    EXPECT_EQ(in_product("/textures/normal/file"), "bumps.dds");
    EXPECT_FALSE(has("game/pc/bumps.normal.dds"));
}

TEST_F(Materials, ShareOneVariantAndNameEachPlatformsProduct) {
    write("content/props/cliff.material", "textures.normal_map = 'Bumps.PNG'\ntextures.Roughness = '..\\rock.png'");
    ASSERT_EQ(build({"--platform", "android"}).status, 0);
    EXPECT_THAT(list("game/android"),
                ElementsAre("bumps.ktx2", "bumps.normal.ktx2", "props/cliff.material", "rock.data.ktx2", "rock.ktx2",
                            "rock.material", "shaders/lit.frag.spv"));
    EXPECT_EQ(smelt({"dump", "--json", "game/android/rock.material"}).at("/textures/normal/file"), "bumps.normal.ktx2");
}

TEST_F(Materials, JudgeEachPlatformByItself) {
    write("content/bumps.png.asset", "platform.pc = {colorspace = 'linear', renormalize = true}");
    build({"--platform", "pc", "--platform", "android"});
    EXPECT_EQ(in_product("/textures/normal/file"), "bumps.dds");
    EXPECT_TRUE(has("game/android/bumps.normal.ktx2"));
    EXPECT_EQ(build().counts(), "4 fresh");
}

TEST_F(Materials, ThatFailAfterTheStateIsLostKeepWhatTheyReferTo) {
    build();
    remove(".smelt");
    write("content/rock.material", "oops");
    for (int i = 0; i < 2; ++i) EXPECT_EQ(build().at("/removed"), "0");
    EXPECT_TRUE(has("game/pc/bumps.normal.dds"));
}

TEST_F(Materials, LetASlotNameItsPreset) {
    write("content/rock.material", "[textures]\nleaf = {file = 'rock.png', preset = 'cutout'}\n"
                                   "normal = {file = 'bumps.png', preset = 'keep'}\nlookup = 'bumps.png'");
    ASSERT_EQ(build().status, 0);
    EXPECT_EQ(in_product("/textures/leaf/file"), "rock.cutout.dds");
    EXPECT_EQ(in_product("/textures/normal/file"), "bumps.dds");
    EXPECT_EQ(in_product("/textures/lookup/file"), "bumps.dds");
}

TEST_F(Materials, AreNotRebuiltWhenATextureIs) {
    build();
    write("content/bumps.png", flat_png({130, 128, 255, 255}));
    EXPECT_THAT(build().each("name"), ElementsAre("bumps.png", "bumps.png#normal"));
}

TEST_F(Materials, PreferATextureBesideThemOnceItAppears) {
    rename("content/rock.material", "content/props/rock.material");
    build();
    write("content/props/rock.png", noise_png(2));
    build();
    EXPECT_EQ(in_product("/textures/albedo/file", "props/rock.material"), "props/rock.dds");
}

TEST_F(Materials, NameTheNearestMatchOfAMissingReference) {
    build();
    rename("content/rock.png", "content/stone/rocks.png");
    const Result result = build();
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(
        result.err,
        HasSubstr("content/rock.material:3: error: there is no texture 'rock.png'; did you mean 'stone/rocks.png'?"));
    EXPECT_TRUE(has("game/pc/bumps.normal.dds")) << "a failed material keeps its requirements";
}

TEST_F(Materials, PointAtTheLineOfAMistake) {
    for (const auto& [text, message] : std::map<std::string, std::string>{
             {"\nshader = 'rock.png'", ":2: error: 'rock.png' is a texture, not a shader"},
             {"\nshadr = 'x'", ":2: error: unknown key 'shadr'; did you mean 'shader'?"},
             {"[parameters]\nx = nan", ":2: error: 'x' must be true, false, a number"},
             {"[parameters]\nx = 16777217", ":2: error: 'x' is too large"},
             {"[textures]\na = {file = 'rock.png', preset = 'norml'}", ":2: error: unknown preset 'norml'"},
             {"[textures]\na = {uv_set = 1}", ":2: error: the slot 'a' needs a `file`"},
             {"\n[textures", ":2: error: bad TOML"}}) {
        write("content/rock.material", text);
        EXPECT_THAT(build().err, HasSubstr("content/rock.material" + message));
    }
}

TEST_F(Materials, ReadTheSameWithAByteOrderMarkAndCrlf) {
    write("content/b.material",
          "\xef\xbb\xbfshader = \"shaders/lit.frag\"\r\n[textures]\r\nnormal = \"bumps.png\"\r\nalbedo = \"rock.png\"");
    ASSERT_EQ(build().status, 0);
    EXPECT_EQ(read("game/pc/b.material"), read("game/pc/rock.material"));
}

TEST_F(Materials, ThatAreTruncatedAreRefusedByDump) {
    build();
    write("cut.bin", read("game/pc/rock.material").substr(0, 60));
    EXPECT_THAT(smelt({"dump", "cut.bin"}).err, HasSubstr("truncated"));
}

} // namespace
} // namespace smelt::test
