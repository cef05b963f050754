#include "exchange/collada_text.hpp"
#include "exchange/reading.hpp"

namespace smelt::test {
namespace {

const std::string identity = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1";

const std::string arm = R"(<node id='arm' sid='bone' type='JOINT'>
<translate sid='at'>0 0 0</translate><rotate sid='turn'>0 0 1 0</rotate><matrix sid='all'>)" +
                        identity + "</matrix><node name='tip'><translate>1 0 0</translate></node></node>";

/// The target lifts the last corner by 2.
const std::string morph = geometry("g") + geometry("tall", "0 0 0 1 0 0 0 3 0") +
                          "<library_controllers><controller id='morph'><morph source='#g' method='NORMALIZED'>" +
                          source("shapes", "tall") + source("amounts", "0.5") + "<targets>" +
                          input("MORPH_TARGET", "shapes") + input("MORPH_WEIGHT", "amounts") +
                          "</targets></morph></controller></library_controllers>";

/// It was bound 5 along z, with the joint 1 along x. Its corners go to the joint, to no joint, and half to each.
const std::string skin =
    "<library_controllers><controller id='skin'><skin source='#morph'><bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 5 0 0 0 1</bind_shape_matrix>" +
    source("joints", "bone") + source("binds", "1 0 0 -1 0 1 0 0 0 0 1 0 0 0 0 1", 16) + source("weights", "1 0.5") +
    "<joints>" + input("JOINT", "joints") + input("INV_BIND_MATRIX", "binds") + "</joints><vertex_weights count='3'>" +
    input("JOINT", "joints") + input("WEIGHT", "weights", 1) +
    "<vcount>1 0 2</vcount><v>0 0 0 1 -1 1</v></vertex_weights></skin></controller></library_controllers>";

const std::string character = collada(
    morph + skin + animation("a", "arm/at.X", "0 1", "1 11") +
        animation("b", "amounts(0)", "0 1", "0 1", "BEZIER", "0 1", "0 1"),
    "<node name='decoy' sid='bone'/><node name='body'><translate>9 9 9</translate><instance_controller url='#skin'>"
    "<skeleton>#arm</skeleton></instance_controller></node>" +
        arm);

class ColladaMotion : public testing::Test {
protected:
    Vec3 tip_at(const std::string& animations, double time) {
        return position_of(dae.scene(collada(animations, arm)), "tip", time);
    }

