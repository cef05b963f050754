#include "cli/harness/scenario.hpp"
#include "model/gltf/gltf.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace smelt::test {
namespace {

using Json = nlohmann::json;
using testing::DoubleNear;
using testing::Pointwise;
using Numbers = std::vector<double>;

/// At 10 frames a second, the hips walk 0.1 along z each frame, and the hand turns by `swing` degrees about x.
std::string walk(double swing = 3, const std::string& hand = "Left Hand", double start = 0) {
    std::string text =
        fmt::format("HIERARCHY\nROOT Hips\n{{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n"
                    "JOINT {}\n{{\nOFFSET 0.5 0 0\nCHANNELS 1 Xrotation\nEnd Site\n{{\nOFFSET 0 0.1 0\n}}\n}}\n}}\n"
                    "MOTION\nFrames: 21\nFrame Time: 0.1\n",
                    hand);
    for (int frame = 0; frame <= 20; ++frame) text += fmt::format("0 1 {} {}\n", start + frame * 0.1, frame * swing);
    return text;
}

Numbers hand_turned(double degrees) {
    const double half = degrees * std::acos(-1) / 360;
    return {0.5, 0, 0, std::sin(half), 0, 0, std::cos(half), 1, 1, 1};
}

model::Scene dancer(float height = 1) {
    using model::Track;
    model::Scene scene;
    scene.nodes = {{"stage", model::none, {{0, 0, 5}}}, {"hips", 0}, {.name = "face", .mesh = 0}};
    model::Subset triangle{
        .indices = {0, 1, 2}, .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .morphs = {{{0}, {{0, 0, 1}}}}};
    scene.meshes = {{"face", {triangle}, {{"smile"}}}};
    scene.clips = {
        {.name = "jump", .duration = 1, .tracks = {{.node = 1, .times = {0, 1}, .values = {0, 0, 0, 0, height, 0}}}},
        {.name = "grin", .duration = 1, .tracks = {{2, Track::Path::Weights, {}, {0, 0.5F}, {0, 1}}}}};
    return scene;
}

struct Clips : Scenario {
    Clips() { write("content/walk.bvh", walk()); }

    Json dump(const std::string& product) const {
        return Json::parse(smelt({"dump", "--json", "--frames", "game/pc/" + product}).out);
    }

    Json built(const std::string& settings, const std::string& product = "walk.anim") const {
        write("content/walk.bvh.asset", settings);
        const Result result = build();
        EXPECT_EQ(result.status, 0) << result.err;
        return dump(product);
    }

    std::string refusal(const std::string& settings) const {
        write("content/walk.bvh.asset", settings);
        const Result result = build();
        EXPECT_NE(result.status, 0);
        return result.err;
    }

