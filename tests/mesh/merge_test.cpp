#include "mesh/shapes.hpp"
#include "model/pose.hpp"

namespace smelt::test {
namespace {

using testing::ElementsAre;

const Given merging{{"merge_static", true}};

Texts names_of(const Scene& scene) {
    Texts names;
    for (const Node& node : scene.nodes) names.push_back(node.name);
    return names;
}

TEST(Merging, GivesOneSubsetForEachMaterialAndTurnsMirroredTriangles) {
    Scene scene = scene_of({cube(), square()});
    scene.materials = {{"stone"}, {"cloth"}};
    scene.meshes[0].subsets[0].material = 0;
    scene.meshes[1].subsets[0].material = 1;
    scene.nodes[0].local = {.translation = {5, 0, 0}, .scale = {2, 2, 2}};
    scene.nodes.push_back(
        {.name = "mirrored", .parent = 0, .local = {.translation = {0, 4, 0}, .scale = {-1, 1, 1}}, .mesh = 0});

    const Scene result = prepared(scene, merging);
    EXPECT_THAT(names_of(result), ElementsAre("merged"));
    ASSERT_EQ(result.meshes.size(), 1);
    ASSERT_EQ(result.meshes[0].subsets.size(), 2);
    EXPECT_EQ(world_triangles(result), world_triangles(scene));
    const Subset& stone = result.meshes[0].subsets[0];
    for (std::size_t i = 0; i < stone.indices.size(); i += 3) {
        const Triangle corners = triangles_of(stone.positions, std::span(stone.indices).subspan(i, 3))[0];
        EXPECT_LT(distance(to_floats(facing(corners)), stone.normals[stone.indices[i]]), 1e-6);
    }
}

TEST(Merging, FillsInAttributesThatOnlySomePartsHave) {
    Scene scene = scene_of({cube(), square()});
    scene.meshes[1].subsets[0].color_sets = {std::vector(4, Vec4{1, 0, 0, 1})};
    const Subset result = prepared(scene, merging).meshes.at(0).subsets.at(0);
    EXPECT_EQ(std::ranges::count(result.color_sets.at(0), Vec4{1, 1, 1, 1}), 24);
    EXPECT_EQ(result.tangents.size(), 28);
    EXPECT_EQ(std::ranges::count(result.tangents, Vec4{}), 0);
}

TEST(Merging, KeepsEmptiesLightsCamerasPropertiesAndCollision) {
    Scene scene = scene_of(std::vector(6, square()));
    scene.lights.resize(1);
    scene.cameras.resize(1);
    scene.nodes[0].light = scene.nodes[1].camera = 0;
    scene.nodes[2].properties["health"] = {{10}};
    scene.nodes[3].local.translation = {1, 2, 3};
    scene.nodes.push_back({.name = "spawn", .parent = 3});
    const MeshProduct product = product_of(scene, {{"merge_static", true}, {"collision", Texts{"node5", "merged"}}});
    EXPECT_THAT(names_of(product.scene), ElementsAre("node0", "node1", "node2", "node3", "node5", "spawn", "merged"));
    EXPECT_EQ(world_matrices(product.scene, rest_pose(product.scene))[5][3], glm::dvec4(1, 2, 3, 1));
    EXPECT_EQ(product.nodes[4].stored.flags, SMELT_NODE_COLLISION);
    EXPECT_EQ(product.nodes[6].stored.flags, 0);
    EXPECT_EQ(product.scene.meshes.size(), 2);
}

TEST(Merging, LeavesPartsOnTheJointThatTheyHangFrom) {
    Scene scene = arm();
    scene.meshes.push_back({"stud", {cube()}});
    scene.nodes.push_back({.name = "floor", .mesh = 1});
    scene.nodes.push_back({.name = "watch", .parent = 1, .local = {{0, 4, 0}}, .mesh = 1});
    scene.nodes.push_back({.name = "dial", .parent = 4, .local = {{4, 0, 0}}, .mesh = 1});
    scene.nodes.push_back({.name = "door", .mesh = 1});
    scene.clips = {{"slide",
                    0,
                    1,
                    0,
                    {{.node = 1, .times = {0}, .values = {8, 1, 0}}, {.node = 6, .times = {0}, .values = {0, 0, 8}}}}};

    Scene result = prepared(scene, merging);
    EXPECT_THAT(names_of(result), ElementsAre("shoulder", "elbow", "sleeve", "door", "merged", "elbow_merged"));
    for (Scene* each : {&scene, &result}) {
        const Pose pose = pose_at(*each, each->clips[0], 0);
        for (std::size_t i = 0; i < each->nodes.size(); ++i) each->nodes[i].local = pose.locals[i];
    }
    const auto before = world_triangles(scene), after = world_triangles(result);
    ASSERT_EQ(after.size(), before.size());
    // The cubes, which have moved to x = 7 and beyond, come last.
    EXPECT_TRUE(std::equal(before.end() - 24, before.end(), after.end() - 24));
    EXPECT_EQ(result.nodes[3].local.translation, (Vec3{0, 0, 8}));
}

TEST(Merging, KeepsAuthoredLevelsApart) {
    Scene scene = scene_of({cube(), square(), square()});
    scene.nodes[0].detail = {0, 0, 10};
    scene.nodes[1].parent = 0;
    scene.nodes[2].detail = {1, 10, 0};
    const MeshProduct product = product_of(scene, merging);
    EXPECT_THAT(names_of(product.scene), ElementsAre("node0", "node2", "node0_merged"));
    EXPECT_EQ(product.nodes[2].lods.at(0).stored.farthest, 10);
    EXPECT_EQ(product.nodes[2].lods.at(0).draws.at(0).indices.count, 3 * 14);
}

TEST(Merging, RefusesToMultiplyInstancesPastTheLimit) {
    Scene scene = scene_of({square(100)});
    scene.nodes.resize(30000, scene.nodes[0]);
    EXPECT_THAT([&] { prepared(scene, merging); }, refuses_with("merge_static"));
}

} // namespace
} // namespace smelt::test
