#include "compiling.hpp"
#include "drawing.hpp"

namespace smelt::test {
namespace {

// Each pair of stages draws the texture times the tint, with its blue doubled by a varying.

const std::string gl_vertex = R"(#version 330 core
in vec2 position;
out vec2 uv;
out float spare;
out Lighting { vec4 gain; } to_fragment;
void main() { uv = position; spare = 0.0; to_fragment.gain = vec4(1, 1, 2, 1); gl_Position = vec4(position, 0, 1); })";

const std::string gl_fragment = R"(#version 330 core
in Lighting { vec4 gain; } from_vertex;
in vec2 uv;
uniform vec4 tint;
uniform bool hidden;
uniform sampler2D albedo;
out vec4 color;
void main() { color = hidden ? vec4(0) : texture(albedo, uv) * tint * from_vertex.gain; })";

const std::string vulkan_vertex = R"(#version 450
layout(location = 0) in vec2 position;
layout(location = 2) out vec4 out_gain;
void main() { out_gain = vec4(1, 1, 2, 1 + gl_InstanceIndex); gl_Position = vec4(position, 0, 1); })";

const std::string vulkan_fragment = R"(#version 450
layout(location = 2) in vec4 in_gain;
layout(set = 1, binding = 0) uniform texture2D albedo;
layout(set = 1, binding = 1) uniform sampler nearest;
layout(push_constant) uniform Push { vec4 tint; } push;
layout(location = 0) out vec4 color;
void main() { color = texture(sampler2D(albedo, nearest), vec2(0.5)) * push.tint * in_gain; })";

const std::string hlsl = R"(
struct Varyings { float4 position : SV_Position; float4 gain : COLOR0; };
cbuffer Material : register(b0) { float4 tint; };
Texture2D albedo : register(t0);
SamplerState nearest : register(s0);
Varyings place(float2 position : POSITION) { Varyings v = {float4(position, 0, 1), float4(1, 1, 2, 1)}; return v; }
float4 shade(Varyings v) : SV_Target { return albedo.Sample(nearest, 0.5) * tint * v.gain; })";

const std::string compute = R"(#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Sums { uint sums[]; };
void main() { sums[gl_GlobalInvocationID.x] = gl_NumWorkGroups.x; })";

const auto is_tinted = ElementsAre(200, 50, 100, 255);

struct GlTarget : testing::TestWithParam<std::string> {
    static std::string build(const std::string& name, const std::string& source, const std::string& settings = "") {
        std::string text = compile(name, source, GetParam() + ' ' + settings).first();
        EXPECT_EQ(objections("glslangValidator", name.substr(0, name.find(".hlsl")), text), "");
        return text;
    }
};

TEST_P(GlTarget, DrawsWhatOpenGlSourceSays) {
    EXPECT_THAT(draw_with_mesa(build("a.vert", gl_vertex), build("a.frag", gl_fragment)), is_tinted);
}

TEST_P(GlTarget, DrawsWhatVulkanSourceSays) {
    EXPECT_THAT(draw_with_mesa(build("a.vert", vulkan_vertex), build("a.frag", vulkan_fragment), "push.tint"),
                is_tinted);
}

TEST_P(GlTarget, DrawsWhatHlslSays) {
    EXPECT_THAT(draw_with_mesa(build("a.vert.hlsl", hlsl, "entry=place"), build("a.frag.hlsl", hlsl, "entry=shade"),
                               "Material"),
                is_tinted);
}

INSTANTIATE_TEST_SUITE_P(Versions, GlTarget,
                         testing::Values("target=glsl", "target=glsl target_version=330 optimize=speed",
                                         "target=glsl target_version=410",
                                         "target=glsl target_version=450 optimize=size", "target=essl",
                                         "target=essl target_version=320"));

TEST(Targets, TheOldestEsslDraws) {
    const std::string settings = "target=essl target_version=100";
    EXPECT_THAT(draw_with_mesa(compile("a.vert", gl_vertex, settings).first(),
                               compile("a.frag", gl_fragment, settings).first()),
                is_tinted);
}

TEST(Targets, TheVersionSuitsTheSource) {
    EXPECT_THAT(compile("a.frag", gl_fragment, "target=glsl").first(), StartsWith("#version 330\n"));
    EXPECT_THAT(compile("a.frag", vulkan_fragment, "target=essl").first(), StartsWith("#version 300 es\n"));
    EXPECT_THAT(compile("a.comp", compute, "target=essl").first(), StartsWith("#version 310 es\n"));
}