    static auto near(const Numbers& numbers) { return Pointwise(DoubleNear(0.003), numbers); }
};

TEST_F(Clips, AFileOfMotionGivesASkeletonAndAClipThatDumpPlays) {
    for (const std::string codec : {"adaptive", "keyframe"}) {
        const Json clip = built(fmt::format("codec = '{}'", codec));
        EXPECT_THAT(products(), ElementsAre("walk.anim", "walk.skeleton"));
        EXPECT_EQ(clip["codec"], codec);
        EXPECT_EQ(clip["rate"], 10);
        EXPECT_EQ(clip["skeleton"], "walk.skeleton");
        EXPECT_EQ(clip["joints"], Json::array({"Hips", "Left Hand"}));
        ASSERT_EQ(clip["frames"].size(), 21);
        EXPECT_THAT(clip["frames"][20][0].get<Numbers>(), near({0, 1, 2, 0, 0, 0, 1, 1, 1, 1}));
        EXPECT_THAT(clip["frames"][10][1].get<Numbers>(), near(hand_turned(30)));
        EXPECT_LE(clip["error"], 0.0001);
        EXPECT_EQ(clip["raw_size"], 21 * 2 * 40);
        EXPECT_EQ(clip["tracks"].size(), 2);
    }
}

TEST_F(Clips, AModelsClipsTakeInWhatIsAboveTheRootAndMorphWeights) {
    write("content/dancer.glb", model::write_glb(dancer()));
    ASSERT_EQ(build().status, 0);
    const Json jump = dump("dancer/jump.anim"), grin = dump("dancer/grin.anim");
    EXPECT_EQ(jump["rate"], 30);
    EXPECT_EQ(jump["skeleton"], "dancer.skeleton");
    EXPECT_THAT(jump["frames"][15][0].get<Numbers>(), near({0, 0.5, 5, 0, 0, 0, 1, 1, 1, 1}));
    EXPECT_EQ(grin["morphs"], Json::parse(R"([{"node": "face", "targets": 1}])"));
    EXPECT_EQ(grin["weights"][30][0], 1);
}

TEST_F(Clips, EditingOneCompressesOneAndMovingCompressesNone) {
    write("content/dancer.glb", model::write_glb(dancer()));
    build();
    write("content/dancer.glb", model::write_glb(dancer(2)));
    build();
    EXPECT_EQ(smelt({"explain", "--json", "dancer.glb"}).at("/assets/0/notes"),
              R"(["compiled dancer/jump.anim as animation"])");
    rename("content/dancer.glb", "content/cast/lead.glb");
    EXPECT_EQ(build().at("/built"), "0");
    EXPECT_EQ(dump("cast/lead/jump.anim")["skeleton"], "cast/lead.skeleton");
}

TEST_F(Clips, AreTrimmedAndResampled) {
    const Json clip = built("first_frame = 5\nlast_frame = -6\nrate = 20");
    ASSERT_EQ(clip["frames"].size(), 21);
    EXPECT_THAT(clip["frames"][1][1].get<Numbers>(), near(hand_turned(16.5)));
    EXPECT_THAT(refusal("last_frame = 21"), HasSubstr("last_frame is 21, but the source has frames 0 to 20"));
    EXPECT_THAT(refusal("first_frame = 9\nlast_frame = 3"), HasSubstr("comes before"));
}

TEST_F(Clips, ATimelineSplitsIntoClipsWithSettingsOfTheirOwn) {
    write("content/walk/stop.anim.asset", "part_of = '../walk.bvh'\ncodec = 'keyframe'");
    const Json start = built("rate = 20\n[[clip]]\nname = 'start'\nlast_frame = 10\nloop = true\n"
                             "event = [{name = 'lift', time = 0.7}, {name = 'step', frame = 2}]\n"
                             "[[clip]]\nname = 'stop'\nfirst_frame = 10",
                             "walk/start.anim");
    const Json stop = dump("walk/stop.anim");
    EXPECT_THAT(products(), ElementsAre("walk.skeleton", "walk/start.anim", "walk/stop.anim"));
    EXPECT_EQ(start["events"], Json::parse(R"([{"name": "step", "time": 0.2}, {"name": "lift", "time": 0.7}])"));
    EXPECT_EQ(Json::array({start["loop"], start["codec"], stop["loop"], stop["codec"], stop["rate"]}),
              Json::array({true, "adaptive", false, "keyframe", 20}));
    EXPECT_THAT(stop["frames"][0][1].get<Numbers>(), near(hand_turned(30)));

    write("content/walk/stop.anim.asset", "part_of = '../walk.bvh'\nignore = true");
    build();
    EXPECT_FALSE(has("game/pc/walk/stop.anim"));
}

TEST_F(Clips, RootMotionLeavesThePose) {
    const Json clip = built("root_motion = 'extract'");
    EXPECT_THAT(clip["frames"][20][0].get<Numbers>(), near({0, 1, 0, 0, 0, 0, 1, 1, 1, 1}));
    EXPECT_THAT(clip["root_motion"][20].get<Numbers>(), near({0, 0, 2, 0, 0, 0, 1, 1, 1, 1}));
    EXPECT_THAT(refusal("root_motion = 'extract'\nroot_joint = 'Hip'"), HasSubstr("did you mean 'Hips'"));
}

TEST_F(Clips, AnAdditiveOneHoldsTheDifference) {
    Numbers turned = hand_turned(15);
    turned[0] = 0;
    EXPECT_THAT(built("additive = 'frame'\nreference_frame = 10")["frames"][15][1].get<Numbers>(), near(turned));
    EXPECT_THAT(built("additive = 'bind'")["frames"][5][1].get<Numbers>(), near(turned));

    write("content/dancer.glb", model::write_glb(dancer()));
    write("content/dancer/grin.anim.asset",
          "part_of = '../dancer.glb'\nadditive = 'frame'\nreference_clip = 'jump'\nreference_frame = -1");
    build();
    EXPECT_THAT(dump("dancer/grin.anim")["frames"][0][0].get<Numbers>(), near({0, -1, 0, 0, 0, 0, 1, 1, 1, 1}));
}

TEST_F(Clips, JointsTakeBoundsByPattern) {
    const Json loose = built("joint = [{name = 'left*', tolerance = 0.01}]");
    EXPECT_EQ(loose["error_joint"], "Left Hand");
    EXPECT_GT(loose["error"], 0.0002);
    write("content/walk.bvh.asset", "joint = [{name = 'Hipz', tolerance = 0.01}]");
    EXPECT_THAT(build().err, HasSubstr("no joint matches 'Hipz'; did you mean 'Hips'?"));
}

TEST_F(Clips, LocalThresholdsAreForTheKeyframeCodec) {
    const std::string local = "codec = 'keyframe'\nerror_space = 'local'\nrotation_threshold = 5\n";
    const auto hand_keys = [](const Json& clip) {
        return (*std::ranges::find(clip["tracks"], Json("rotation"), [](auto& one) { return one["path"]; }))["keys"];
    };
    EXPECT_EQ(hand_keys(built(local)), 2);
    EXPECT_EQ(hand_keys(built(local + "joint = [{name = 'Left Hand', multiply = 0}]")), 21);
    EXPECT_THAT(refusal("error_space = 'local'"), HasSubstr("needs codec = \"keyframe\""));
}

TEST_F(Clips, BindToAnotherFilesSkeletonByName) {
    write("content/rig.bvh", walk(0, "rig:left_hand"));
    const Json clip = built("skeleton = 'rig.bvh'");
    EXPECT_EQ(clip["skeleton"], "rig.skeleton");
    EXPECT_EQ(clip["joints"][1], "rig:left_hand");
    EXPECT_THAT(clip["frames"][10][1].get<Numbers>(), near(hand_turned(30)));
    EXPECT_FALSE(has("game/pc/walk.skeleton"));

    write("content/rig.bvh", walk(0, "Tail"));
    EXPECT_THAT(refusal("skeleton = 'rig.bvh'"), HasSubstr("the skeleton lacks 1 joint of its clips: 'Left Hand'"));
    EXPECT_THAT(built("skeleton = 'rig.bvh'\nmissing_joints = 'drop'")["frames"][10][1].get<Numbers>(),
                near(hand_turned(0)));
}

TEST_F(Clips, AFarAwayRootIsRefusedWithItsJointAndFrame) {
    write("content/walk.bvh", walk(3, "Hand", 2047.05));
    EXPECT_THAT(refusal(""), testing::ContainsRegex("walk.bvh: error: .*joint 'Hips'.* at frame 10"));
    EXPECT_LE(built("tolerance = 0.001")["error"], 0.001);
}

TEST_F(Clips, AnEndlessOneIsRefused) {
    model::Scene scene = dancer();
    scene.clips[0].duration = scene.clips[0].tracks[0].times[1] = 1e9F;
    write("content/dancer.glb", model::write_glb(scene));
    EXPECT_THAT(build().err, HasSubstr("more than 16777216 samples"));
}

TEST_F(Clips, ConvertWritesTheOnlyOneOrTheNamedOne) {
    write("dancer.glb", model::write_glb(dancer()));
    EXPECT_EQ(smelt({"convert", "content/walk.bvh", "-o", "game/pc/a.anim"}).status, 0);
    EXPECT_EQ(smelt({"convert", "dancer.glb", "-o", "game/pc/Grin.anim"}).status, 0);
    EXPECT_THAT(smelt({"convert", "dancer.glb", "-o", "game/pc/b.anim"}).err, HasSubstr("one of jump, grin"));
    EXPECT_THAT(products(), ElementsAre("Grin.anim", "a.anim"));
    EXPECT_TRUE(dump("Grin.anim").contains("weights"));
}

TEST_F(Clips, AreTheSameOnOneThreadAndWithoutFusedArithmetic) {
    smelt({"convert", "content/walk.bvh", "-o", "a.anim"});
    smelt({"convert", "content/walk.bvh", "-o", "b.anim", "-j1"},
          {{{"GLIBC_TUNABLES", "glibc.cpu.hwcaps=-FMA,-AVX2"}}});
    EXPECT_EQ(read("a.anim"), read("b.anim"));
}

struct ClipSets : Clips {
    ClipSets() {
        write("content/moves/run.bvh", walk(7));
        write("content/moves/old/jog.bvh", walk(7));
        write("content/moves/old/jog.bvh.asset", "tags = ['Slow']");
    }

