#include "cry_models/fixtures.hpp"
#include "dialects/cryengine/models/dump.hpp"
#include "model/pose.hpp"
#include "model/read/read.hpp"
#include "support/files.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace smelt::test::cry {
namespace {

using namespace testing;

const Settings big_endian{{{"big_endian", true}}};

auto is_near(const Numbers& numbers) {
    return Pointwise(DoubleNear(1e-4), numbers);
}

std::string markup(const std::string& properties) {
    return R"(<extra><technique profile="CryEngine"><properties>)" + properties + "</properties></technique></extra>";
}

std::string export_node(const std::string& name, const std::string& properties, const std::string& children) {
    return fmt::format(R"(<node id="CryExportNode_{}">{}{}</node>)", name, children, markup(properties));
}

std::string square_node(const std::string& name, const std::string& inside = "", const std::string& material = "") {
    const std::string binding = fmt::format(R"(<bind_material><technique_common>
        <instance_material symbol="surface" target="#{}"/></technique_common></bind_material>)",
                                            material);
    return fmt::format(R"(<node id="{}">{}<instance_geometry url="#square">{}</instance_geometry></node>)", name,
                       inside, material.empty() ? "" : binding);
}

std::string material_named(const std::string& name) {
    return fmt::format(R"(<library_materials><material id="{0}"><instance_effect url="#{0}fx"/></material>
        </library_materials><library_effects><effect id="{0}fx"><profile_COMMON><technique><phong>
        <diffuse><texture texture="{0}map"/></diffuse></phong></technique></profile_COMMON></effect></library_effects>
        <library_images><image id="{0}map"><init_from>maps/wood.png</init_from></image></library_images>)",
                       name);
}

/// The square's near edge follows the hip, and its far edge the hip and the knee.
const std::string skin = R"(<library_controllers><controller id="skin"><skin source="#square">
    <source id="j"><Name_array id="ja" count="2">hip knee</Name_array>
      <technique_common><accessor source="#ja" count="2"/></technique_common></source>
    <source id="m"><float_array id="ma" count="32">1 0 0 0 0 1 0 0 0 0 1 -1 0 0 0 1 1 0 0 -3 0 1 0 0 0 0 1 -2 0 0 0 1
      </float_array><technique_common><accessor source="#ma" count="2" stride="16"/></technique_common></source>
    <source id="w"><float_array id="wa" count="3">1 0.2 0.8</float_array>
      <technique_common><accessor source="#wa" count="3"/></technique_common></source>
    <joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#m"/></joints>
    <vertex_weights count="4"><input semantic="JOINT" source="#j" offset="0"/>
      <input semantic="WEIGHT" source="#w" offset="1"/><vcount>1 1 2 2</vcount><v>0 0 0 0 0 1 1 2 0 1 1 2</v>
    </vertex_weights></skin></controller></library_controllers>)";
const std::string skinned_node = R"(<node id="body"><instance_controller url="#skin"/></node>)";

class ByteOrder : public TestWithParam<bool> {
protected:
    static Products compile(const std::string& name, const File& source) {
        return compile_model(name, source, GetParam() ? big_endian : Settings());
    }
};

INSTANTIATE_TEST_SUITE_P(CryGeometry, ByteOrder, Bool());

