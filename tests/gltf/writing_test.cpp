#include "gltf_file.hpp"
#include "model/gltf/material_table.hpp"
#include "model/pose.hpp"
#include "model/validate.hpp"
#include "scenes.hpp"

#include <gmock/gmock.h>

namespace smelt::model::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Through a GLB that the validator accepts.
Scene written_and_read(const Scene& scene) {
    validate(scene);
    const Bytes file = write_glb(scene);
    EXPECT_EQ(validator_errors({{"scene.glb", file}}), "");
    return read(file);
}

void expect_round_trip(const Scene& scene) {
    EXPECT_EQ(difference(written_and_read(scene), scene), "");
}

TEST(GlbWriting, TheValidatorNoticesAMistake) {
    GltfFile file(write_glb(full_scene()));
    EXPECT_THAT(validator_errors({{"bad.glb", file.set("/accessors/0/max/0", "99").glb()}}),
                HasSubstr("ACCESSOR_MAX_MISMATCH"));
}

TEST(GlbWriting, EverythingReadsBack) {
    expect_round_trip(full_scene());
    EXPECT_EQ(write_glb(read(write_glb(full_scene()))), write_glb(full_scene()));
}

TEST(GlbWriting, ScenesMayBeEmptyOrHoldOnlyMotion) {
    expect_round_trip({});
    expect_round_trip({.nodes = {{.name = "hip", .is_joint = true}},
                       .clips = {{"sway", 0, 1, 120, {{.node = 0, .times = {0}, .values = {1, 2, 3}}}}}});
}

TEST(GlbWriting, JointsMayLackACommonRootOrBeListedTwice) {
    Scene scene = full_scene();
    scene.nodes[2].parent = none;
    scene.nodes[4].parent = 0;
    scene.nodes[4].local.translation = {1, 1, 1};
    scene.skins[0].joints.push_back(1);
    scene.skins[0].inverse_binds.push_back(scene.skins[0].inverse_binds.back());
    expect_round_trip(scene);
}

TEST(GlbWriting, UntidyWeightsPoseAlike) {
    Scene scene = full_scene();
    Subset& subset = scene.meshes[0].subsets[0];
    subset.influences = 5;
    subset.joints.assign(5, 1); // The first vertex has no weight at all.
    subset.weights.assign(5, 0);
    for (int vertex = 1; vertex < 16; ++vertex) {
        subset.joints.insert(subset.joints.end(), {1, 999, 1, 0, 0});
        subset.weights.insert(subset.weights.end(), {0.3F, 0, 0.7F, -1, static_cast<float>(vertex) / 7});
    }
    const std::vector<Vec3> expected = corners_at(scene, 0, 0.5), found = corners_at(written_and_read(scene), 0, 0.5);
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t i = 0; i < found.size(); ++i)
        EXPECT_LT(glm::distance(to_vector(found[i]), to_vector(expected[i])), 1e-5);
}

TEST(GlbWriting, MorphsAreSparseWhereThatIsSmaller) {
    const GltfFile file(write_glb(full_scene()));
    const auto sparse_count = [&](const std::string& target) {
        return file.get("/accessors/" + file.get(primitive + "/targets/" + target + "/POSITION") + "/sparse/count");
    };
    EXPECT_EQ(sparse_count("0"), "");
    EXPECT_EQ(sparse_count("1"), "2");
}

TEST(GlbWriting, NoIndexRestartsAStrip) {
    expect_round_trip({.nodes = {{.mesh = 0}}, .meshes = {{"65536 vertices", {grid(256)}}}});
}

TEST(GlbWriting, AMeshWithoutTrianglesIsLeftOut) {
    Scene scene = full_scene();
    scene.meshes[0].subsets[0].indices.clear();
    const Scene found = written_and_read(scene);
    EXPECT_THAT(found.meshes, ElementsAre(scene.meshes[1]));
    EXPECT_EQ(found.nodes[4].mesh, none);
    EXPECT_EQ(found.nodes[5].mesh, 0);
}

TEST(GlbWriting, AViewerSeesOnlyTheFinestLevel) {
    Scene scene = full_scene();
    scene.nodes[5].detail = Detail{0, 0, 10};
    scene.nodes[6].detail = Detail{1, 10, 0};
    const GltfFile file(write_glb(scene));
    EXPECT_EQ(file.get("/nodes/0/children"), "[1,5]");
    EXPECT_EQ(file.get("/nodes/5/extensions/MSFT_lod/ids"), "[6]");
    expect_round_trip(scene);

    scene.nodes[1].detail = scene.nodes[4].detail = Detail{2, 20, 0}; // Joints, and a root.
    scene.nodes[7].detail = Detail{};
    EXPECT_EQ(GltfFile(write_glb(scene)).get("/scenes/0/nodes"), "[0,7,8]");
    expect_round_trip(scene);
}