    Words gathered(const std::string& settings) const {
        write("content/moves/all.asset", "type = 'animation_set'\n" + settings);
        EXPECT_EQ(build().status, 0);
        const Json set = dump("moves/all.animset");
        Words names;
        for (const Json& clip : set["clips"]) names.push_back(clip["name"]);
        return names;
    }
};

TEST_F(ClipSets, GatherByFolderNameAndTag) {
    EXPECT_THAT(gathered(""), ElementsAre("moves/old/jog.anim", "moves/run.anim"));
    EXPECT_GT(dump("moves/all.animset")["saved"], 0);
    EXPECT_THAT(smelt({"explain", "moves/all"}).out, HasSubstr("% saved"));
    EXPECT_THAT(gathered("folder = 'OLD'"), ElementsAre("moves/old/jog.anim"));
    EXPECT_THAT(gathered("folder = '/'\nnames = ['w*', 'moves/run.anim']"), ElementsAre("moves/run.anim", "walk.anim"));
    EXPECT_THAT(gathered("folder = '..'\nwith_tags = 'slow'"), ElementsAre("moves/old/jog.anim"));
    EXPECT_THAT(gathered("names = 'none'"), IsEmpty());
    EXPECT_THAT(build().err, HasSubstr("the set has no clips"));
}

TEST_F(ClipSets, FollowTheirClipsAndNothingElse) {
    gathered("");
    EXPECT_EQ(build().counts(), "4 fresh");
    write("content/walk.bvh", walk(1));
    EXPECT_THAT(build().each("name"), ElementsAre("walk.bvh"));
    write("content/moves/run.bvh", walk(2));
    EXPECT_THAT(build().each("name"), ElementsAre("moves/all", "moves/run.bvh"));
    EXPECT_EQ(dump("moves/all.animset")["clips"][1]["frames"], dump("moves/run.anim")["frames"]);
    remove("content/moves/old");
    write("content/moves/dancer.glb", model::write_glb(dancer()));
    EXPECT_THAT(gathered(""), ElementsAre("moves/dancer/grin.anim", "moves/dancer/jump.anim", "moves/run.anim"));
}

TEST_F(ClipSets, CanBeAllThatIsPublished) {
    configure("roots = ['moves/all']");
    EXPECT_EQ(gathered("").size(), 2);
    EXPECT_THAT(products(), ElementsAre("moves/all.animset"));
    EXPECT_EQ(build().at("/built"), "0");
}

} // namespace
} // namespace smelt::test
