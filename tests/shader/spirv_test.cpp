#include "compiling.hpp"

namespace smelt::test {
namespace {

const std::string loose_fragment = R"(
in vec2 uv;
uniform vec4 tint;
uniform sampler2D albedo;
out vec4 color;
void main() { color = tint * texture(albedo, uv); }
)";

const std::string hlsl_fragment = R"(
cbuffer Material : register(b0) { float gloss; float3 tint; };
Texture2D albedo : register(t1);
SamplerState linear_wrap : register(s2);
float4 fetch(Texture2D image, float2 uv) { return image.Sample(linear_wrap, uv); }
float4 shade(float2 uv : TEXCOORD0) : SV_Target { return fetch(albedo, uv) * float4(tint, gloss); }
)";

std::string invalidity(const Compiled& compiled, const std::string& environment = "vulkan1.0") {
    return objections("spirv-val --target-env " + environment, "a.spv", compiled.first());
}

TEST(Spirv, EachExtensionGivesItsStage) {
    const std::map<std::string, std::string> bodies{
        {"vert", "void main() { gl_Position = vec4(gl_VertexID); }"},
        {"frag", "void main() {}"},
        {"comp", "layout(local_size_x = 2) in; void main() {}"},
        {"geom", "layout(points) in; layout(points, max_vertices = 1) out; in vec3 a[], b[]; void main() {}"},
        {"tesc", "layout(vertices = 3) out; out vec3 a[], b[]; void main() {}"},
        {"tese", "layout(triangles) in; void main() {}"}};
    for (const auto& [stage, body] : bodies) {
        const Compiled compiled = compile("a." + stage, "#version 450\n" + body);
        EXPECT_EQ(compiled.names.front(), "a." + stage + ".spv");
        EXPECT_EQ(compiled.at("/stage"), stage);
        EXPECT_EQ(invalidity(compiled), "");
    }
}

TEST(Spirv, ANameThatTellsNoStageNeedsTheSetting) {
    EXPECT_THAT(error_compiling("a.glsl", fragment("")), HasSubstr("set `stage`"));
    EXPECT_EQ(compile("a.glsl", fragment(""), "stage=fragment").first(), compile("a.frag.glsl", fragment("")).first());
}

