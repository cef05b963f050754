#include "animation/root_motion.hpp"
#include "animation/support/motions.hpp"
#include "model/math.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace smelt::test {
namespace {

using animation::Codec;
using animation::Motion;
using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

std::array<float, 10> numbers_of(const SmeltTransform& transform) {
    return std::bit_cast<std::array<float, 10>>(transform);
}

const float half_root = std::sqrt(0.5F);

TEST(Sampler, RefusesEveryTruncationAndEveryFlippedByte) {
    for (const Codec codec : {Codec::Adaptive, Codec::Keyframe}) {
        Bytes file = compress_to_file(random_motion({.joints = 4, .frames = 12, .weights = 2}), codec);
        SmeltClip clip;
        for (std::size_t i = 0; i < file.size(); ++i) {
            EXPECT_EQ(smelt_clip_open(&clip, file.data(), i).code, SMELT_TRUNCATED);
            file[i] ^= 0x10;
            EXPECT_NE(smelt_clip_open(&clip, file.data(), file.size()).code, SMELT_OK) << i;
            file[i] ^= 0x10;
        }
        EXPECT_EQ(smelt_clip_open(&clip, file.data(), file.size()).code, SMELT_OK);
    }
}

TEST(Sampler, HoldsStillBeyondTheEndsUnlessTheClipLoops) {
    const Motion motion = random_motion({.joints = 3, .frames = 31});
    animation::Clip made = compress(motion, even_precision(motion), Codec::Adaptive);
    const Bytes once = write_clip(made);
    made.flags |= SMELT_CLIP_LOOPS;
    const Bytes looped = write_clip(made);
    const SmeltClip clip = animation::open_clip(once), loop = animation::open_clip(looped);
    EXPECT_EQ(clip.duration, 1);
    EXPECT_EQ(sample_rows(clip, 7), sample_rows(clip, 1));
    for (const double before : {-3.0, -HUGE_VAL, std::nan("")})
        EXPECT_EQ(sample_rows(clip, before), sample_rows(clip, 0));
    EXPECT_EQ(sample_rows(loop, 3.25), sample_rows(clip, 0.25));
    EXPECT_EQ(sample_rows(loop, -0.25), sample_rows(clip, 0.75));
}

TEST(Sampler, ListsEachEventOnceAcrossLoops) {
    const Motion motion = random_motion({.joints = 1, .frames = 31});
    animation::Clip made = compress(motion, even_precision(motion), Codec::Adaptive);
    made.flags |= SMELT_CLIP_LOOPS;
    made.events = {{"left", 0.25F}, {"right", 0.75F}, {"end", 1}};
    const Bytes file = write_clip(made);
    const SmeltClip clip = animation::open_clip(file);
    const auto between = [&](double from, double to) {
        std::array<const char*, 5> names{};
        return std::vector<std::string>(names.begin(),
                                        names.begin() + smelt_clip_events(&clip, from, to, names.data(), 5));
    };
    EXPECT_THAT(between(0, 0.75), ElementsAre("left"));
    EXPECT_THAT(between(0.75, 1), ElementsAre("right"));
    EXPECT_THAT(between(1, 1.5), ElementsAre("end", "left"));
    EXPECT_THAT(between(2.5, 1e12), ElementsAre("right", "end", "left", "right", "end"));
}

TEST(Sampler, RootMotionAddsUpAcrossLoops) {
    // A quarter of a circle with a radius of 1, to the left of +Z.
    Motion motion{.frames = 31, .joints = {{"hips"}}};
    for (int frame = 0; frame <= 30; ++frame) {
        const glm::dquat turn = model::rotation_about(1, 3 * frame);
        motion.poses.push_back(
            {model::to_floats(glm::dvec3(1, 0.9, 0) - turn * glm::dvec3(1, 0, 0)), model::to_floats(turn)});
    }
    extract_root_motion(motion, 0, true);
    for (const Codec codec : {Codec::Adaptive, Codec::Keyframe}) {
        animation::Clip made = compress(motion, {{2, {1e-5, 1}}}, codec);
        made.flags |= SMELT_CLIP_LOOPS;
        const Bytes file = write_clip(made);
        const SmeltClip clip = animation::open_clip(file);
        const auto near = [](std::array<float, 10> numbers) { return Pointwise(FloatNear(2e-4F), numbers); };
        EXPECT_THAT(sample_rows(clip, 0.6).at(0),
                    Pointwise(testing::DoubleNear(1e-4), Row{0, 0.9, 0, 0, 0, 0, 1, 1, 1, 1}));
        EXPECT_THAT(numbers_of(smelt_clip_root_motion(&clip, 0.5, 1.5)),
                    near({1, 0, 1, 0, half_root, 0, half_root, 1, 1, 1}));
        EXPECT_THAT(numbers_of(smelt_clip_root_motion(&clip, 0.2, 2.2)), near({2, 0, 0, 0, 1, 0, 0, 1, 1, 1}));
        EXPECT_THAT(numbers_of(smelt_clip_root_motion(&clip, 1, 0)),
                    near({1, 0, -1, 0, -half_root, 0, half_root, 1, 1, 1}));
    }
}

TEST(Poses, BlendTheShortWayRoundAndInPlace) {
    std::vector<SmeltTransform> from(5, {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}});
    const std::vector<SmeltTransform> to(5, {{2, 4, 6}, {0, -1, 0, -1e-6F}, {3, 3, 3}});
    smelt_pose_blend(from.data(), to.data(), 0.5F, 5, from.data());
    for (const SmeltTransform& blended : from)
        EXPECT_THAT(numbers_of(blended),
                    Pointwise(FloatNear(1e-6F), std::array<float, 10>{1, 2, 3, 0, half_root, 0, half_root, 2, 2, 2}));
}

