#include "base/error.hpp"
#include "dagor_models/dag_writer.hpp"
#include "model/pose.hpp"
#include "model/read/read.hpp"
#include "support/files.hpp"
#include "support/seeds.hpp"

#include <gmock/gmock.h>

#include <set>

namespace smelt::test {
namespace {

using model::Scene;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

auto near(float x, float y, float z) {
    return testing::Pointwise(testing::FloatNear(1e-5F), Vec3{x, y, z});
}

struct Dag : testing::Test {
    Scene read(const std::string& file) {
        keep_seed("dag", as_bytes(file));
        return model::read_model(as_bytes(file), ".dag",
                                 {.warn = [&](std::string text) { warnings.push_back(std::move(text)); }});
    }

    std::string refusal(const std::string& file) {
        try {
            read(file);
        } catch (const Error& error) {
            return error.what();
        }
        return "accepted";
    }

    std::vector<std::string> warnings;
};

std::vector<Vec3> positions(const Scene& scene, int node, const model::Pose& pose) {
    return posed_positions(scene, node, pose, world_matrices(scene, pose));
}

/// Where a triangle faces in the world, by its winding as a renderer sees it. Its first normal must agree.
Vec3 front(const Scene& scene, int node, std::size_t triangle = 0) {
    const model::Subset& subset = scene.meshes[scene.nodes[node].mesh].subsets[0];
    const glm::dmat3 axes(scene.nodes[node].skin == model::none ? world_matrices(scene, rest_pose(scene))[node]
                                                                : glm::dmat4(1));
    const auto point = [&](int i) {
        return axes * model::to_vector(subset.positions[subset.indices[3 * triangle + i]]);
    };
    const glm::dvec3 wound =
        glm::normalize(glm::cross(point(1) - point(0), point(2) - point(0)) * glm::determinant(axes));
    const glm::dvec3 normal =
        glm::transpose(glm::inverse(axes)) * model::to_vector(subset.normals[subset.indices[3 * triangle]]);
    EXPECT_GT(glm::dot(wound, glm::normalize(normal)), 0.999);
    return model::to_floats(wound);
}

TEST_F(Dag, AnExportersFileComesOutAsItsModellerHadItWithNoMirror) {
    // Z is up and the triangle faces -Y. The exporter has reversed its corners.
    const std::string wall = mesh_chunk({{0, 0, 0}, {1, 0, 0}, {0, 0, 2}}, {{{0, 2, 1}}});
    const Scene scene =
        read(dag_file({{"base", {{.name = "wall", .matrix = moved(1, -3, 0), .object = wall}}, swapped(0, 5, 0)}}));
    ASSERT_EQ(scene.nodes.size(), 2);
    EXPECT_THAT(positions(scene, 1, rest_pose(scene)),
                UnorderedElementsAre(near(1, 5, 3), near(2, 5, 3), near(1, 7, 3)));
    EXPECT_THAT(front(scene, 1), near(0, 0, 1));
    for (const model::Node& node : scene.nodes) EXPECT_THAT(node.local.scale, near(1, 1, 1));
}

TEST_F(Dag, WindingCountsInTheWorldWhetherOrNotANodeMirrors) {
    const DagMatrix mirror{{{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 4}}};
    const Scene scene = read(dag_file({{.name = "plain", .matrix = moved(1, 2, 3), .object = triangle_chunk()},
                                       {.name = "other"},
                                       {.name = "mirrored", .matrix = mirror, .object = triangle_chunk()}}));
    EXPECT_EQ(scene.nodes[0].local, (model::Transform{{1, 2, -3}}));
    EXPECT_THAT(front(scene, 0), near(0, 0, -1));
    EXPECT_THAT(front(scene, 2), near(0, 0, 1));
    EXPECT_THAT(positions(scene, 2, rest_pose(scene)), testing::Contains(near(-1, 0, -4)));
}

TEST_F(Dag, ShearStillMovesVerticesAndChildren) {
    const DagMatrix shear{{{1, 0, 0}, {0.5F, 1, 0}, {0, 0, 1}, {}}};
    const Scene scene =
        read(dag_file({{.name = "a",
                        .children = {{.name = "b", .matrix = moved(0, 2, 0), .object = triangle_chunk()}},
                        .matrix = shear}}));
    EXPECT_THAT(positions(scene, 1, rest_pose(scene)),
                UnorderedElementsAre(near(1, 2, 0), near(2, 2, 0), near(1.5F, 3, 0)));
}

TEST_F(Dag, FacesThatShareASmoothingBitShareNormalsAcrossMaterials) {
    const auto normals = [&](std::uint32_t first, std::uint32_t second) {
        const std::string fold =
            mesh_chunk({{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}}, {{{0, 1, 2}, first, 0}, {{0, 3, 1}, second, 1}});
        const Scene scene = read(dag_file({{.name = "a", .object = fold, .materials = {0, 1}}}, {{}, {}}));
        EXPECT_EQ(scene.meshes[0].subsets.size(), 2);
        return scene.meshes[0].subsets[0].normals;
    };
    const auto up = near(0, 1, 0), between = near(0.7071068F, 0.7071068F, 0);
    EXPECT_THAT(normals(0b011, 0b110), UnorderedElementsAre(between, between, up));
    EXPECT_THAT(normals(1, 2), ElementsAre(up, up, up));
    EXPECT_THAT(normals(0, 0), ElementsAre(up, up, up));
}

TEST_F(Dag, ABigMeshHasItsOwnNormalsColoursAndUvSets) {
    std::vector<Vec3> points(70'000);
    points[1] = {1, 0, 0}, points[69'999] = {0, 1, 0};
    const auto values = [](std::size_t width, std::vector<float> last) {
        last.insert(last.begin(), 69'999 * width, 0);
        return last;
    };
    const std::vector<DagChannel> channels{
        {0, 3, values(3, {0.1F, 0.2F, 0.3F})}, {3, 3, values(3, {0.5F, 0.25F, 9})}, {20, 2, values(2, {0, 0})}};
    const std::string normals = chunk(7, raw(2U, Vec3{0, 0, 1}, Vec3{0.6F, 0, 0.8F}, 0U, 0U, 1U));
    const Scene scene =
        read(dag_file({{.name = "a", .object = mesh_chunk(points, {{{0, 1, 69'999}}}, channels, true) + normals}}));
    const model::Subset& subset = scene.meshes[0].subsets[0];
    ASSERT_EQ(subset.positions.size(), 3);
    EXPECT_THAT(subset.positions[2], near(0, 1, 0));
    EXPECT_THAT(subset.normals[2], near(0.6F, 0, -0.8F));
    EXPECT_THAT(subset.color_sets.at(0)[2], ElementsAre(0.1F, 0.2F, 0.3F, 1));
    ASSERT_EQ(subset.uv_sets.size(), 3);
    EXPECT_THAT(subset.uv_sets[2][2], ElementsAre(0.5F, 0.75F));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("map channel 20")));
}

TEST_F(Dag, ASkinFollowsItsBonesFromWhereTheyWereBound) {
    // The second bone has risen by one since it was bound.
    const std::string skin = skin_chunk({{5, swapped()}, {9, swapped(0, 1, 0)}}, {1, 0.5F, 0, 0, 0.5F, 1});
    const Scene scene = read(dag_file({{.name = "body", .matrix = swapped(3, 0, 0), .object = triangle_chunk() + skin},
                                       {.name = "hip",
                                        .children = {{.name = "neck", .matrix = moved(0, 0, 2), .id = 9}},
                                        .matrix = swapped(),
                                        .id = 5}}));
    EXPECT_THAT(scene.skins.at(0).joints, ElementsAre(1, 2));
    EXPECT_THAT(positions(scene, 0, rest_pose(scene)),
                UnorderedElementsAre(near(3, 0, 0), near(4, 0.5F, 0), near(3, 1, -1)));
    EXPECT_THAT(front(scene, 0), near(0, -1, 0));
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Dag, MaterialsHaveSlotsScriptsAndSides) {
    const Scene scene = read(dag_file({{.name = "a", .object = triangle_chunk(), .materials = {0, 1}}},
                                      {{"leaf",
                                        {{0, 0}, {2, 1}, {9, 0}},
                                        0x80000000,
                                        "atest=127\r\nreal_two_sided=yes\r\ntint = 1, 0.5\r\nlighting=vltmap"},
                                       {"old", {{9, 0}}, 1}},
                                      {"D:\\art\\leaf.tif", "leaf_n.tga*"}));
    const material::Material &leaf = scene.materials.at(0).body, &old = scene.materials.at(1).body;
    EXPECT_EQ(leaf.textures.at("base_color").texture.name, "leaf");
    EXPECT_EQ(leaf.textures.at("normal").texture.name, "leaf_n");
    EXPECT_TRUE(leaf.textures.contains("tex9"));
    EXPECT_THAT(leaf.parameters.at("base_color").numbers, ElementsAre(1, 1, 1, 1));
    EXPECT_THAT(leaf.parameters.at("tint").numbers, ElementsAre(1, 0.5F));
    EXPECT_EQ(leaf.parameters.at("lighting").text, "vltmap");
    EXPECT_EQ(leaf.parameters.at("shader_class").text, "simple");
    EXPECT_EQ(leaf.alpha_mode, material::AlphaMode::Mask);
    EXPECT_TRUE(leaf.double_sided && old.double_sided);
    EXPECT_THAT(old.textures, IsEmpty());
    EXPECT_THAT(old.parameters.at("base_color").numbers, ElementsAre(1, 0, 0, 1));
}

TEST_F(Dag, AScriptBecomesPropertiesUpToItsFirstMistake) {
    const Scene scene = read(dag_file(
        {{.name = "a",
          .script = "animated_node:b=yes\r\ndir:p3=1, 2, 3\r\nfx{name:t=\"smoke\"}\r\nmass = 5\r\nlate:i=1"}}));
    const model::Properties expected{{"animated_node", {{1}}}, {"dir", {{1, 2, 3}}}, {"fx/name", {.text = "smoke"}}};
    EXPECT_EQ(scene.nodes[0].properties, expected);
    EXPECT_TRUE(scene.nodes[0].is_joint);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("line 4 of the script of node 'a'")));
}

TEST_F(Dag, DamageIsNamed) {
    const auto with = [&](const std::string& object) { return refusal(dag_file({{.name = "a", .object = object}})); };
    EXPECT_THAT(with(mesh_chunk({{}}, {{{0, 0, 7}}})), HasSubstr("node 'a': a vertex index is out of range"));
    EXPECT_THAT(with(chunk(2, raw(0xFFFFFFFFU))), HasSubstr("truncated"));
    EXPECT_THAT(with(triangle_chunk() + skin_chunk({{0, swapped()}}, {1})), HasSubstr("weights for 1 vertices"));
    EXPECT_THAT(with(triangle_chunk() + skin_chunk({{4, swapped()}}, {1, 1, 1})),
                HasSubstr("a bone that the file lacks"));
    EXPECT_THAT(with(skin_chunk({{0, swapped()}}, {1})), HasSubstr("no mesh"));
    std::string deep;
    for (int i = 0; i < 1100; ++i) deep = chunk(1, chunk(7, deep));
    EXPECT_THAT(refusal("DAG\x1A" + chunk(0x1A474144, deep)), HasSubstr("nested more than 1000 deep"));
}

TEST_F(Dag, EveryTruncationIsAnErrorAndNoDamagedByteCrashes) {
    const std::string file =
        dag_file({{.name = "a", .object = triangle_chunk() + skin_chunk({{0, swapped()}}, {1, 1, 1})}},
                 {{"m", {{0, 0}}}}, {"t.tga"});
    ASSERT_EQ(refusal(file), "accepted");
    for (std::size_t i = 0; i < file.size(); ++i) {
        EXPECT_NE(refusal(file.substr(0, i)), "accepted") << i;
        for (const char byte : {'\0', '\x7F', '\xFF'}) refusal(std::string(file).replace(i, 1, 1, byte));
    }
}

TEST_F(Dag, TheEnginesOwnBoxFacesOutwards) {
    const auto path = corpus_path("dagor/dag/inst.dag");
    if (!path) GTEST_SKIP();
    const Scene scene = read(std::string(as_text(load(*path))));
    ASSERT_EQ(scene.nodes.size(), 1);
    EXPECT_EQ(scene.nodes[0].name, "Box01");
    EXPECT_EQ(scene.nodes[0].properties.at("linked_resource").text, "czar_bridge_ref_rendinst");
    const model::Subset& box = scene.meshes[0].subsets.at(0);
    ASSERT_EQ(box.indices.size(), 36);
    const std::vector<Vec3> points = positions(scene, 0, rest_pose(scene));
    EXPECT_EQ(std::set(box.positions.begin(), box.positions.end()).size(), 8);
    for (std::size_t i = 0; i < 12; ++i)
        EXPECT_NEAR(glm::dot(model::to_vector(front(scene, 0, i)), model::to_vector(points[box.indices[3 * i]])), 0.5,
                    1e-5);
    EXPECT_THAT(warnings, IsEmpty());
}

} // namespace
} // namespace smelt::test