TEST(Spirv, EveryEnvironmentAndOptimisationIsValid) {
    for (const std::string environment : {"vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "opengl"}) {
        for (const char* level : {"none", "size", "speed"}) {
            const Compiled compiled = compile("a.frag", "#version 330 core" + loose_fragment,
                                              "environment=" + environment + " optimize=" + level);
            EXPECT_EQ(invalidity(compiled, environment == "opengl" ? "opengl4.5" : environment), "");
        }
    }
}

TEST(Spirv, OptimisingDropsWhatIsNotNeeded) {
    const std::string source = fragment("float twice(float x) { return x + x; }", "vec4(twice(2))");
    EXPECT_THAT(compile("a.frag", source, "optimize=none").first(), HasSubstr("twice"));
    EXPECT_THAT(compile("a.frag", source).first(), Not(HasSubstr("twice")));
}

TEST(Spirv, ShadersWrittenForOpenGlCompile) {
    for (const char* start :
         {"#version 330 core", "#version 150", "#version 330 compatibility", "",
          "// A licence\n/* #version 110\n*/ #version 300 es /* and\n*/\nprecision mediump float;"}) {
        const Compiled compiled = compile("a.frag", start + loose_fragment);
        EXPECT_EQ(invalidity(compiled), "");
        EXPECT_THAT(compiled.warnings, IsEmpty());
        EXPECT_EQ(compiled.at("/bindings/0/members/0/name"), "tint");
        EXPECT_EQ(compiled.at("/bindings/1/name"), "albedo");
        EXPECT_EQ(compiled.at("/bindings/1/binding"), "1");
    }
}

TEST(Spirv, Version330TakesLocationsAndBindings) {
    const Compiled compiled =
        compile("a.frag", "#version 330\nlayout(location = 2) in vec2 uv; layout(binding = 3) uniform sampler2D t;\n"
                          "out vec4 color; void main() { color = texture(t, uv); }");
    EXPECT_EQ(compiled.at("/inputs/0/location"), "2");
    EXPECT_EQ(compiled.at("/bindings/0/binding"), "3");
}

TEST(Spirv, ASamplerInAStructIsForOpenGlAlone) {
    const std::string source = fragment("struct Material { sampler2D map; float gloss; }; uniform Material material;",
                                        "texture(material.map, vec2(material.gloss))");
    EXPECT_THAT(error_compiling("a.frag", source), HasSubstr("'material' involves a sampler inside a struct"));
    EXPECT_THAT(compile("a.frag", source, "target=glsl").first(), HasSubstr("\nuniform Material material;"));
}

TEST(Spirv, OldKeywordsCompile) {
    EXPECT_EQ(invalidity(compile("a.vert", "#version 120\nattribute vec4 p; varying vec2 uv;\n"
                                           "void main() { uv = p.xy; gl_Position = p; }")),
              "");
    EXPECT_EQ(
        invalidity(compile("a.frag", "#version 100\nprecision mediump float; varying vec2 uv; uniform sampler2D t;\n"
                                     "void main() { gl_FragColor = texture2D(t, uv); }")),
        "");
}

TEST(Spirv, MissingNumbersAvoidThoseThatAreGiven) {
    const Compiled compiled = compile("a.vert", R"(#version 450
        in mat2 turn;
        layout(location = 1) in vec4 position;
        in float scale;
        uniform sampler2D first;
        layout(binding = 0) uniform sampler2D second;
        void main() { gl_Position = position * turn[0].x * scale; })",
                                      "default_set=2");
    EXPECT_EQ(invalidity(compiled), "");
    EXPECT_EQ(compiled.at("/inputs"), compact(R"([{"location": 0, "name": "scale", "type": "float"},
        {"location": 1, "name": "position", "type": "vec4"}, {"location": 2, "name": "turn", "type": "mat2"}])"));
    EXPECT_EQ(compiled.at("/bindings/1"), compact(R"(
        {"set": 2, "binding": 1, "name": "first", "kind": "combined_image_sampler", "type": "sampler2D"})"));
}

TEST(Spirv, HlslIsMadeLegalEvenUnoptimised) {
    const Compiled compiled = compile("a.frag.hlsl", hlsl_fragment, "entry=shade optimize=none");
    EXPECT_EQ(invalidity(compiled, "vulkan1.1"), "");
    EXPECT_THAT(compiled.warnings, IsEmpty());
    EXPECT_EQ(compiled.at("/entry"), "shade");
    EXPECT_EQ(compiled.at("/bindings/0/members/1/offset"), "4");
    EXPECT_EQ(compiled.at("/bindings/2/name"), "linear_wrap");
}

TEST(Spirv, RegistersThatClashInVulkanMoveWithAWarning) {
    const Compiled compiled = compile("a.frag.hlsl", R"(
        cbuffer Material : register(b0) { float4 tint; };
        Texture2D albedo : register(t0);
        float4 main() : SV_Target { return albedo.Load(0) * tint; })");
    EXPECT_EQ(compiled.at("/bindings/1/binding"), "1");
    ASSERT_EQ(compiled.warnings.size(), 1);
    EXPECT_THAT(compiled.warnings[0].message, HasSubstr("'albedo' moved to binding 1"));
}

TEST(Spirv, AMissingEntryPointIsAnError) {
    EXPECT_THAT(error_compiling("a.frag.hlsl", hlsl_fragment), HasSubstr("no function 'main'"));
    EXPECT_THAT(error_compiling("a.frag", ""), HasSubstr("entry point"));
}

TEST(Spirv, GlslMayStartAtAnotherFunction) {
    const std::string source = fragment("layout(location = 3) out vec4 glow;\nvoid shine() { glow = vec4(2); }");
    const Compiled compiled = compile("a.frag", source, "entry=shine");
    EXPECT_EQ(compiled.at("/entry"), "shine");
    EXPECT_EQ(invalidity(compiled), "");
    EXPECT_THAT(compile("a.frag", source, "entry=shine target=glsl").first(),
                AllOf(HasSubstr("glow = "), Not(HasSubstr("color = "))));
}

TEST(Spirv, DebugInfoHoldsTheSourceButNoFolder) {
    const Neighbours files{{"secret/light.glsl", "float light() { return 1; } // a remark"}};
    const std::string source = fragment("#include <secret/light.glsl>", "vec4(light())");
    const Compiled compiled = compile("a.frag", source, "debug_info=true", files);
    EXPECT_EQ(invalidity(compiled), "");
    EXPECT_THAT(compiled.first(), AllOf(HasSubstr("a remark"), Not(HasSubstr("a.frag"))));
    EXPECT_THAT(compile("a.frag", source, "", files).first(), Not(HasSubstr("light.glsl")));
}

TEST(Reflection, ListsBlocksWithTheirLayout) {
    const Compiled compiled = compile("a.comp", R"(#version 450
        layout(local_size_x_id = 7, local_size_x = 8, local_size_y = 4) in;
        layout(constant_id = 2) const int count = 3;
        struct Light { vec3 position; float range; };
        layout(set = 1, binding = 2) uniform Scene { layout(row_major) mat4x3 view; Light lights[2]; } scene;
        layout(binding = 5) buffer Sums { uint total; float values[]; };
        layout(binding = 1) uniform usampler2DArray masks[count + 1];
        layout(push_constant) uniform Push { vec2 shift; } push;
        void main() { values[total] = scene.lights[1].range + push.shift.x; })");
    EXPECT_EQ(compiled.at("/workgroup_size"), "[8,4,1]");
    EXPECT_EQ(compiled.at("/bindings"), compact(R"([
        {"set": 0, "binding": 1, "name": "masks", "kind": "combined_image_sampler", "type": "usampler2DArray", "array_size": 4},
        {"set": 0, "binding": 5, "name": "Sums", "kind": "storage_buffer", "type": "Sums", "size": 4, "members": [
            {"name": "total", "type": "uint", "offset": 0, "size": 4},
            {"name": "values", "type": "float", "array_size": 0, "offset": 4, "size": 0, "array_stride": 4}]},
        {"set": 1, "binding": 2, "name": "Scene", "kind": "uniform_buffer", "type": "Scene", "size": 80, "members": [
            {"name": "view", "type": "mat4x3", "offset": 0, "size": 48, "matrix_stride": 16, "row_major": true},
            {"name": "lights", "type": "Light", "array_size": 2, "offset": 48, "size": 32, "array_stride": 16, "members": [
                {"name": "position", "type": "vec3", "offset": 0, "size": 12},
                {"name": "range", "type": "float", "offset": 12, "size": 4}]}]}])"));
    EXPECT_EQ(compiled.at("/push_constants/0/size"), "8");
    EXPECT_EQ(compiled.at("/specialization_constants/0"),
              compact(R"({"constant_id": 2, "name": "count", "type": "int"})"));
}

TEST(Reflection, ABufferThatRefersToItselfIsListedOnce) {
    const Compiled compiled = compile("a.frag",
                                      fragment(R"(#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Node;
        layout(buffer_reference, std430) buffer Node { Node next; vec4 value; };
        layout(push_constant) uniform Push { Node head; };)",
                                               "head.next.value"),
                                      "environment=vulkan1.2");
    EXPECT_EQ(compiled.at("/push_constants/0/members"),
              compact(R"([{"name": "head", "type": "Node", "offset": 0, "size": 8}])"));
}

} // namespace
} // namespace smelt::test