TEST(GlbWriting, NotesDontCountOnceAnotherProgramHasSavedTheFile) {
    EXPECT_EQ(read(GltfFile(write_glb(full_scene())).set("/asset/generator", R"("other")")).clips[0].duration, 1);
}

TEST(GlbWriting, TracksThatGltfForbidsPlayAlike) {
    using enum Track::Path;
    using enum Track::Interpolation;
    const std::vector<Track> tracks{
        {0, Scale, Linear, {0}, {9, 9, 9}},
        {0, Scale, Linear, {0, 0, 0.5F, 0.5F, 0.5F, 1}, {7, 7, 7, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5}},
        {0, Translation, Cubic, {-1, 1}, {0, 0, 0, 1, 2, 3, 4, 0, -2, 1, 1, 0, 5, 0, 1, 0, 0, 0}},
        {1, Translation, Cubic, {0.5F}, {1, 1, 1, 2, 3, 4, 1, 1, 1}},
        {1, Rotation, Linear, {-2, -1}, {0, 0, 0, 1, 0, 3, 0, 4}},
    };
    const Scene scene{.nodes = {{}, {}}, .clips = {{"odd", 0, 1, 0, tracks}}};
    const Scene found = written_and_read(scene);
    for (const double time : {0.0, 0.25, 0.49, 0.5, 0.75, 1.0}) {
        const auto expected = world_matrices(scene, pose_at(scene, scene.clips[0], time));
        const auto played = world_matrices(found, pose_at(found, found.clips[0], time));
        for (int i = 0; i < 8; ++i)
            EXPECT_LT(glm::distance(played[i / 4][i % 4], expected[i / 4][i % 4]), 1e-5) << time;
    }
}

TEST(GlbWriting, EveryFactorAndSlotReadsBackEvenOutOfRangeOrWithoutCoordinates) {
    Scene scene = full_scene();
    for (const float value : {-2.0F, 0.0F, 0.5F, 1.0F, 3.0F}) {
        for (const bool textured : {false, true}) {
            Material material = plain_material("every");
            for (const auto& row : gltf::factor_rows)
                material.body.parameters[row.parameter] = {std::vector(row.width, value)};
            for (const auto& row : gltf::slot_rows) {
                if (textured) material.body.textures[row.slot] = {{"paint"}, row.preset, 2};
            }
            material.body.parameters["emissive"] = {{value, value, 0}};
            material.body.parameters["unlit"] = {{value}};
            Subset subset = grid(2);
            if (value <= 0) subset = {.indices = subset.indices, .positions = subset.positions};
            if (value < 0) material.body.textures.erase("normal");
            subset.material = static_cast<int>(scene.materials.size());
            scene.meshes[1].subsets.push_back(subset);
            scene.materials.push_back(material);
        }
    }
    expect_round_trip(scene);
}

TEST(GlbWriting, ImagesOfAnyFormatReadBack) {
    Scene scene = full_scene();
    scene.images[0] = {"paint", {}, to_bytes("some other format")};
    scene.images[1].paths = {R"(..\maps\bumps.WEBP)", "/home/artist/bumps.webp"};
    EXPECT_EQ(GltfFile(write_glb(scene)).get("/images/1/uri"), R"("../maps/bumps.WEBP")");
    expect_round_trip(scene);
}

TEST(GlbWriting, WhatGltfRestrictsIsClamped) {
    Scene scene = full_scene();
    scene.lights = {{Light::Kind::Spot, {4, 2, -1}, 10, -1, 3, 2}, {Light::Kind::Spot, {}, -1, 0, 0, 0}};
    scene.cameras = {{false, 0, -1, 0, -1}, {true, 0, 0, -5, -9}};
    scene.nodes[0].local.rotation = {0, 0, 0, 0};
    scene.nodes[1].local.rotation = {0, 2, 0, 0};
    scene.skins[0].inverse_binds[0][15] = 0.99999F;
    scene.materials[0].body.alpha_cutoff = -1;
    Subset& subset = scene.meshes[0].subsets[0];
    subset.color_sets[0][0] = {2, -1, 0, 1};
    subset.normals[0] = {};
    subset.tangents[0] = {0, 3, 0, 0};
    const Scene found = written_and_read(scene);
    EXPECT_THAT(found.lights[0].color, ElementsAre(1, 0.5F, 0));
    EXPECT_EQ(found.lights[0].intensity, 40);
    EXPECT_THAT(found.nodes[1].local.rotation, ElementsAre(0, 1, 0, 0));
    EXPECT_THAT(found.meshes[0].subsets[0].color_sets[0][0], ElementsAre(1, 0, 0, 1));
}

} // namespace
} // namespace smelt::model::test
