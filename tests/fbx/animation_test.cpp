#include "fixtures.hpp"

#include <bit>
#include <cmath>

namespace smelt::test::fbx {
namespace {

/// A node with one animated number.
struct Animated {
    File file;
    Id node = add_model(file, "node");
    Id base;
    Id curve;

    explicit Animated(const std::vector<TestKey>& keys, double start = 0, double stop = 2,
                      const std::string& property = "Lcl Translation")
        : base(add_take(file, "take", start, stop)), curve(animate(file, base, node, property, "X", keys)) {}

    Id add_layer(const std::vector<Setting>& properties) {
        const Id added = file.add("AnimationLayer", "", "", properties);
        file.connect(added, base - 1);
        return added;
    }

    Clip clip() const { return load_scene(file).clips.at(0); }
    /// On the file's timeline.
    Vec3 point_at(double time, const Vec3& point = {}) const {
        return world_point(load_scene(file), "node", point, time - clip().start);
    }
    float at(double time) const { return point_at(time)[0]; }
};

TEST(FbxAnimation, AClipKeepsItsPlaceOnTheTimelineAndALineNeedsTwoKeys) {
    const Clip clip = Animated({{0, 0}, {4, 8}}, 1, 3).clip();
    EXPECT_EQ(std::tuple(clip.name, clip.start, clip.duration, clip.rate), std::tuple("take", 1, 2, 10));
    ASSERT_EQ(clip.tracks.size(), 1);
    EXPECT_THAT(clip.tracks[0].times, ElementsAre(0, 2));
    EXPECT_THAT(clip.tracks[0].values, ElementsAre(2, 0, 0, 6, 0, 0));
}

TEST(FbxAnimation, ATakeWithoutARangeSpansItsKeys) {
    const Clip clip = Animated({{1, 0}, {4, 8}}, 0, 0).clip();
    EXPECT_EQ(std::pair(clip.start, clip.duration), std::pair(1.0, 3.0));
}

TEST(FbxAnimation, WhatStaysAtRestHasNoTrackAndAHeldPoseHasOneKey) {
    EXPECT_TRUE(Animated({{0, 0}, {2, 0}}).clip().tracks.empty());
    EXPECT_THAT(Animated({{0, 3}, {2, 3}}).clip().tracks.at(0).values, ElementsAre(3, 0, 0));
}

TEST(FbxAnimation, StepsStaySharp) {
    const Animated steps({{0, 1, style::hold}, {1, 2, style::jump}, {2, 3}});
    EXPECT_EQ(steps.at(0.99), 1);
    EXPECT_EQ(steps.at(1), 2);
    EXPECT_EQ(steps.at(1.01), 3);
    EXPECT_EQ(Animated({{0, 1, style::hold}, {500'000, 2}}, 0, 600'000).at(499'999), 1);
}

TEST(FbxAnimation, ACubicIsExactOnFramesAndCloseBetweenThem) {
    // t cubed.
    const Animated cubic({{0, 0, style::user, {0, 12}}, {2, 8}});
    for (int frame = 0; frame <= 20; ++frame) EXPECT_NEAR(cubic.at(frame / 10.0), std::pow(frame / 10.0, 3), 1e-5);
    // An ease that lies within one frame.
    const Animated quick({{0, 0, style::user}, {0.1, 1}});
    EXPECT_NEAR(quick.at(0.025), 0.15625, 3e-3);
}

TEST(FbxAnimation, WeightedHandlesBendTime) {
    // With handles of 0.6 and 0.2, the curve's middle comes at (3 * 0.6 + 3 * 0.8 + 1) / 8 of its time.
    const auto weights = std::bit_cast<float>(6000 | 2000 << 16);
    EXPECT_NEAR(Animated({{0, 0, style::user | style::weighted, {0, 0, weights}}, {2, 8}}).at(1.3), 4, 1e-4);
}

TEST(FbxAnimation, AutomaticAndTcbTangentsFollowTheirNeighbours) {
    const auto halfway = [](int flags, std::array<float, 4> numbers = {}) {
        return Animated({{0, 0, style::user}, {1, 1, flags, numbers}, {2, 9}}).at(0.5);
    };
    // Halfway between 0 and 1, less an eighth of the slope at the second key.
    EXPECT_FLOAT_EQ(halfway(style::automatic), 0.5F - 4.5F / 8);
    EXPECT_FLOAT_EQ(halfway(style::automatic | style::no_overshoot), 0.5F - 3.0F / 8);
    EXPECT_FLOAT_EQ(halfway(style::tcb, {0.5F, 0, 0}), 0.5F - 2.25F / 8);
    EXPECT_FLOAT_EQ(halfway(style::tcb, {0, 0, 1}), 0.5F - 1.0F / 8);
}

TEST(FbxAnimation, CurvesGoOnBeyondTheirKeys) {
    const auto beyond = [](char mode, int repeats = -1) {
        Animated ramp({{0, 1}, {1, 2}}, -1, 3);
        for (const char* side : {"Pre-Extrapolation", "Post-Extrapolation"}) {
            ramp.file[ramp.curve].children.push_back({side, {}, {{"Type", {mode}}, {"Repetition", {repeats}}}});
        }
        return Vec3{ramp.at(-0.2), ramp.at(1.2), ramp.at(2.2)};
    };
    EXPECT_THAT(beyond('C'), is_near(1, 2, 2));
    EXPECT_THAT(beyond('K'), is_near(0.8F, 2.2F, 3.2F));
    EXPECT_THAT(beyond('R'), is_near(1.8F, 1.2F, 1.2F));
    EXPECT_THAT(beyond('M'), is_near(1.2F, 1.8F, 1.2F));
    EXPECT_THAT(beyond('A', 1), is_near(0.8F, 2.2F, 3));
}

TEST(FbxAnimation, ASpinFasterThanTheFramesKeepsItsWay) {
    const Animated spin({{0, 0}, {0.1, 270}}, 0, 0.1, "Lcl Rotation");
    EXPECT_THAT(spin.point_at(0.1 / 3, {0, 1, 0}), is_near(0, 0, 1, 3e-3F));
}

TEST(FbxAnimation, BakedAnglesThatFlipDoNotSpin) {
    std::vector<TestKey> keys;
    for (int frame = 0; frame <= 20; ++frame) keys.push_back({frame / 10.0, frame <= 10 ? 170.0 : -170.0});
    EXPECT_THAT(Animated(keys, 0, 2, "Lcl Rotation").point_at(1.05, {0, 1, 0}), is_near(0, -1, 0));
}

TEST(FbxAnimation, LayersAddReplaceOrMixByTheirWeights) {
    const auto blended = [](const std::vector<Setting>& properties) {
        Animated animated({{0, 4}});
        animate(animated.file, animated.add_layer(properties), animated.node, "Lcl Translation", "X",
                {{0, 0}, {2, 16}});
        return animated.at(1);
    };
    EXPECT_FLOAT_EQ(blended({{"Weight", {25.0}}}), 6);
    EXPECT_FLOAT_EQ(blended({{"BlendMode", {1}}}), 8);
    EXPECT_FLOAT_EQ(blended({{"BlendMode", {2}}, {"Weight", {25.0}}}), 5);
    EXPECT_FLOAT_EQ(blended({{"Mute", {1}}}), 4);
}

TEST(FbxAnimation, LayersComposeRotationsAndScales) {
    Animated turned({{0, 90}}, 0, 2, "Lcl Rotation");
    animate(turned.file, turned.add_layer({}), turned.node, "Lcl Rotation", "Z", {{0, 90}});
    EXPECT_THAT(turned.point_at(1, {1, 0, 0}), is_near(0, 0, 1));

    Animated scaled({{0, 3}}, 0, 2, "Lcl Scaling");
    const Id upper = scaled.add_layer({});
    animate(scaled.file, upper, scaled.node, "Lcl Scaling", "X", {{0, 4}});
    animate(scaled.file, upper, upper, "Weight", "Weight", {{0, 0}, {2, 100}});
    EXPECT_THAT(scaled.point_at(1, {1, 1, 0}), is_near(6, 1, 0));
}

} // namespace
} // namespace smelt::test::fbx