TEST_P(ByteOrder, AStaticModelIsMergedAndNamedAfterItsSource) {
    const Products products = compile(
        "crate.dae", collada(square + material_named("wood"),
                             square_node("a", "", "wood") + square_node("b", "<translate>2 0 3</translate>", "wood")));
    ASSERT_THAT(products.names(), ElementsAre("crate.cgf", "crate.mtl"));
    EXPECT_THAT(blocks_of(products.files.at("crate.cgf")), Each(Field(&Block::swapped, GetParam())));
    const Geometry geometry = parse_geometry(products.files.at("crate.cgf"));
    EXPECT_EQ(geometry.material, "crate");
    EXPECT_THAT(geometry.sub_materials, ElementsAre("wood"));
    ASSERT_EQ(geometry.meshes.size(), 1);
    const Mesh& mesh = geometry.meshes[0];
    EXPECT_THAT(mesh.box, is_near({0, 0, 0, 3, 1, 3}));
    EXPECT_EQ(mesh.positions.size(), 8);
    EXPECT_EQ(mesh.subsets.size(), 1);
    EXPECT_EQ(mesh.index_size, 2);
    EXPECT_THAT(mesh.normals, Each(is_near({0, 0, 1})));
    // v grows towards -y, so T x B points away from the normal.
    EXPECT_THAT(mesh.tangents, Each(is_near({1, 0, 0, -1, 0, -1, 0, -1})));
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) EXPECT_EQ(mesh.uvs[i][1], 1 - mesh.positions[i][1]);
    const auto corner = [&](int i) { return mesh.positions[mesh.indices[i]]; };
    EXPECT_GT((corner(1)[0] - corner(0)[0]) * (corner(2)[1] - corner(0)[1]),
              (corner(1)[1] - corner(0)[1]) * (corner(2)[0] - corner(0)[0]));

    const auto facts = cryengine::read_material_facts(products.files.at("crate.mtl"));
    EXPECT_EQ(facts.sub_materials, 1);
    EXPECT_THAT(facts.textures, ElementsAre("./maps/wood.dds"));
}

TEST_P(ByteOrder, ASkinKeepsItsBindPoseAndItsWeights) {
    const Products products = compile("hero.dae", collada(square + skin, skeleton_nodes() + skinned_node));
    ASSERT_THAT(products.names(), ElementsAre("hero.chr", "hero.mtl", "hero.skin"));
    for (const char* name : {"hero.chr", "hero.skin"}) {
        const std::vector<Bone> bones = parse_geometry(products.files.at(name)).bones;
        ASSERT_THAT(bones,
                    ElementsAre(Field(&Bone::name, "root"), Field(&Bone::name, "hip"), Field(&Bone::name, "knee"),
                                Field(&Bone::name, "tail"), Field(&Bone::name, "foot")));
        EXPECT_THAT(bones[4].to_world, is_near({1, 0, 0, 3, 0, 1, 0, 0, 0, 0, 1, 3}));
        EXPECT_THAT(bones[2].to_bone, is_near({1, 0, 0, -3, 0, 1, 0, 0, 0, 0, 1, -2}));
    }
    const File& file = products.files.at("hero.skin");
    EXPECT_EQ(blocks_of(file, 0x2000).at(0).number(32, 4), 0x16F4F95B);
    const Mesh mesh = parse_geometry(file).meshes.at(0);
    const Block points = blocks_of(file, 0x2005).at(0), map = blocks_of(file, 0x2006).at(0);
    ASSERT_EQ(mesh.positions.size(), 4);
    for (std::size_t i = 0; i < 4; ++i) {
        const bool is_far = mesh.positions[i][1] == 1;
        EXPECT_EQ(mesh.weights[i], is_far ? Numbers({204, 51, 0, 0}) : Numbers({255, 0, 0, 0}));
        EXPECT_EQ(mesh.bones[i][0], is_far ? 2 : 1);
        EXPECT_EQ(points.floats(32 + 64 * map.number(2 * i, 2) + 12, 3), mesh.positions[i]);
    }
    EXPECT_EQ(blocks_of(file, 0x2004).at(0).data.size(), 12);
}

TEST(CryGeometry, YUpCentimetresBecomeZUpMetres) {
    std::string source = text(collada(square, square_node("a", "<translate>0 0 200</translate>")));
    source.replace(source.find("Z_UP"), 1, "Y").replace(source.find("meter=\"1"), 8, "meter=\"0.01");
    EXPECT_THAT(parse_geometry(compile_model("a.dae", bytes(source)).files.at("a.cgf")).meshes.at(0).box,
                is_near({0, -2, 0, 0.01, -2, 0.01}));
}