    Reading dae{".dae"};
};

TEST_F(ColladaMotion, ASkinOverAMorphFollowsTheJointsOfItsSkeleton) {
    const Scene scene = dae.scene(character);
    EXPECT_TRUE(node_named(scene, "arm").is_joint);
    EXPECT_FALSE(node_named(scene, "tip").is_joint);
    EXPECT_EQ(scene.meshes.at(0).targets, (std::vector<model::MorphTarget>{{"tall shape", 0.5}}));
    EXPECT_THAT(world_corners(scene, 0), ElementsAre(near({0, 0, 5}), near({1, 0, 5}), near({0, 1, 5})));
    EXPECT_THAT(world_corners(scene, 1), ElementsAre(near({10, 0, 5}), near({1, 0, 5}), near({5, 3, 5})));
    EXPECT_THAT(dae.warnings, IsEmpty());
}

TEST_F(ColladaMotion, BlendersBindShapesAreRelativeToTheMeshsParent) {
    const auto corner = [&](const std::string& tool) {
        const std::string asset =
            "<asset><contributor><authoring_tool>" + tool + "</authoring_tool></contributor></asset>";
        const std::string rig =
            "<node><translate>1 0 0</translate><node><instance_controller url='#skin'/></node>" + arm + "</node>";
        return world_corners(dae.scene(collada(asset + morph + skin, rig))).at(0);
    };
    EXPECT_THAT(corner("Blender 3.4.1 commit date:2022"), near({1, 0, 5}));
    EXPECT_THAT(corner("Blender 2.79.0"), near({0, 0, 5}));
}

TEST_F(ColladaMotion, AMorphThatNothingUsesBelongsToItsGeometry) {
    const std::string file = collada(morph, "<node><instance_geometry url='#g'/></node>");
    EXPECT_THAT(world_corners(dae.scene(file)).at(2), near({0, 2, 0}));
    EXPECT_THAT(world_corners(dae.scene(replaced(file, "NORMALIZED", "RELATIVE"))).at(2), near({0, 2.5, 0}));
}

TEST_F(ColladaMotion, ChannelsDriveWholeStepsOrTheirMembers) {
    EXPECT_THAT(tip_at(animation("a", "arm/at", "0 1", "0 0 0 2 4 6"), 0.5), near({2, 2, 3}));
    EXPECT_THAT(tip_at(animation("a", "arm/at.Y", "0 1", "0 4") + animation("b", "arm/at(2)", "0 2", "0 4"), 1),
                near({1, 4, 2}));
    EXPECT_THAT(tip_at(animation("a", "arm/all(3)(1)", "0 1", "0 4"), 0.5), near({1, 2, 0}));
}

TEST_F(ColladaMotion, MatricesTurnWithoutShrinking) {
    const std::string keys = animation("a", "arm/all", "0 1", identity + " 0 -1 0 0 1 0 0 0 0 0 1 0 0 0 0 1");
    EXPECT_THAT(tip_at(keys + animation("b", "arm/at.Z", "0 0.5 1", "0 0 0"), 0.5), near({0.70711, 0.70711, 0}));
}

TEST_F(ColladaMotion, AWholeTurnBetweenTwoKeysIsKept) {
    EXPECT_THAT(tip_at(animation("a", "arm/turn.ANGLE", "0 1", "0 360"), 0.75), near({0, -1, 0}));
    EXPECT_THAT(tip_at(animation("a", "arm/turn.ANGLE", "0 0.01", "0 360"), 0.005), near({-1, 0, 0}));
}

TEST_F(ColladaMotion, StepsHoldAloneOrBesideOtherCurves) {
    const std::string steps = animation("a", "arm/at.Y", "0 1 2", "0 4 8", "STEP");
    EXPECT_THAT(tip_at(steps, 0.99), near({1, 0, 0}));
    EXPECT_THAT(tip_at(steps + animation("b", "arm/at.Z", "0 2", "0 2"), 1.99), near({1, 4, 1.99}));
}

TEST_F(ColladaMotion, CubicCurvesKeepTheirShape) {
    // Flat at both ends, which is 3t^2 - 2t^3.
    EXPECT_THAT(tip_at(animation("a", "arm/at.Y", "0 3", "0 1", "BEZIER", "-1 0 2 1", "1 0 4 1"), 0.75),
                near({1, 0.15625, 0}));
    EXPECT_THAT(tip_at(animation("a", "arm/at.Y", "0 3", "0 1", "HERMITE", "0 0", "0 0"), 0.75), near({1, 0.15625, 0}));
    // Halfway along this one, the time is 1.125.
    EXPECT_THAT(tip_at(animation("a", "arm/at.Y", "0 3", "0 1", "BEZIER", "0 0 1 1", "1 0 3 1"), 1.125),
                near({1, 0.5, 0}));
}

TEST_F(ColladaMotion, ClipsCutTheirRangeOutOfTheTimeline) {
    const Scene scene = dae.scene(collada(
        animation("a", "arm/at.Y", "0 4", "0 8") + animation("b", "arm/at.Z", "2 2.04 2.08", "0 1 2") +
            "<library_animation_clips><animation_clip id='c' name='slow wave' start='1' end='3'><instance_animation url='#a'/>"
            "</animation_clip></library_animation_clips>",
        arm));
    ASSERT_EQ(scene.clips.size(), 2);
    EXPECT_EQ(std::tuple(scene.clips[0].name, scene.clips[0].start, scene.clips[0].duration),
              std::tuple("slow wave", 1, 2));
    EXPECT_THAT(position_of(scene, "tip", 0), near({1, 2, 0}));
    EXPECT_THAT(position_of(scene, "tip", 2), near({1, 6, 0}));
    EXPECT_EQ(std::tuple(scene.clips[1].name, scene.clips[1].start, scene.clips[1].rate), std::tuple("", 2, 25));
}

TEST_F(ColladaMotion, TheScenesTimelineBoundsAnUnnamedClip) {
    const std::string timeline =
        "<extra><technique><start_time>0</start_time><end_time>3</end_time></technique></extra>";
    EXPECT_EQ(dae.scene(collada(animation("a", "arm/at.Y", "0 4", "0 8"), arm + timeline)).clips.at(0).duration, 3);
}

TEST_F(ColladaMotion, WhatAClipCannotHoldIsAWarning) {
    EXPECT_THAT(dae.scene(collada(animation("a", "arm/visibility", "0 1", "0 1"), arm)).clips, IsEmpty());
    EXPECT_THAT(dae.warnings, ElementsAre(HasSubstr("'arm/visibility' is left out")));
}

TEST_F(ColladaMotion, MistakesAreErrors) {
    const std::array<std::string, 3> cases[]{
        {"<v>0 0", "<v>1 0", "a joint index is out of range: 1"},
        {"<v>0 0", "<v>0 2", "a weight index is out of range: 2"},
        {"1 0 2</vcount>", "1 0 4000000000</vcount>", "expected a whole number but found nothing"},
        {"  bone", "  wing", "joint 'wing' isn't in the scene"},
        {"<morph source='#g'", "<morph source='#skin'", "is in a cycle"},
        {"amounts(0)", "amounts(1)", "a member index is out of range"},
        {"  0 1\n", "  1 0\n", "times don't ascend"},
    };
    for (const auto& [from, to, message] : cases)
        EXPECT_THAT(dae.error(replaced(character, from, to)), HasSubstr(message));
    EXPECT_THAT(dae.error(collada(animation("a", "arm/turn.ANGLE", "0 1e9", "0 1"), arm)),
                HasSubstr("more than 8388608 keys"));
}

TEST_F(ColladaMotion, SurvivesDamage) {
    expect_survives_damage(dae, character);
}

} // namespace
} // namespace smelt::test
