#include "model/composite.hpp"
#include "model/levels.hpp"
#include "model/skeleton.hpp"
#include "model/validate.hpp"
#include "scenes.hpp"

namespace smelt::test {
namespace {

std::string outline(const Skeleton& skeleton, int parent = none) {
    std::string text;
    for (int i = 0; i < std::ssize(skeleton.joints); ++i) {
        if (skeleton.joints[i].parent != parent) continue;
        const std::string below = outline(skeleton, i);
        text += (text.empty() ? "" : " ") + skeleton.joints[i].name + (below.empty() ? "" : '(' + below + ')');
    }
    return text;
}

Skeleton skeleton_of(const Scene& scene) {
    validate(scene);
    return make_skeleton(scene, choose_joints(scene));
}

TEST(Skeleton, HasBonesAndWhatLiesBetweenThemAndTakesInWhatIsAbove) {
    Scene scene = tree("rig(hips(helper(hand(sword)))) body");
    scene.nodes[node_named(scene, "hips")].is_joint = true;
    add_triangle(scene, "body", "hand");
    const Skeleton skeleton = skeleton_of(scene);
    EXPECT_EQ(outline(skeleton), "hips(helper(hand))");
    EXPECT_THAT(skeleton.joints[0].bind.translation, is_near({2, 0, 0}));
    EXPECT_EQ(read_skeleton(write_skeleton(skeleton)), skeleton);
}

TEST(Skeleton, KeepsANodeAboveThatWouldShearItsRoot) {
    Scene scene = tree("world(squash(hips) other(arm))");
    scene.nodes[node_named(scene, "squash")].local.scale = {1, 2, 1};
    for (const char* bone : {"hips", "arm"}) scene.nodes[node_named(scene, bone)].is_joint = true;
    EXPECT_EQ(outline(skeleton_of(scene)), "squash(hips) arm");
}

TEST(Skeleton, FileIsRefusedWhereverItIsCut) {
    const Bytes file = write_skeleton({{{"a"}, {"b", 0}}, {{"c", 1}}});
    for (std::size_t size = 0; size < file.size(); ++size)
        EXPECT_THROW(read_skeleton({file.data(), size}), Error) << size;
}

TEST(Skeleton, BindingNamesTheJointsThatAreMissing) {
    Scene scene = tree("hips(tail) body");
    add_triangle(scene, "body", "tail");
    EXPECT_THAT(bind_joints(scene, {{{"x"}, {"a:tail", 0}}}, "a:"), ElementsAre(none, 1, none));
    EXPECT_THAT(error_of([&] { bind_joints(scene, {{{"hips"}}}, ""); }),
                HasSubstr("lacks 1 joint of this model: 'tail'"));
}

struct Tank : testing::Test {
    Tank() { add_triangle(gun_b, "barrel_b"); }