TEST(CryGeometry, ManyVerticesGetWideIndices) {
    std::string row, rows;
    for (int i = 0; i < 129; ++i) {
        row += square_node(fmt::format("x{}", i), fmt::format("<translate>{} 0 0</translate>", 2 * i));
        rows += fmt::format(R"(<node><translate>0 {} 0</translate><instance_node url="#row"/></node>)", 2 * i);
    }
    const File source = collada(square + R"(<library_nodes><node id="row">)" + row + "</node></library_nodes>", rows);
    const Mesh mesh = parse_geometry(compile_model("a.dae", source).files.at("a.cgf")).meshes.at(0);
    EXPECT_EQ(mesh.index_size, 4);
    EXPECT_EQ(std::ranges::max(mesh.indices), 129 * 129 * 4 - 1);
}

TEST(CryGeometry, EachExportNodeGivesAFileInItsOwnSpace) {
    const std::string hinge = "<node id='hinge'><translate>1 2 3</translate>" +
                              square_node("panel", markup("\n mass=5\r\n entity\n")) + square_node("twin") + "</node>";
    const Products products = compile_model(
        "scene.dae",
        collada(square, export_node("box", "fileType=cgf", "<translate>9 9 9</translate>" + square_node("a")) +
                            export_node("door", "FileType=CGF\nDoNotMerge", hinge) + square_node("outside")));
    ASSERT_THAT(products.names(), ElementsAre("box.cgf", "door.cgf", "scene.mtl"));
    EXPECT_THAT(parse_geometry(products.files.at("box.cgf")).meshes.at(0).box, is_near({0, 0, 0, 1, 1, 0}));
    const Geometry door = parse_geometry(products.files.at("door.cgf"));
    ASSERT_EQ(door.nodes.size(), 3);
    EXPECT_EQ(door.meshes.size(), 1);
    EXPECT_THAT(door.nodes[0].floats(84, 16), is_near({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 100, 200, 300, 0}));
    EXPECT_EQ(door.nodes[0].i32(72), 2);
    EXPECT_EQ(door.nodes[1].text(0), "panel");
    EXPECT_EQ(door.nodes[1].i32(68), door.nodes[0].id);
    EXPECT_EQ(door.nodes[1].text(204), "mass=5\nentity");
}

TEST(CryGeometry, SwitchesMayHaveValuesAndAnimatedNodesAreReported) {
    const std::string two = square_node("a") + square_node("b");
    const Products products = compile_model("a.dae", collada(square, export_node("apart", "DoNotMerge=1", two) +
                                                                         export_node("whole", "DoNotMerge=0", two) +
                                                                         export_node("lever", "fileType=cgaanm", two)));
    EXPECT_EQ(parse_geometry(products.files.at("apart.cgf")).nodes.size(), 2);
    EXPECT_EQ(parse_geometry(products.files.at("whole.cgf")).nodes.size(), 1);
    EXPECT_EQ(parse_geometry(products.files.at("lever.cga")).nodes.size(), 2);
    EXPECT_THAT(products.warnings, ElementsAre(HasSubstr("not supported: 'lever.cga' has only its geometry")));
}

TEST(CryGeometry, ASkeletonGetsARootAtTheOriginAndLosesItsScale) {
    const File source =
        collada(channel("hip/t.X", {0, 9}, {0, 0}),
                "<node><translate>0 0 5</translate><scale>2 2 2</scale>" + skeleton_nodes() + "</node>");
    const Products products = compile_model("a.dae", source);
    const std::vector<Bone> bones = parse_geometry(products.files.at("a.chr")).bones;
    EXPECT_EQ(bones.at(0).name, "scene_root");
    EXPECT_THAT(bones.at(2).to_world, is_near({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 7}));
    const Joint hip = parse_clip(products.files.at("a.i_caf")).at(crc32("hip"));
    EXPECT_THAT(hip.position.at(3), is_near({0, 0, 2}));
    EXPECT_THAT(hip.scale.keys, Each(ElementsAre(1, 1, 1)));
}

TEST(CryGeometry, MarkupNamesCharactersAndClips) {
    const std::string clips = channel("hip/t.X", {0, 30}, {0, 1}) + R"(<library_animation_clips>
        <animation_clip id="side-step-rig" start="0.5" end="1"><instance_animation url="#hiptX"/></animation_clip>
        </library_animation_clips>)";
    const Products products =
        compile_model("a.dae", collada(square + skin + clips, export_node("rig", "fileType=chr", skeleton_nodes()) +
                                                                  export_node("coat", "fileType=skin", skinned_node)));
    ASSERT_THAT(products.names(), ElementsAre("a.mtl", "coat.skin", "rig.chr", "side-step.i_caf"));
    const Track hip = parse_clip(products.files.at("side-step.i_caf")).at(crc32("hip")).position;
    EXPECT_EQ(hip.keys.size(), 16);
    EXPECT_THAT(hip.at(0), is_near({0.5, 0, 1}));
}

