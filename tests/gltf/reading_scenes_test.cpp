#include "gltf_file.hpp"
#include "scenes.hpp"

#include <gmock/gmock.h>

namespace smelt::model::test {
namespace {

using material::Parameter;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pair;

std::vector<std::string> family_of(const Scene& scene) {
    std::vector<std::string> lines;
    lines.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes)
        lines.push_back(node.parent == none ? node.name : lines[node.parent] + '/' + node.name);
    return lines;
}

material::Material material_of(const std::string& json) {
    GltfFile file;
    file.set("/images", R"([{"uri": "a.png"}])").set("/textures", R"([{"source": 0}])");
    return read(file.set("/materials/0", json)).materials.at(0).body;
}

TEST(GltfFiles, EveryWayOfSavingGivesTheSameScene) {
    const GltfFile file;
    const Scene expected = read(file);
    std::string windows = "\xEF\xBB\xBF";
    for (const char c : file.text()) windows += c == '\n' ? "\r\n" : std::string(1, c);
    for (const std::string& text : {file.text(), windows, file.text("DATA:;base64," + base64(file.buffer()))}) {
        EXPECT_TRUE(gltf_importer().recognizes(as_bytes(text)));
        EXPECT_EQ(difference(read(as_bytes(text)), expected), "");
    }
    EXPECT_TRUE(gltf_importer().recognizes(file.glb()));
    EXPECT_FALSE(gltf_importer().recognizes(as_bytes(R"({"name": "list"})")));
}

TEST(GltfFiles, OnlyBuffersAreAskedForAndByTheirDecodedNames) {
    GltfFile file;
    file.set("/images", R"([{"uri": "maps/old%20wood.png"}])");
    std::vector<std::string> asked;
    const Scene scene =
        gltf_importer().read(as_bytes(file.text("d%C3%A9j%c3%a0+vu%20100%.bin")), {[&](const std::string& path) {
                                 asked.push_back(path);
                                 return std::optional<ByteView>(file.buffer());
                             }});
    EXPECT_THAT(asked, ElementsAre("déjà+vu 100%.bin"));
    EXPECT_THAT(scene.images, ElementsAre(Image{"old wood", {"maps/old wood.png", "maps/old%20wood.png"}}));
}

TEST(GltfFiles, AnOptionalExtensionThatIsLeftOutIsNamed) {
    std::vector<std::string> warnings;
    read(GltfFile().set("/extensionsUsed", R"(["KHR_materials_variants", "KHR_materials_ior"])"), &warnings);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("KHR_materials_variants")));
}

TEST(GltfNodes, ParentsComeFirst) {
    GltfFile file;
    file.set("/nodes", R"([{"name": "c"}, {"name": "b", "children": [0]}, {"name": "a", "children": [1]}])");
    EXPECT_THAT(family_of(read(file.set("/scenes/0/nodes", "[2]"))), ElementsAre("a", "a/b", "a/b/c"));
}

TEST(GltfNodes, AMatrixIsTakenApart) {
    const Transform local =
        read(GltfFile().set("/nodes/0/matrix", "[0,2,0,0, -3,0,0,0, 0,0,4,0, 5,6,7,1]")).nodes[0].local;
    EXPECT_THAT(local.translation, ElementsAre(5, 6, 7));
    EXPECT_THAT(local.scale, ElementsAre(2, 3, 4));
    EXPECT_THAT(local.rotation, ElementsAre(0, 0, FloatNear(0.707107F, 1e-6F), FloatNear(0.707107F, 1e-6F)));
}

TEST(GltfNodes, OnlyTheDefaultSceneIsRead) {
    GltfFile file;
    file.set("/nodes/1", R"({"name": "second"})").set("/scenes/1", R"({"nodes": [1]})").set("/scene", "1");
    std::vector<std::string> warnings;
    const Scene scene = read(file, &warnings);
    EXPECT_THAT(family_of(scene), ElementsAre("second"));
    EXPECT_TRUE(scene.meshes.empty());
    EXPECT_THAT(warnings, ElementsAre("left out 1 node outside the default scene"));
    EXPECT_THAT(family_of(read(file.remove("/scene").remove("/scenes"))), ElementsAre("thing", "second"));
    EXPECT_THAT(family_of(read(file.remove("/nodes"))), ElementsAre("shape"));
}

