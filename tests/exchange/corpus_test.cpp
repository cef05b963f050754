// Real files, against Assimp and against the same models in other formats.

#include "exchange/reading.hpp"
#include "model/fbx/fbx.hpp"
#include "model/gltf/gltf.hpp"
#include "model/pose.hpp"
#include "support/files.hpp"

#include <assimp/cimport.h>
#include <assimp/scene.h>

#include <filesystem>

namespace smelt::test {
namespace {

using Box = std::vector<float>;

Box bounds_of(const std::vector<Vec3>& points) {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::ranges::minmax(points, {}, [&](const Vec3& point) { return point[axis]; });
        box.insert(box.end(), {low[axis], high[axis]});
    }
    return box;
}

/// Where Assimp has each animated node at one of its keys.
void place_nodes(const aiNode& node, const aiAnimation& clip, unsigned key, aiMatrix4x4 world,
                 std::map<std::string, aiVector3D>& places) {
    const std::span channels(clip.mChannels, clip.mNumChannels);
    const auto found = std::ranges::find(channels, node.mName, &aiNodeAnim::mNodeName);
    if (found == channels.end()) {
        world *= node.mTransformation;
    } else {
        const auto value = [&](const auto* keys, unsigned count) { return keys[std::min(key, count - 1)].mValue; };
        const aiNodeAnim& channel = **found;
        world *= aiMatrix4x4(value(channel.mScalingKeys, channel.mNumScalingKeys),
                             value(channel.mRotationKeys, channel.mNumRotationKeys),
                             value(channel.mPositionKeys, channel.mNumPositionKeys));
        places[node.mName.C_Str()] = world * aiVector3D();
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
        place_nodes(*child, clip, key, world, places);
}

void expect_poses_as_assimp_has_them(const Scene& scene, const std::string& path, float tolerance) {
    const std::unique_ptr<const aiScene, decltype(&aiReleaseImport)> other(aiImportFile(path.c_str(), 0),
                                                                           aiReleaseImport);
    ASSERT_TRUE(other) << aiGetErrorString();
    const model::Clip& clip = scene.clips.at(0);
    for (const double share : {0.0, 0.3, 1.0}) {
        const auto key = static_cast<unsigned>(std::lround(share * clip.duration * clip.rate));
        std::map<std::string, aiVector3D> places;
        place_nodes(*other->mRootNode, *other->mAnimations[0], key, {}, places);
        const auto worlds = model::world_matrices(scene, model::pose_at(scene, clip, key / clip.rate));
        for (std::size_t node = 0; node < worlds.size(); ++node) {
            if (!scene.nodes[node].is_joint) continue;
            const aiVector3D place = places.at(scene.nodes[node].name);
            EXPECT_THAT(model::to_floats(glm::dvec3(worlds[node][3])), near({place.x, place.y, place.z}, tolerance))
                << path;
        }
    }
}

std::vector<std::string> joint_names(const Scene& scene) {
    std::vector<std::string> names;
    for (const model::Node& node : scene.nodes) {
        if (node.is_joint) names.push_back(node.name);
    }
    return names;
}

class Corpus : public testing::Test {
protected:
    void SetUp() override {
        if (!corpus_path("models")) GTEST_SKIP() << "no corpus";
    }

    static Bytes file(const std::string& name) { return load(*corpus_path("models/" + name)); }
    static Scene collada(const std::string& name) { return Reading{".dae"}.scene(as_text(file("collada/" + name))); }
};

TEST_F(Corpus, MotionCaptureIsPosedAsAssimpPosesIt) {
    int clips = 0;
    for (const auto& entry : std::filesystem::directory_iterator(*corpus_path("mocap"))) {
        if (entry.path().extension() != ".bvh") continue;
        const Scene scene = Reading{".bvh"}.scene(as_text(load(entry.path())));
        EXPECT_EQ(joint_names(scene).size(), 31);
        EXPECT_EQ(scene.clips.at(0).rate, 120);
        expect_poses_as_assimp_has_them(scene, entry.path(), 1e-3F);
        ++clips;
    }
    EXPECT_EQ(clips, 20);
}

TEST_F(Corpus, TheWalkIsPosedAsAssimpPosesIt) {
    expect_poses_as_assimp_has_them(collada("pab_walk.dae"), *corpus_path("models/collada/pab_walk.dae"), 1e-4F);
}

TEST_F(Corpus, TheWalkFitsItsSkeletonWhichMatchesTheFbx) {
    const Scene skeleton = collada("pab_skeleton.dae"),
                fbx = model::fbx_importer().read(file("fbx/pab_skeleton.fbx"), {});
    EXPECT_EQ(joint_names(skeleton).size(), 67);
    // The walk's file spells 13 tips, such as "Bip01 HeadNub", without their spaces.
    std::vector<std::string> names = joint_names(skeleton);
    for (std::string& name : names) {
        if (name.ends_with("Nub")) std::erase(name, ' ');
    }
    EXPECT_EQ(joint_names(collada("pab_walk.dae")), names);
    const auto size_of = [](const Scene& scene) {
        std::vector<Vec3> places;
        for (const std::string& name : joint_names(scene)) places.push_back(position_of(scene, name));
        return bounds_of(places);
    };
    // They are different exports, whose hands reach 2 cm apart.
    EXPECT_THAT(size_of(skeleton), near(size_of(fbx), 0.025F));
}

TEST_F(Corpus, ALibraryOfClipsGivesNamedClips) {
    const Scene scene = collada("library_animation_clips.dae");
    ASSERT_EQ(scene.clips.size(), 2);
    EXPECT_EQ(scene.clips[0].name, "bend");
    EXPECT_EQ(scene.clips[1].name, "turn");
    EXPECT_EQ(scene.clips[1].rate, 24);
    EXPECT_EQ(scene.skins.at(0).joints.size(), 5);
}

TEST_F(Corpus, TheChestHasTheBoundsOfItsGlb) {
    std::vector<Vec3> corners;
    for (const std::string name : {"chest_gold", "chest_gold_lid"}) {
        Reading obj{".obj", {{name + ".mtl", std::string(as_text(file("obj/" + name + ".mtl")))}}};
        std::ranges::copy(world_corners(obj.scene(as_text(file("obj/" + name + ".obj")))), std::back_inserter(corners));
        EXPECT_THAT(obj.warnings, IsEmpty());
    }
    EXPECT_EQ(corners.size(), 3 * 1568);
    EXPECT_THAT(bounds_of(corners),
                near(bounds_of(world_corners(model::gltf_importer().read(file("gltf/chest_gold.glb"), {}))), 1e-5F));
}

} // namespace
} // namespace smelt::test
