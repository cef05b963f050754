#include "mesh/shapes.hpp"

#include <cfloat>
#include <numeric>
#include <set>

namespace smelt::test {
namespace {

std::vector<std::uint32_t> indices_at(const MeshProduct& product, int level, int subset = 0, int node = 0) {
    const auto& stored = product.subsets[product.scene.nodes[node].mesh][subset].stored;
    return product.indices_of(product.nodes[node].lods.at(level).draws[subset], stored);
}

std::vector<Triangle> triangles_at(const MeshProduct& product, int level, int node = 0) {
    std::vector<Triangle> all;
    const auto& subsets = product.scene.meshes[product.scene.nodes[node].mesh].subsets;
    for (int i = 0; i < std::ssize(subsets); ++i) {
        for (const Triangle& each : triangles_of(subsets[i].positions, indices_at(product, level, i, node)))
            all.push_back(each);
    }
    return all;
}

std::set<std::pair<Vec3, Vec3>> open_edges(const std::vector<Triangle>& triangles) {
    std::set<std::pair<Vec3, Vec3>> open;
    for (const Triangle& corners : triangles) {
        for (int i = 0; i < 3; ++i) {
            if (open.erase({corners[(i + 1) % 3], corners[i]}) == 0) open.emplace(corners[i], corners[(i + 1) % 3]);
        }
    }
    return open;
}

TEST(GeneratedLods, ReachTheirRatiosOnTheSameVertices) {
    const Scene scene = scene_of({sphere(48)});
    const MeshProduct product = product_of(scene, {{"lod_ratios", Numbers{0.5, 0.1}}});
    const double finest = triangles_at(product, 0).size();
    EXPECT_NEAR(triangles_at(product, 1).size() / finest, 0.5, 0.01);
    EXPECT_NEAR(triangles_at(product, 2).size() / finest, 0.1, 0.01);
    EXPECT_EQ(product.vertices, product_of(scene).vertices);

    const auto& lods = product.nodes[0].lods;
    EXPECT_LT(lods[1].stored.error, lods[2].stored.error);
    EXPECT_GT(lods[0].stored.farthest, 1);
    EXPECT_EQ(lods[1].stored.nearest, lods[0].stored.farthest);
    EXPECT_EQ(lods[2].stored.nearest, lods[1].stored.farthest);
    EXPECT_EQ(lods[2].stored.farthest, FLT_MAX);
}

TEST(GeneratedLods, StopAtAnErrorInMetres) {
    Scene scene = scene_of({sphere(64)});
    scene.nodes[0].local.scale = {10, 10, 10};
    const MeshProduct product = product_of(scene, {{"lod_errors", Numbers{0.1, 0.4}}});
    for (const auto& [level, limit] : {std::pair(1, 0.1), {2, 0.4}}) {
        double deepest = 0;
        for (const Triangle& corners : triangles_at(product, level)) {
            const glm::dvec3 middle = (to_vector(corners[0]) + to_vector(corners[1]) + to_vector(corners[2])) / 3.0;
            deepest = std::max(deepest, 10 * (1 - glm::length(middle)));
        }
        EXPECT_THAT(product.nodes[0].lods[level].stored.error,
                    testing::AllOf(testing::Gt(limit / 2), testing::Le(limit)));
        EXPECT_THAT(deepest, testing::AllOf(testing::Gt(limit / 2), testing::Lt(limit * 2)));
    }
}

TEST(GeneratedLods, StopShortOfARatioThatWouldCrumpleThem) {
    const MeshProduct product = product_of(scene_of({sphere(64)}), {{"lod_ratios", 0.001}});
    EXPECT_LT(triangles_at(product, 1).size(), 100);
    EXPECT_LE(product.nodes[0].lods[1].stored.error, 0.1);
}

TEST(GeneratedLods, KeepSeamsOfUvsAndMaterialsClosed) {
    Scene scene = scene_of({sphere(32)});
    auto& halves = scene.meshes[0].subsets;
    halves.push_back(halves[0]);
    halves[0].indices.resize(halves[0].indices.size() / 2);
    halves[1].indices.erase(halves[1].indices.begin(), halves[1].indices.begin() + std::ssize(halves[0].indices));
    const MeshProduct product = product_of(scene, {{"lod_ratios", 0.2}});
    EXPECT_LT(triangles_at(product, 1).size(), 200);
    EXPECT_TRUE(open_edges(triangles_at(product, 1)).empty());

    // A triangle that took a vertex from across the seam would span the whole texture.
    const auto indices = indices_at(product, 1);
    const auto& uvs = product.scene.meshes[0].subsets[0].uv_sets[0];
    for (std::size_t i = 0; i < indices.size(); ++i)
        EXPECT_LT(std::abs(uvs[indices[i]][0] - uvs[indices[i - i % 3]][0]), 0.6);
}

TEST(GeneratedLods, KeepBordersUnlessToldNotTo) {
    const Scene scene = scene_of({terrain(30)});
    const MeshProduct kept = product_of(scene, {{"lod_ratios", 0.1}});
    EXPECT_LE(triangles_at(kept, 1).size(), 180);
    EXPECT_EQ(open_edges(triangles_at(kept, 1)), open_edges(triangles_at(kept, 0)));
    EXPECT_LT(open_edges(triangles_at(product_of(scene, {{"lod_ratios", 0.1}, {"lod_keep_borders", false}}), 1)).size(),
              100);
}

TEST(GeneratedLods, WorkOnFlatShading) {
    const MeshProduct product = product_of(scene_of({sphere(32)}), {{"crease_angle", 0.0}, {"lod_ratios", 0.25}});
    const Subset& subset = product.scene.meshes[0].subsets[0];
    ASSERT_GT(subset.positions.size(), 1800);
    const auto indices = indices_at(product, 1);
    EXPECT_LE(indices.size(), subset.indices.size() / 4);
    EXPECT_TRUE(open_edges(triangles_at(product, 1)).empty());
}

TEST(GeneratedLods, WorkOnFlatShadingThatAMorphTurns) {
    Scene scene = prepared(scene_of({sphere(32)}), {{"crease_angle", 0.0}});
    Subset& subset = scene.meshes[0].subsets[0];
    scene.meshes[0].targets = {{"swell"}};
    subset.morphs = {{std::vector<std::uint32_t>(subset.positions.size()), subset.positions, subset.normals}};
    std::iota(subset.morphs[0].vertices.begin(), subset.morphs[0].vertices.end(), 0);
    EXPECT_LE(indices_at(product_of(scene, {{"lod_ratios", 0.25}}), 1).size(), subset.indices.size() / 4);
}

TEST(GeneratedLods, KeepEachSideOfAHardEdgeItsOwnNormal) {
    const Subset roof = surface(32, 32, [](double u, double v) { return glm::dvec3(u, 1 - v, -std::abs(u - 0.5)); });
    const MeshProduct product = product_of(scene_of({roof}), {{"lod_errors", 0.001}});
    const Subset& subset = product.scene.meshes[0].subsets[0];
    const auto indices = indices_at(product, 1);
    EXPECT_LT(indices.size(), subset.indices.size() / 4);
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const Triangle corners = triangles_of(subset.positions, std::span(indices).subspan(i - i % 3, 3))[0];
        // Between three points of a straight border there is no area, and no facing.
        if (std::isnan(facing(corners).x)) continue;
        EXPECT_LT(distance(subset.normals[indices[i]], to_floats(facing(corners))), 0.01);
    }
}

TEST(GeneratedLods, KeepTheRingsAtWhichAStraightLimbBends) {
    const MeshProduct product = product_of(arm(), {{"lod_ratios", 0.2}});
    const auto triangles = triangles_at(product, 1, 2);
    EXPECT_LE(triangles.size(), 192);
    for (const Triangle& corners : triangles) {
        const auto [low, high] = std::minmax({corners[0][1], corners[1][1], corners[2][1]});
        for (const double ring : {0.9, 1.1}) EXPECT_FALSE(low < ring - 0.01 && high > ring + 0.01);
    }
}

TEST(GeneratedLods, KeepWhatAMorphRaisesFromAFlatSheet) {
    Scene scene = scene_of({square(10)});
    scene.meshes[0].targets = {{"spike"}};
    scene.meshes[0].subsets[0].morphs = {{{60}, {{0, 0, 0.3F}}}};
    const MeshProduct product = product_of(scene, {{"lod_ratios", 0.3}});
    EXPECT_LE(indices_at(product, 1).size(), 180);
    EXPECT_THAT(indices_at(product, 1), testing::Contains(product.scene.meshes[0].subsets[0].morphs[0].vertices.at(0)));
}

TEST(GeneratedLods, ThatCanLoseNothingShareTheirIndices) {
    const MeshProduct product = product_of(scene_of({square()}), {{"lod_ratios", Numbers{0.5, 0}}});
    EXPECT_EQ(indices_at(product, 2).size(), 6);
    EXPECT_EQ(product.indices.size(), 12);
}

TEST(GeneratedLods, TakeTheirRangesFromTheSettings) {
    const auto ranges_for = [](const Numbers& ratios, const Numbers& ranges) {
        const MeshProduct product =
            product_of(scene_of({sphere(16)}), {{"lod_ratios", ratios}, {"lod_ranges", ranges}});
        std::vector<float> found;
        for (const auto& lod : product.nodes[0].lods) found.push_back(lod.stored.farthest);
        return found;
    };
    EXPECT_THAT(ranges_for({0.5, 0.2}, {10, 30}), testing::ElementsAre(10, 30, FLT_MAX));
    EXPECT_THAT(ranges_for({0.5}, {10, 30}), testing::ElementsAre(10, 30));
    EXPECT_THAT(ranges_for({}, {10}), testing::ElementsAre(10));
    EXPECT_THAT([&] { ranges_for({0.5}, {30, 10}); }, refuses_with("ascend"));
    EXPECT_THAT([&] { ranges_for({0.5}, {1, 2, 3}); }, refuses_with("3 distances for 2 levels"));
    EXPECT_THAT([&] { ranges_for({0.2, 0.5}, {}); }, refuses_with("descend"));
}

TEST(AuthoredLods, PassTheirRangeDownAndAreNotSimplified) {
    Scene scene = scene_of({sphere(16), sphere(8)});
    scene.nodes = {{.name = "tree"},
                   {.name = "near", .parent = 0, .detail = Detail{0, 0, 70}},
                   {.name = "trunk", .parent = 1, .mesh = 0},
                   {.name = "far", .parent = 0, .mesh = 1, .detail = Detail{1, 70, 0}}};
    const MeshProduct product = product_of(scene, {{"lod_ratios", 0.5}});
    EXPECT_EQ(product.scene.nodes, scene.nodes);
    for (const int node : {2, 3}) {
        EXPECT_EQ(product.nodes[node].stored.lod_origin, 0);
        EXPECT_EQ(product.nodes[node].lods.size(), 1);
    }
    EXPECT_EQ(product.nodes[2].lods[0].stored.farthest, 70);
    EXPECT_EQ(product.nodes[3].lods[0].stored.nearest, 70);
}

TEST(Collision, StaysExactWhateverElseIsAskedFor) {
    Scene scene = scene_of({sphere(16), sphere(16), sphere(16)});
    scene.nodes[0].name = "UCX_rock";
    scene.meshes[1].name = "ucx_cliff";
    const MeshProduct product = product_of(scene, {{"collision", "UCX_*"},
                                                   {"lod_ratios", 0.3},
                                                   {"position_bits", 6.0},
                                                   {"mesh_compression", true},
                                                   {"merge_static", true}});
    const Subset& source = scene.meshes[0].subsets[0];
    for (const int node : {0, 1}) {
        EXPECT_EQ(product.nodes[node].stored.flags, SMELT_NODE_COLLISION);
        EXPECT_EQ(product.nodes[node].lods.size(), 1);
        EXPECT_EQ(triangles_at(product, 0, node).size(), source.indices.size() / 3);
        EXPECT_THAT(product.scene.meshes[node].subsets[0].positions,
                    testing::Each(testing::AnyOfArray(source.positions)));
    }
    EXPECT_EQ(product.nodes[2].stored.flags, 0);
    EXPECT_EQ(product.nodes[2].lods.size(), 2);
}

TEST(Meshlets, HoldEachTriangleOnceWithinTheirLimitsBoundsAndCones) {
    const MeshProduct product = product_of(scene_of({sphere(40)}), {{"meshlets", true},
                                                                    {"meshlet_vertices", 32.0},
                                                                    {"meshlet_triangles", 42.0},
                                                                    {"lod_ratios", 0.5},
                                                                    {"mesh_compression", true},
                                                                    {"position_bits", 8.0}});
    const auto& positions = product.scene.meshes[0].subsets[0].positions;
    const glm::dvec3 eye(0, 0, 9);
    for (const int level : {0, 1}) {
        std::vector<std::uint32_t> all;
        int culled = 0;
        for (const SmeltMeshlet& meshlet : product.meshlets_of(product.nodes[0].lods[level].draws[0])) {
            EXPECT_LE(meshlet.vertices.count, 32);
            EXPECT_LE(meshlet.triangles.count, 40);
            const auto indices = product.indices_of(meshlet);
            all.insert(all.end(), indices.begin(), indices.end());
            const Vec3 center = std::to_array(meshlet.center);
            for (const std::uint32_t index : indices)
                EXPECT_LE(distance(positions[index], center), meshlet.radius + 1e-5);
            const glm::dvec3 view = to_vector(center) - eye;
            if (glm::dot(view, to_vector(std::to_array(meshlet.cone_axis))) <
                meshlet.cone_cutoff * glm::length(view) + meshlet.radius)
                continue;
            ++culled;
            for (const Triangle& corners : triangles_of(positions, indices))
                EXPECT_GE(glm::dot(facing(corners), to_vector(corners[0]) - eye), 0);
        }
        EXPECT_GT(culled, 0);
        EXPECT_EQ(triangles_of(positions, all), triangles_at(product, level));
    }
}

} // namespace
} // namespace smelt::test
