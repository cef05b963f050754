#include "exchange/reading.hpp"

#include <numeric>

namespace smelt::test {
namespace {

const std::string walk = R"(HIERARCHY
ROOT Bip01 Pelvis
{
  OFFSET 0 9 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT knee {
    OFFSET 1 2 3
    CHANNELS 1 Yposition
    End Site
    {
      OFFSET 0 1 0
    }
  }
}
ROOT ball
{
  OFFSET 5 0 0
  CHANNELS 1 Yrotation
}
MOTION
Frames: 3
Frame Time: .0083333
0 9 0 0 0 0 2 170
1 8 0 90 0 0 4 -170
2 7 0 0 0 0 2 0
)";

class Bvh : public testing::Test {
protected:
    Reading bvh{".bvh"};
};

TEST_F(Bvh, HasSeveralRootsAndEndSitesThatAreNoJoints) {
    const Scene scene = bvh.scene(walk);
    EXPECT_THAT(node_names(scene), ElementsAre("Bip01 Pelvis", "knee", "knee_end", "ball"));
    EXPECT_EQ(std::ranges::count(scene.nodes, true, &model::Node::is_joint), 3);
    EXPECT_FALSE(node_named(scene, "knee_end").is_joint);
    EXPECT_THAT(position_of(scene, "knee_end"), near({1, 12, 3}));
    EXPECT_THAT(position_of(scene, "ball"), near({5, 0, 0}));
}

TEST_F(Bvh, HasOneUnnamedClipWithAKeyForEveryFrame) {
    const Scene scene = bvh.scene(walk);
    ASSERT_EQ(scene.clips.size(), 1);
    EXPECT_EQ(scene.clips[0].name, "");
    EXPECT_EQ(scene.clips[0].rate, 120);
    EXPECT_EQ(scene.clips[0].duration, 2.0 / 120);
    for (const model::Track& track : scene.clips[0].tracks)
        EXPECT_THAT(track.times, near({0, 1.0 / 120, 2.0 / 120}, 0));
    EXPECT_NEAR(bvh.scene(replaced(walk, ".0083333", "0.0333667")).clips.at(0).rate, 29.97, 1e-3);
}

TEST_F(Bvh, PositionChannelsReplaceTheirPartOfTheOffset) {
    EXPECT_THAT(position_of(bvh.scene(walk), "knee", 1.0 / 120), near({1 - 4, 8 + 1, 3}));
}

TEST_F(Bvh, NeighbouringRotationsShareAHemisphere) {
    const std::vector<float> keys = bvh.scene(walk).clips.at(0).tracks.back().values;
    EXPECT_GT(std::inner_product(keys.begin(), keys.begin() + 4, keys.begin() + 4, 0.0), 0.9);
}

TEST_F(Bvh, TheFirstRotationChannelIsOutermost) {
    std::string order = "XYZ";
    do {
        std::string channels;
        for (const char axis : order) channels += std::string(" ") + axis + "rotation";
        const Scene scene = bvh.scene("HIERARCHY\nROOT a\n{\nCHANNELS 3" + channels +
                                      "\nEnd Site\n{\nOFFSET 1 2 3\n}\n}\nMOTION\nFrames: 1\nFrame Time: 1\n90 90 90");
        std::vector<float> point{1, 2, 3};
        for (const char axis : std::string(order.rbegin(), order.rend())) {
            float &first = point[(axis - 'X' + 1) % 3], &second = point[(axis - 'X' + 2) % 3];
            first = -std::exchange(second, first);
        }
        EXPECT_THAT(position_of(scene, "a_end", 0), near(point)) << order;
    } while (std::ranges::next_permutation(order).found);
}

TEST_F(Bvh, HowItWasSavedChangesNothing) {
    std::vector<std::string> texts = as_people_save(walk);
    texts.push_back(replaced(replaced(replaced(walk, "End Site", "end site"), "rotation", "ROTATION"), "s: ", "s :"));
    for (const std::string& text : texts) {
        EXPECT_TRUE(bvh.scene(text) == bvh.scene(walk)) << text;
        EXPECT_THAT(recognized_as(text), ElementsAre(".bvh"));
    }
}

TEST_F(Bvh, EveryTruncationIsAnError) {
    for (std::size_t size = 0; size + 1 < walk.size(); ++size) EXPECT_NE(bvh.error(walk.substr(0, size)), "") << size;
}

TEST_F(Bvh, FramesMustMatchWhatIsDeclared) {
    EXPECT_THAT(bvh.error(replaced(walk, "Frames: 3", "Frames: 4000000000")),
                HasSubstr("has 3 of its 4000000000 frames"));
    EXPECT_THAT(bvh.error(replaced(walk, "2 170", "2 170 1")), HasSubstr("23: a frame doesn't have the 8 numbers"));
    EXPECT_THAT(bvh.error(replaced(walk, ".0083333", "0")), HasSubstr("22: the frame time must be above zero"));
    EXPECT_THAT(bvh.error(replaced(walk, "1 Yrotation", "1 Wrotation")), HasSubstr("18: expected a channel"));
    bvh.scene(replaced(walk, "Frames: 3", "Frames: 2"));
    EXPECT_THAT(bvh.warnings, ElementsAre(HasSubstr("declares 2 frames and has more")));
}

TEST_F(Bvh, SurvivesDamage) {
    expect_survives_damage(bvh, walk);
}

} // namespace
} // namespace smelt::test