TEST(GltfNodes, ASkinNeedsNoBindMatricesAndBringsItsJointsIntoTheScene) {
    GltfFile file;
    file.set(primitive + "/attributes/JOINTS_0", file.add(std::vector<std::uint8_t>(12), "VEC4"));
    file.set(primitive + "/attributes/WEIGHTS_0", file.add(std::vector<float>(12, 0.25F), "VEC4"));
    file.set("/nodes/1", R"({"name": "bone"})").set("/skins", R"([{"joints": [1]}])").set("/nodes/0/skin", "0");
    const Scene scene = read(file);
    EXPECT_THAT(scene.skins, ElementsAre(Skin{{1}, {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}}));
    EXPECT_TRUE(scene.nodes[1].is_joint);
}

TEST(GltfNodes, ExtrasBecomeProperties) {
    GltfFile file;
    file.set("/nodes/0/extras",
             R"({"a": true, "b": [1, 2.5], "c": {"d": "text"}, "e": ["x"], "id": 12345678901, "z": null})");
    file.set("/meshes/0/extras", R"({"a": 5, "solid": 2})");
    EXPECT_THAT(read(file).nodes[0].properties,
                ElementsAre(Pair("a", Parameter{{1}}), Pair("b", Parameter{{1, 2.5F}}),
                            Pair("c.d", Parameter{{}, "text"}), Pair("e", Parameter{{}, R"(["x"])"}),
                            Pair("id", Parameter{{}, "12345678901"}), Pair("solid", Parameter{{2}})));
}

TEST(GltfNodes, LightsAndCamerasKeepTheirNumbers) {
    GltfFile file;
    file.set("/cameras", R"([{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 2}},
        {"type": "orthographic", "orthographic": {"xmag": 6, "ymag": 3, "znear": 0, "zfar": 9}}])");
    file.set("/extensions/KHR_lights_punctual/lights",
             R"([{"type": "spot", "range": 4, "spot": {"innerConeAngle": 0.5}}])");
    const Scene scene =
        read(file.set("/nodes/0/extensions/KHR_lights_punctual/light", "0").set("/nodes/0/camera", "1"));
    EXPECT_THAT(scene.cameras, ElementsAre(Camera{false, 0.5F, 0, 2, 0}, Camera{true, 6, 2, 0, 9}));
    EXPECT_THAT(scene.lights, ElementsAre(Light{.kind = Light::Kind::Spot, .range = 4, .inner_angle = 0.5F}));
    EXPECT_EQ(scene.nodes[0].light, 0);
    EXPECT_EQ(scene.nodes[0].camera, 1);
}

TEST(GltfNodes, GpuInstancesBecomeChildren) {
    GltfFile file;
    file.set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION",
             file.add<float>({1, 0, 0, 2, 0, 0}, "VEC3"));
    const Scene scene = read(file);
    EXPECT_THAT(scene.nodes,
                ElementsAre(Node{.name = "thing"}, Node{.name = "thing_1", .parent = 0, .local = {{1}}, .mesh = 0},
                            Node{.name = "thing_2", .parent = 0, .local = {{2}}, .mesh = 0}));
}

TEST(GltfNodes, LevelsOfDetailBecomeAGroup) {
    GltfFile file;
    file.set("/nodes/1", R"({"name": "far", "mesh": 0})").set("/nodes/0/extensions/MSFT_lod/ids", "[1]");
    const Scene scene = read(file);
    EXPECT_THAT(family_of(scene), ElementsAre("lod_group", "lod_group/thing", "lod_group/far"));
    EXPECT_EQ(scene.nodes[1].detail, (Detail{0, 0, 8}));
    EXPECT_EQ(scene.nodes[2].detail, (Detail{1, 8, 0}));

    file.set("/nodes/0/extras/MSFT_screencoverage", "[0.25, 0.01]").set("/nodes/0/scale", "[3, 3, 3]");
    const Scene placed = read(file.set("/nodes/0/translation", "[50, 0, 0]"));
    EXPECT_EQ(placed.nodes[1].detail, (Detail{0, 0, 6}));
    EXPECT_EQ(placed.nodes[2].detail, (Detail{1, 6, 30}));
    EXPECT_EQ(placed.nodes[0].local.translation[0], 50);
    EXPECT_EQ(corners_at(placed, none, 0)[0], (Vec3{50, 0, 0}));
}