    Scene body = tree("hull(bone_turret)");
    Scene turret_a = tree("bone_turret(bone_gun_a bone_gun_b bone_gun_c)"), turret_b = tree("bone_turret(hatch)");
    Scene gun_a = tree("bone_gun_a(barrel_a)"), gun_b = tree("bone_gun_b(barrel_b)");
    std::vector<Attachment> parts{{"turret_a",
                                   &turret_a,
                                   "bone_turret",
                                   "bone_turret",
                                   "",
                                   {{"gun_a", &gun_a, "bone_gun_a", "bone_gun_a"},
                                    {"gun_b", &gun_b, "bone_gun_b", "bone_gun_b", "G1:"},
                                    {"gun_b", &gun_b, "bone_gun_c", "bone_gun_b", "G2:"}}},
                                  {"turret_b", &turret_b, "bone_turret", "bone_turret", "T1:"}};
};

TEST_F(Tank, HasTheTreeThatTheEngineGivesIt) {
    attach_parts(body, parts);
    EXPECT_EQ(outline(skeleton_of(body)),
              "hull(bone_turret(bone_gun_a(barrel_a) bone_gun_b(G1:barrel_b) bone_gun_c(G2:barrel_b) T1:hatch))");
}

TEST_F(Tank, PosesEachCopyOfItsGunByItself) {
    add_triangle(gun_b, "bone_gun_b", "bone_gun_b");
    const auto aliases = attach_parts(body, parts);
    EXPECT_EQ(body.meshes.size(), 2) << "the copies are instances";
    EXPECT_EQ(aliases.at("G2:bone_gun_b"), node_named(body, "bone_gun_c"));

    Pose pose = rest_pose(body);
    pose.locals[node_named(body, "bone_gun_c")].translation = {1, 5, 0};
    EXPECT_THAT(positions_of(body, "G1:barrel_b", pose)[0], is_near({4, 0, 0}));
    EXPECT_THAT(positions_of(body, "G2:barrel_b", pose)[0], is_near({4, 5, 0}));
    EXPECT_THAT(positions_of(body, "G1:bone_gun_b", pose)[0], is_near({3, 0, 0}));
    EXPECT_THAT(positions_of(body, "G2:bone_gun_b", pose)[0], is_near({3, 5, 0}));
}

TEST_F(Tank, SaysWhichAttachmentNeedsAPrefix) {
    parts[0].attachments[2].prefix = "G1:";
    EXPECT_EQ(error_of([&] { attach_parts(body, parts); }),
              "attachment 1.3 ('gun_b' at 'bone_gun_c'): the skeleton has a 'G1:barrel_b' already; give this "
              "attachment a `prefix` of its own");
}

TEST_F(Tank, SaysWhichNodeIsMissing) {
    parts[1].to = "bone_turet";
    EXPECT_THAT(error_of([&] { attach_parts(body, parts); }),
                HasSubstr("has no node 'bone_turet'; did you mean 'bone_turret'?"));
}

std::string four_layers(const Scene& child) {
    std::vector<Attachment> layers;
    for (int i = 4; i > 0; --i) {
        layers = {{"child", &child, i == 1 ? "bone_papa" : "bone_child", "bone_child",
                   "layer0" + std::to_string(i) + ':', layers}};
    }
    Scene papa = tree("bone_papa");
    attach_parts(papa, layers);
    return outline(skeleton_of(papa));
}

TEST(Composite, PrefixesAccumulateThroughFourLayers) {
    EXPECT_EQ(four_layers(tree("bone_child(bone_child)")),
              "bone_papa(layer01:bone_child(layer01:layer02:bone_child(layer01:layer02:layer03:bone_child("
              "layer01:layer02:layer03:layer04:bone_child))))");
}

TEST(Composite, KeepsTheNodeThatANestedAttachmentNeeds) {
    EXPECT_EQ(four_layers(tree("bone_child(tip)")),
              "bone_papa(layer01:bone_child(layer01:tip layer01:layer02:bone_child(layer01:layer02:tip "
              "layer01:layer02:layer03:bone_child(layer01:layer02:layer03:tip layer01:layer02:layer03:layer04:tip))))");
}

TEST(Levels, WithNoDistancesGetSome) {
    Scene scene = tree("group(fine coarse)");
    scene.nodes[1].detail = Detail{0};
    scene.nodes[2].detail = Detail{1};
    EXPECT_TRUE(supply_missing_ranges(scene));
    EXPECT_EQ(scene.nodes[1].detail, (Detail{0, 0, 20}));
    EXPECT_EQ(scene.nodes[2].detail, (Detail{1, 20, 0}));
    EXPECT_FALSE(supply_missing_ranges(scene));
}

TEST(Levels, FollowTheFinestLevelsNodesAndJoints) {
    Scene fine = tree("hips(hand) body"), coarse = tree("hips(hand(glove)) body");
    add_triangle(fine, "body", "hand");
    add_triangle(coarse, "body", "hand");
    add_triangle(coarse, "glove");
    mark_finest_level(fine, 10);
    add_level(fine, coarse, {1, 10, 50});
    validate(fine);
    Pose pose = rest_pose(fine);
    pose.locals[node_named(fine, "hand")].translation = {1, 2, 0};
    EXPECT_THAT(positions_of(fine, "body_lod1", pose)[0], is_near({2, 2, 0}));
    EXPECT_THAT(positions_of(fine, "glove_lod1", pose)[0], is_near({3, 2, 0}));
    EXPECT_EQ(fine.nodes.back().detail, (Detail{1, 10, 50}));
}

} // namespace
} // namespace smelt::test
