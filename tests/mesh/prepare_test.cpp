#include "mesh/shapes.hpp"

#include <numeric>
#include <random>

namespace smelt::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

Subset prepared_alone(Subset subset, const Given& given = {}) {
    return prepared(scene_of({std::move(subset)}), given).meshes.at(0).subsets.at(0);
}

/// Vertices shaded for each triangle, with a first-in first-out cache of 16.
double cache_misses(const std::vector<std::uint32_t>& indices) {
    std::vector<std::uint32_t> shaded;
    for (const std::uint32_t index : indices) {
        if (std::find(shaded.end() - std::min<int>(16, shaded.size()), shaded.end(), index) == shaded.end())
            shaded.push_back(index);
    }
    return 3.0 * shaded.size() / indices.size();
}

Subset shuffled(Subset subset) {
    auto* triangles = reinterpret_cast<std::array<std::uint32_t, 3>*>(subset.indices.data());
    std::shuffle(triangles, triangles + subset.indices.size() / 3, std::mt19937(1));
    return subset;
}

TEST(Welding, JoinsEqualVerticesAndKeepsEveryTriangle) {
    Subset source = unwelded(square(8));
    source.positions[0][2] = -0.0F;
    const Subset result = prepared_alone(source);
    EXPECT_EQ(result.positions.size(), 81);
    EXPECT_EQ(triangles_of(result.positions, result.indices), triangles_of(source.positions, source.indices));
}

TEST(Welding, KeepsVerticesApartThatDifferOnlyInAMorph) {
    Scene scene = scene_of({unwelded(square())});
    scene.meshes[0].targets = {{"tear", 1}, {"idle"}};
    scene.meshes[0].subsets[0].morphs = {{{0, 1, 2}, {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}}}, {{3}, {{0, 0, 0}}}};
    const Scene result = prepared(scene);
    EXPECT_EQ(result.meshes[0].subsets[0].positions.size(), 6);
    EXPECT_TRUE(result.meshes[0].subsets[0].morphs[1].vertices.empty());
    EXPECT_EQ(world_triangles(result), world_triangles(scene));
}

TEST(Welding, MorphsFollowVerticesThatCreasesSplit) {
    Scene scene = scene_of({cube()});
    scene.meshes[0].targets = {{"dent", 0.5F}};
    scene.meshes[0].subsets[0].morphs = {{{2, 7}, {{1, 0, 0}, {0, -1, 0}}}};
    const Scene result = prepared(scene);
    EXPECT_EQ(result.meshes[0].subsets[0].morphs[0].vertices.size(), 6);
    EXPECT_EQ(world_triangles(result), world_triangles(scene));
}

TEST(DegenerateTriangles, AreDroppedWithTheirVertices) {
    Subset source{.indices = {0, 1, 2, 0, 0, 1, 0, 1, 3, 1, 2, 4},
                  .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {2, 0, 0}, {0, 1, 0}}};
    const Subset result = prepared_alone(source);
    EXPECT_EQ(result.indices.size(), 3);
    EXPECT_EQ(result.positions.size(), 3);

    source.indices = {0, 0, 1};
    const Scene empty = prepared(scene_of({source}));
    EXPECT_TRUE(empty.meshes.empty());
    EXPECT_EQ(empty.nodes.at(0).mesh, none);
}

TEST(DegenerateTriangles, StayIfAMorphOpensThem) {
    Scene scene = scene_of(
        {{.indices = {0, 1, 2}, .positions = {{0, 0, 0}, {1, 0, 0}, {0, 0, 0}}, .morphs = {{{2}, {{0, 1, 0}}}}}});
    scene.meshes[0].targets = {{"open"}};
    const Subset result = prepared(scene).meshes.at(0).subsets.at(0);
    EXPECT_EQ(result.indices.size(), 3);
    for (const Vec3& normal : result.normals) EXPECT_NEAR(distance(normal, {}), 1, 1e-6);
}

TEST(Normals, KeepACubeSharp) {
    const Subset result = prepared_alone(cube());
    EXPECT_EQ(result.positions.size(), 24);
    for (std::size_t i = 0; i < result.indices.size(); ++i) {
        const glm::dvec3 face =
            facing(triangles_of(result.positions, std::span(result.indices).subspan(i - i % 3, 3))[0]);
        EXPECT_LT(distance(result.normals[result.indices[i]], to_floats(face)), 1e-6);
    }
}