TEST(Targets, WhatAVersionCannotExpressIsAnError) {
    EXPECT_THAT(error_compiling("a.comp", compute, "target=essl target_version=300"), HasSubstr("`target_version`"));
    EXPECT_THAT(error_compiling("a.frag", fragment("buffer B { vec4 v; };", "v"), "target=essl"),
                HasSubstr("`target_version`"));
    EXPECT_THAT(error_compiling("a.comp", compute, "target=hlsl target_version=330"),
                HasSubstr("HLSL has no version 330"));
    EXPECT_THAT(error_compiling("a.geom", "", "target=msl"), HasSubstr("can't become MSL"));
}

TEST(Targets, GlslKeepsGivenBindingsApartAndMakesNoneUp) {
    const std::string source = fragment("layout(set = 1, binding = 2) uniform sampler2D b;\n"
                                        "layout(set = 0, binding = 2) uniform sampler2D a;\nuniform sampler2D c;");
    EXPECT_THAT(compile("a.frag", source, "target=glsl").first(),
                AllOf(HasSubstr("(binding = 2) uniform sampler2D a;"), HasSubstr("(binding = 3) uniform sampler2D b;"),
                      HasSubstr("\nuniform sampler2D c;")));
}

TEST(Targets, GlslHasASamplerForEachUseOfAnHlslTexture) {
    const std::string source = R"(Texture2D map; Buffer<float4> table; SamplerState sharp, soft;
        float4 main() : SV_Target { return map.Sample(sharp, 0) + map.Sample(soft, 0) + table[0]; })";
    EXPECT_THAT(compile("a.frag.hlsl", source, "target=glsl").first(),
                AllOf(HasSubstr("\nuniform sampler2D map_sharp;"), HasSubstr("\nuniform sampler2D map_soft;"),
                      HasSubstr("\nuniform samplerBuffer table;")));
}

TEST(Targets, HlslPackingThatGlslLacksIsAnError) {
    const std::string source = "cbuffer C { float a; float3 b; }; float4 main() : SV_Target { return float4(b, a); }";
    EXPECT_THAT(error_compiling("a.frag.hlsl", source, "target=glsl"), HasSubstr("multiple of 16 bytes"));
}

TEST(Targets, GlslReflectionListsWhatTheTextHas) {
    EXPECT_EQ(compile("a.frag", vulkan_fragment, "target=glsl").at("/bindings"),
              compact(R"([{"binding": 0, "name": "albedo", "kind": "combined_image_sampler", "type": "sampler2D"}])"));
    EXPECT_THAT(compile("a.frag", gl_fragment, "target=glsl").at("/uniforms"),
                HasSubstr(compact(R"({"name": "tint", "type": "vec4"})")));
}

TEST(Targets, GlslangAcceptsTheHlsl) {
    const Neighbours sources{
        {"a.vert", vulkan_vertex}, {"b.frag", vulkan_fragment}, {"c.frag", gl_fragment}, {"d.comp", compute}};
    for (const auto& [name, source] : sources) {
        const Compiled compiled = compile(name, source, "target=hlsl");
        EXPECT_EQ(compiled.names.front(), name + ".hlsl");
        EXPECT_EQ(objections("glslangValidator -V -D -e main", name + ".hlsl", compiled.first()), "");
    }
    EXPECT_THAT(compile("a.frag", vulkan_fragment, "target=hlsl").first(), HasSubstr("albedo : register(t0, space1)"));
}

TEST(Targets, MetalIndicesAreThoseThatReflectionLists) {
    const Compiled compiled = compile("a.frag", vulkan_fragment, "target=msl");
    EXPECT_THAT(compiled.first(), AllOf(HasSubstr("fragment main0_out main0("), HasSubstr("albedo [[texture(0)]]"),
                                        HasSubstr("nearest [[sampler(0)]]"), HasSubstr("push [[buffer(0)]]")));
    EXPECT_EQ(compiled.at("/entry"), "main0");
    EXPECT_EQ(compiled.at("/bindings/1"),
              compact(R"({"binding": 0, "name": "nearest", "kind": "sampler", "type": "sampler"})"));
}

} // namespace
} // namespace smelt::test