TEST(Poses, AnAdditiveClipOverItsReferenceGivesTheSource) {
    Motion motion = random_motion({.scales = true});
    motion.reference.assign(motion.pose(9).begin(), motion.pose(9).end());
    for (const Codec codec : {Codec::Adaptive, Codec::Keyframe}) {
        const Bytes file = compress_to_file(motion, codec);
        const SmeltClip clip = animation::open_clip(file);
        EXPECT_THAT(sample_rows(clip, 9 / 30.0).at(0),
                    Pointwise(testing::DoubleNear(1e-3), Row{0, 0, 0, 0, 0, 0, 1, 1, 1, 1}));
        for (std::size_t frame = 0; frame < motion.frames; ++frame) {
            std::vector<model::Transform> pose(clip.joint_count);
            auto* sampled = reinterpret_cast<SmeltTransform*>(pose.data());
            smelt_clip_sample(&clip, static_cast<double>(frame) / 30, sampled, nullptr);
            smelt_pose_add(reinterpret_cast<const SmeltTransform*>(motion.reference.data()), sampled, 1,
                           clip.joint_count, sampled);
            EXPECT_THAT(displacements(motion.joints, rows_of(motion.pose(frame)), rows_of(pose)),
                        testing::Each(testing::Le(0.0001)));
        }
    }
}

TEST(Poses, ReachObjectSpaceAndSkinAsTheMatricesSay) {
    const Motion motion = random_motion({.frames = 1, .scales = true});
    const Bytes bytes = model::write_skeleton({motion.joints});
    const SmeltSkeleton* skeleton = nullptr;
    ASSERT_EQ(smelt_skeleton_open(&skeleton, bytes.data(), bytes.size()).code, SMELT_OK);
    EXPECT_EQ(smelt_skeleton_find(skeleton, "joint7"), 7);
    EXPECT_EQ(smelt_skeleton_find(skeleton, "tail"), -1);

    std::vector<SmeltMatrix> object(motion.joints.size());
    smelt_pose_to_object(skeleton, SMELT_ITEMS(SmeltTransform, skeleton, skeleton->bind_pose), object.data());
    glm::dmat4 last(1);
    for (int joint = 11; joint >= 0; joint = motion.joints[joint].parent)
        last = model::to_matrix(motion.at(0, joint)) * last;
    EXPECT_THAT(object[11].m, Pointwise(FloatNear(1e-5F), model::to_floats(last)));

    const model::Mat4 inverse_bind = model::to_floats(inverse(last));
    SmeltMatrix palette;
    const std::int32_t joint = 11;
    ASSERT_EQ(smelt_skinning_matrices(object.data(), 12, &joint, inverse_bind.data(), 1, &palette).code, SMELT_OK);
    EXPECT_THAT(palette.m, Pointwise(FloatNear(1e-5F), model::to_floats(glm::dmat4(1))));
    EXPECT_EQ(smelt_skinning_matrices(object.data(), 11, &joint, inverse_bind.data(), 1, &palette).code,
              SMELT_MISMATCH);
}

TEST(Sampler, TellsAnotherSkeletonFromTheClipsOwn) {
    Motion motion = random_motion({});
    const Bytes file = compress_to_file(motion);
    const SmeltClip clip = animation::open_clip(file);
    const auto fits = [&] {
        const Bytes bytes = model::write_skeleton({motion.joints});
        return smelt_clip_fits(&clip, reinterpret_cast<const SmeltSkeleton*>(bytes.data())).code;
    };
    EXPECT_EQ(fits(), SMELT_OK);
    std::swap(motion.joints[3].name, motion.joints[4].name);
    EXPECT_EQ(fits(), SMELT_MISMATCH);
}

} // namespace
} // namespace smelt::test