TEST(Normals, WeighFacesByAngleHoweverTheyAreCut) {
    const Subset result = prepared_alone(cube(), {{"crease_angle", 100.0}});
    ASSERT_EQ(result.positions.size(), 8);
    for (int i = 0; i < 8; ++i)
        EXPECT_LT(distance(result.normals[i], to_floats(glm::normalize(to_vector(result.positions[i])))), 1e-6);
}

TEST(Normals, KeepASphereSmoothAcrossSeamsAndMaterials) {
    Scene scene = scene_of({unwelded(sphere(16))});
    auto& halves = scene.meshes[0].subsets;
    halves.push_back(halves[0]);
    halves[0].indices.resize(halves[0].indices.size() / 2);
    halves[1].indices.erase(halves[1].indices.begin(), halves[1].indices.begin() + std::ssize(halves[0].indices));
    const Scene result = prepared(scene);
    for (const Subset& half : result.meshes[0].subsets) {
        for (std::size_t i = 0; i < half.positions.size(); ++i)
            EXPECT_LT(distance(half.normals[i], half.positions[i]), 0.03);
    }
}

TEST(Normals, OfTheFileAreKeptUnlessZeroOrUnwanted) {
    Subset source = square();
    source.normals = {{0, 3, 4}, {0, 3, 4}, {0, 3, 4}, {0, 0, 0}};
    const Subset result = prepared_alone(source);
    EXPECT_EQ(std::ranges::count(result.normals, Vec3{0, 0.6F, 0.8F}), 3);
    EXPECT_EQ(std::ranges::count(result.normals, Vec3{0, 0, 1}), 1);
    EXPECT_THAT(prepared_alone(source, {{"remake_normals", true}}).normals, testing::Each(Vec3{0, 0, 1}));
}

TEST(Tangents, PointAlongUWithTheBitangentUpTheImage) {
    EXPECT_THAT(prepared_alone(square()).tangents, testing::AllOf(testing::SizeIs(4), testing::Each(Vec4{1, 0, 0, 1})));
}

TEST(Tangents, SplitWhereTheTextureIsMirrored) {
    Subset source = square(2);
    for (Vec2& uv : source.uv_sets[0]) uv[0] = std::abs(uv[0] - 0.5F);
    const Subset result = prepared_alone(source);
    EXPECT_EQ(std::ranges::count(result.tangents, Vec4{1, 0, 0, 1}), 6);
    EXPECT_EQ(std::ranges::count(result.tangents, Vec4{-1, 0, 0, -1}), 6);
}

TEST(Tangents, LieInTheSurfaceEvenWhereUvsHaveNoArea) {
    Subset source = sphere(12);
    for (Vec2& uv : source.uv_sets[0]) uv[0] = std::min(uv[0], 0.5F);
    const Subset result = prepared_alone(source);
    ASSERT_FALSE(result.tangents.empty());
    for (std::size_t i = 0; i < result.tangents.size(); ++i) {
        const auto [x, y, z, sign] = result.tangents[i];
        EXPECT_NEAR(distance({x, y, z}, {}), 1, 1e-6);
        EXPECT_NEAR(glm::dot(to_vector({x, y, z}), to_vector(result.normals[i])), 0, 1e-6);
        EXPECT_EQ(sign, 1);
    }
}

TEST(Tangents, FollowTheNormalMapsUvSetAndCanBeKeptToSuchMaterials) {
    Scene scene = scene_of({square(), square()});
    Subset& bumpy = scene.meshes[0].subsets[0];
    bumpy.material = 0;
    bumpy.uv_sets.push_back({{1, 0}, {1, 1}, {0, 0}, {0, 1}});
    scene.images = {{"bumps"}};
    scene.materials = {{"bumpy", {.textures = {{"normal", {.texture = {"bumps"}, .uv_set = 1}}}}}};
    for (const Given& given : {Given{{"tangents", "normal_mapped"}}, Given{{"mesh_compression", true}}}) {
        const Scene result = prepared(scene, given);
        EXPECT_EQ(result.meshes[0].subsets[0].tangents.at(0), (Vec4{0, 1, 0, 1}));
        EXPECT_TRUE(result.meshes[1].subsets[0].tangents.empty());
    }
}