TEST(CryGeometry, MarkedMaterialsKeepTheirIdsAndPhysicsIsReported) {
    const std::string solid = "props__3__wood__physDefault", proxy = "props__1__hull__physProxyNoDraw";
    const Products products =
        compile_model("a.dae", collada(square + material_named(solid) + material_named(proxy),
                                       export_node("box", "",
                                                   square_node("a", "", solid) + square_node("b", "", proxy) +
                                                       square_node("$physics_proxy", "", solid))));
    ASSERT_THAT(products.names(), ElementsAre("box.cgf", "props.mtl"));
    const Geometry geometry = parse_geometry(products.files.at("box.cgf"));
    EXPECT_EQ(geometry.material, "props");
    EXPECT_THAT(geometry.sub_materials, ElementsAre("hull", "unused", "wood"));
    EXPECT_THAT(geometry.meshes.at(0).subsets, ElementsAre(FieldsAre(0, 6, 0, 4, 2)));
    EXPECT_THAT(products.warnings, AllOf(SizeIs(3), Each(HasSubstr("physics data is not supported"))));
}

TEST(CryGeometry, CoarserLevelsGetFilesOfTheirOwn) {
    EXPECT_THAT(compile_model("a.dae", collada(square, square_node("a", square_node("$lod1")))).names(),
                ElementsAre("a.cgf", "a.mtl", "a_lod1.cgf"));
}

TEST(CryGeometry, WhatTheEngineCouldNotUseIsRefused) {
    const auto failure = [](const std::string& nodes) {
        return failure_of([&] { compile_model("a.dae", collada(square, nodes)); });
    };
    EXPECT_THAT(failure(skeleton_nodes("<node id='Hip' type='JOINT'/>")), HasSubstr("'hip' and 'Hip'"));
    EXPECT_THAT(failure("<node id='empty'/>"), HasSubstr("no triangles, joints or clips"));
    EXPECT_THAT(failure(export_node("../out", "", square_node("a"))), HasSubstr("can't be a file's name"));
    EXPECT_THAT(failure(export_node("a", "", square_node("a")) + export_node("A", "", square_node("b"))),
                HasSubstr("twice"));
    EXPECT_THAT(failure(export_node("a", "fileType=chr", square_node("a"))), HasSubstr("has no joints"));
}

TEST(CryGeometry, EmbeddedImagesAreWrittenOnlyOnRequest) {
    std::string material = material_named("wood");
    material.replace(material.find("maps/wood.png"), 13, "<hex>89504E47</hex>");
    const File source = collada(square + material, square_node("a", "", "wood"));
    EXPECT_THAT(compile_model("a.dae", source).names(), ElementsAre("a.cgf", "a.mtl"));
    const Products products = compile_model("a.dae", source, {{{"embedded_images", true}}});
    EXPECT_EQ(text(products.files.at("a.fbm/woodmap.png")), "\x89PNG");
    EXPECT_THAT(cryengine::read_material_facts(products.files.at("a.mtl")).textures,
                ElementsAre("./a.fbm/woodmap.dds"));
}