TEST(GltfClips, EachInterpolationIsKeptAndOtherTargetsAreLeftOut) {
    GltfFile file;
    file.add<float>({0.5F, 2}, "SCALAR");
    file.add(std::vector<float>(6, 1), "VEC3");
    file.add(std::vector<float>(18, 2), "VEC3");
    file.add<std::int16_t>({0, 0, 0, 32767, 0, 32767, 0, 0}, "VEC4", true);
    file.set("/animations/0", R"({"name": "go", "samplers": [{"input": 1, "output": 2, "interpolation": "STEP"},
        {"input": 1, "output": 3, "interpolation": "CUBICSPLINE"}, {"input": 1, "output": 4}], "channels": [
        {"sampler": 0, "target": {"node": 0, "path": "scale"}}, {"sampler": 1, "target": {"node": 0, "path": "translation"}},
        {"sampler": 2, "target": {"node": 0, "path": "rotation"}}, {"sampler": 0, "target": {"path": "pointer"}}]})");
    using enum Track::Path;
    using enum Track::Interpolation;
    std::vector<std::string> warnings;
    EXPECT_THAT(read(file, &warnings).clips,
                ElementsAre(Clip{"go",
                                 0,
                                 2,
                                 0,
                                 {{0, Scale, Step, {0.5F, 2}, std::vector<float>(6, 1)},
                                  {0, Translation, Cubic, {0.5F, 2}, std::vector<float>(18, 2)},
                                  {0, Rotation, Linear, {0.5F, 2}, {0, 0, 0, 1, 0, 1, 0, 0}}}}));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("clip 'go'")));
}

TEST(GltfMaterials, AnEmptyOneHasTheFourDefaults) {
    EXPECT_THAT(material_of("{}").parameters,
                ElementsAre(Pair("base_color", Parameter{{1, 1, 1, 1}}), Pair("emissive", Parameter{{0, 0, 0}}),
                            Pair("metallic", Parameter{{1}}), Pair("roughness", Parameter{{1}})));
}

TEST(GltfMaterials, ExtensionsAndExtrasAddParametersAndSlots) {
    const material::Material body = material_of(R"({"emissiveFactor": [1, 0.5, 0], "extras": {"metallic": 0, "wet": 1},
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 6}, "KHR_materials_unlit": {},
        "KHR_materials_clearcoat": {"clearcoatFactor": 0.5, "clearcoatNormalTexture": {"index": 0}}}})");
    EXPECT_THAT(body.parameters,
                testing::IsSupersetOf({Pair("emissive", Parameter{{6, 3, 0}}), Pair("unlit", Parameter{{1}}),
                                       Pair("clearcoat", Parameter{{0.5F}}), Pair("metallic", Parameter{{1}}),
                                       Pair("wet", Parameter{{1}})}));
    EXPECT_THAT(body.textures, ElementsAre(Pair("clearcoat_normal", material::Slot{{"a"}, "normal"})));
}

TEST(GltfMaterials, SpecularAndGlossinessBecomeTheNearestFactors) {
    const std::string start = R"({"extensions": {"KHR_materials_pbrSpecularGlossiness": {"glossinessFactor": 0.75, )";
    auto gold =
        material_of(start + R"("diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.75, 0.25]}}})").parameters;
    auto paint =
        material_of(start + R"("diffuseFactor": [1, 0, 0, 1], "specularFactor": [0.04, 0.04, 0.04]}}})").parameters;
    EXPECT_NEAR(gold["metallic"].numbers.at(0), 1, 1e-3);
    EXPECT_NEAR(gold["base_color"].numbers.at(1), 0.75, 1e-3);
    EXPECT_NEAR(paint["metallic"].numbers.at(0), 0, 1e-3);
    EXPECT_NEAR(paint["base_color"].numbers.at(0), 1, 1e-3);
    EXPECT_THAT(paint["roughness"].numbers, ElementsAre(0.25F));
}

TEST(GltfMaterials, ASlotHasItsSamplersWrapAndItsTransformAndMayBeWebp) {
    GltfFile file;
    file.set("/images/0/uri", "\"data:image/webp;base64," + base64(as_bytes("RIFF1")) + '"');
    file.set("/samplers", R"([{"wrapS": 33648, "wrapT": 33071}])");
    file.set("/textures", R"([{"sampler": 0, "extensions": {"EXT_texture_webp": {"source": 0}}}])");
    file.set("/materials/0/occlusionTexture", R"({"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform":
        {"texCoord": 2, "scale": [2, 3], "rotation": 1, "offset": [4, 5]}}})");
    const Scene scene = read(file);
    EXPECT_EQ(scene.images.at(0).embedded, to_bytes("RIFF1"));
    EXPECT_EQ(
        scene.materials[0].body.textures.at("occlusion"),
        (material::Slot{{"image"}, "data", 2, {material::Wrap::Mirror, material::Wrap::Clamp}, {2, 3}, 1, {4, 5}}));
}

} // namespace
} // namespace smelt::model::test