TEST(Attributes, CanBeChosen) {
    Subset source = square();
    source.uv_sets.resize(3, source.uv_sets[0]);
    source.color_sets = {std::vector<Vec4>(4)};
    const Subset result = prepared_alone(source, {{"attributes", Texts{"Position", "uv1"}}});
    EXPECT_EQ(result.uv_sets.size(), 2);
    EXPECT_TRUE(result.normals.empty() && result.tangents.empty() && result.color_sets.empty());
    EXPECT_THAT([&] { prepared_alone(source, {{"attributes", "normals"}}); }, refuses_with("did you mean 'normal'"));
    EXPECT_THAT([&] { prepared_alone(source, {{"attributes", "tangent"}}); }, refuses_with("without 'normal'"));
}

Scene with_influences(const std::vector<std::uint16_t>& joints, const std::vector<float>& weights) {
    Scene scene = arm();
    scene.skins[0] = {std::vector(10, 0), std::vector(10, scene.skins[0].inverse_binds[0])};
    Subset& subset = scene.meshes[0].subsets[0] = square();
    subset.influences = static_cast<int>(joints.size());
    for (int i = 0; i < 4; ++i) {
        subset.joints.insert(subset.joints.end(), joints.begin(), joints.end());
        subset.weights.insert(subset.weights.end(), weights.begin(), weights.end());
    }
    return scene;
}

TEST(Weights, AreTheStrongestFirstAndSumToOne) {
    const Scene scene = with_influences({1, 2, 3, 4, 5, 1, 99}, {3, 1, 4, 2, 8, 3, 0});
    const Subset four = prepared(scene).meshes[0].subsets[0];
    ASSERT_EQ(four.influences, 4);
    EXPECT_THAT(std::span(four.joints).first(4), ElementsAre(5, 1, 3, 4));
    EXPECT_THAT(std::span(four.weights).first(4), Pointwise(FloatNear(1e-6), {0.4, 0.3, 0.2, 0.1}));

    const Subset eight = prepared(scene, {{"max_weights", 8.0}}).meshes[0].subsets[0];
    ASSERT_EQ(eight.influences, 8);
    EXPECT_THAT(std::span(eight.joints).first(8), ElementsAre(5, 1, 3, 4, 2, 0, 0, 0));
    EXPECT_EQ(prepared(arm(), {{"max_weights", 8.0}}).meshes[0].subsets[0].influences, 4);
}

TEST(Weights, ThatAreAllZeroGoToTheFirstJoint) {
    EXPECT_EQ(prepared(with_influences({7}, {0})).meshes[0].subsets[0].weights[0], 1);
}

TEST(Weights, SumExactlyOnceQuantised) {
    std::mt19937 random(5);
    for (int round = 0; round < 60; ++round) {
        std::vector<float> weights(8);
        for (float& weight : weights) weight = round < 2 ? 1 : random() % 1000;
        const int bits = round % 2 == 0 ? 8 : 16, one = (1 << bits) - 1;
        const Given given{{"max_weights", 8.0}, {"weight_bits", double(bits)}};
        const Subset result =
            product_of(with_influences({0, 1, 2, 3, 4, 5, 6, 7}, weights), given).scene.meshes[0].subsets[0];
        const auto stored = std::span(result.weights).first(8);
        long sum = 0;
        for (const float weight : stored) sum += std::lround(weight * one);
        EXPECT_EQ(sum, one);
        EXPECT_TRUE(std::ranges::is_sorted(stored, std::greater()));
    }
}

TEST(Order, SuitsTheVertexCacheAndFetch) {
    const Subset source = shuffled(terrain(40));
    ASSERT_GT(cache_misses(source.indices), 2.5);
    for (const bool compress : {false, true}) {
        const Subset result = prepared_alone(source, {{"mesh_compression", compress}});
        EXPECT_LT(cache_misses(result.indices), compress ? 1 : 0.85);
        std::uint32_t unseen = 0;
        for (const std::uint32_t index : result.indices) {
            ASSERT_LE(index, unseen);
            unseen += index == unseen;
        }
    }
}

TEST(Order, OfBlendedTrianglesIsTheArtists) {
    Scene scene = scene_of({shuffled(square(6))});
    scene.materials = {{"glass", {.alpha_mode = material::AlphaMode::Blend}}};
    scene.meshes[0].subsets[0].material = 0;
    EXPECT_EQ(unwelded(prepared(scene).meshes[0].subsets[0]).positions, unwelded(scene.meshes[0].subsets[0]).positions);
}

} // namespace
} // namespace smelt::test