/// Skins a mesh as the engine would, and gives the result with Y up.
std::vector<glm::dvec3> play(const Geometry& geometry, const Clip& clip, int frame) {
    std::vector<glm::dmat4> worlds, palette;
    for (const Bone& bone : geometry.bones) {
        const Joint& joint = clip.at(crc32(bone.name));
        model::Transform pose;
        std::ranges::copy(joint.position.at(frame), pose.translation.begin());
        std::ranges::copy(joint.rotation.at(frame), pose.rotation.begin());
        std::ranges::copy(joint.scale.at(frame), pose.scale.begin());
        worlds.push_back((bone.parent < 0 ? glm::dmat4(1) : worlds[bone.parent]) * model::to_matrix(pose));
        glm::dmat4 to_bone(1);
        for (int i = 0; i < 12; ++i) to_bone[i % 4][i / 4] = bone.to_bone[i];
        EXPECT_NEAR(glm::determinant(to_bone), 1, 1e-5);
        palette.push_back(worlds.back() * to_bone);
    }
    const Mesh& mesh = geometry.meshes.at(0);
    std::vector<glm::dvec3> points(mesh.positions.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        glm::dvec4 sum(0), at(mesh.positions[i][0], mesh.positions[i][1], mesh.positions[i][2], 1);
        for (int k = 0; k < 4; ++k) sum += palette.at(mesh.bones[i][k]) * at * (mesh.weights[i][k] / 255);
        EXPECT_NEAR(sum.w, 1, 1e-9);
        points[i] = {sum.x, sum.z, -sum.y};
    }
    return points;
}

TEST(CryGeometry, RealCharactersMoveAsTheirSourcesDo) {
    for (const char* name : {"blender_293_barbarian_7400_binary", "maya_game_sausage_7500_ascii_combined"}) {
        SCOPED_TRACE(name);
        const auto path = corpus_path(fmt::format("models/fbx/{}.fbx", name));
        if (!path) GTEST_SKIP() << "no corpus";
        const model::Scene scene = model::read_model(load(*path), ".fbx");
        const Products products = compile_model("hero.fbx", load(*path));
        EXPECT_THAT(products.names(), Contains(EndsWith(".i_caf")).Times(static_cast<int>(scene.clips.size())));
        const Clip clip = parse_clip(products.files.at("hero.i_caf"));
        const int frame = static_cast<int>(clip.begin()->second.position.keys.size() / 2);

        model::Pose pose = model::pose_at(scene, scene.clips.at(0), frame / 30.0);
        for (auto& weights : pose.morph_weights) std::ranges::fill(weights, 0);
        std::vector<model::Vec3> expected;
        for (int node = 0; node < std::ssize(scene.nodes); ++node) {
            if (scene.nodes[node].mesh == model::none) continue;
            std::ranges::copy(model::posed_positions(scene, node, pose, model::world_matrices(scene, pose)),
                              std::back_inserter(expected));
        }
        const std::vector<glm::dvec3> points = play(parse_geometry(products.files.at("hero.skin")), clip, frame);
        double size = 0, worst = 0;
        for (std::size_t i = 0; i < points.size(); i += points.size() / 40 + 1) {
            double nearest = INFINITY;
            for (const model::Vec3& point : expected)
                nearest = std::min(nearest, glm::distance(model::to_vector(point), points[i]));
            worst = std::max(worst, nearest);
            size = std::max(size, glm::distance(points[i], points[0]));
        }
        // Weights have eight bits.
        EXPECT_LT(worst, size / 255);
    }
}

} // namespace
} // namespace smelt::test::cry
