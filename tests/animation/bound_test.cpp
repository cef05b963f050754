#include "animation/support/motions.hpp"
#include "animation/take.hpp"
#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "model/names.hpp"
#include "model/read/read.hpp"
#include "model/space.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

#include <filesystem>

namespace smelt::test {
namespace {

using animation::Codec;
using animation::Motion;

struct Bound : testing::TestWithParam<Codec> {
    /// Returns the file's size.
    static std::size_t expect_within(const Motion& motion, double tolerance = 0.0001) {
        const Bytes file = compress_to_file(motion, GetParam(), tolerance);
        const Errors errors = errors_of(motion, file);
        EXPECT_LE(errors.on_frames, tolerance);
        EXPECT_LE(errors.between_frames, 2 * tolerance);
        EXPECT_GE(animation::open_clip(file).record->error, errors.on_frames * 0.999);
        return file.size();
    }

    static void expect_for_seeds(MotionShape shape, unsigned seeds = 12) {
        for (shape.seed = 1; shape.seed <= seeds; ++shape.seed) {
            SCOPED_TRACE(shape.seed);
            expect_within(random_motion(shape));
        }
    }

    static std::size_t expect_for_model(const std::string& path, double scale) {
        SCOPED_TRACE(path);
        model::Scene scene = model::read_model(load(path), extension_of(path), {});
        change_space(scene, {}, scale);
        tidy_names(scene);
        const animation::Casting casting(scene, make_skeleton(scene, choose_joints(scene)), "");
        std::size_t size = 0;
        for (const model::Clip& clip : scene.clips) {
            const double rate = clip.rate > 0 ? clip.rate : 30;
            size += expect_within(resample(casting.take(clip), 0, rate, std::round(clip.duration * rate) + 1));
        }
        return size;
    }
};

INSTANTIATE_TEST_SUITE_P(Codecs, Bound, testing::Values(Codec::Adaptive, Codec::Keyframe),
                         [](const auto& one) { return one.param == Codec::Adaptive ? "Adaptive" : "Keyframe"; });

TEST_P(Bound, HoldsForRandomSkeletons) {
    expect_for_seeds({.joints = 37}, 20);
}

TEST_P(Bound, HoldsThroughFullSpinsAndSignFlips) {
    expect_for_seeds({.frames = 90, .spins = true, .flips_signs = true});
}

TEST_P(Bound, HoldsUnderUnevenAndNegativeScale) {
    expect_for_seeds({.spins = true, .scales = true}, 30);
}

TEST_P(Bound, HoldsForEveryShortLength) {
    for (std::size_t frames = 1; frames <= 20; ++frames) expect_for_seeds({.joints = 5, .frames = frames}, 2);
}

TEST_P(Bound, HoldsForOneJoint) {
    expect_for_seeds({.joints = 1, .frames = 300, .spins = true});
    expect_for_seeds({.joints = 1, .frames = 1, .scales = true});
}

TEST_P(Bound, HoldsForAThousandJointsInAChainOrABush) {
    expect_for_seeds({.joints = 1000, .frames = 9, .branching = 1}, 1);
    expect_for_seeds({.joints = 1000, .frames = 9, .branching = 1000}, 1);
}

TEST_P(Bound, HoldsAtAnyToleranceAndALooserOneIsSmaller) {
    const Motion motion = random_motion({.frames = 120});
    std::size_t before = SIZE_MAX;
    for (const double tolerance : {0.000002, 0.0001, 0.003, 0.1}) {
        const std::size_t size = expect_within(motion, tolerance);
        EXPECT_LT(size, before) << tolerance;
        before = size;
    }
}

TEST_P(Bound, HoldsWhereMostJointsStandStillAndOneVanishes) {
    Motion motion = random_motion({.joints = 700, .frames = 8, .branching = 700});
    for (std::size_t frame = 1; frame < motion.frames; ++frame) {
        for (std::size_t joint = 1; joint < 699; ++joint) motion.at(frame, joint) = motion.at(0, joint);
        motion.at(frame, 699).scale = frame > 4 ? model::Vec3{} : model::Vec3{1, 1, 1};
    }
    expect_within(motion);
}

TEST_P(Bound, HoldsForEachJointByItsOwnTolerance) {
    const Motion motion = random_motion({.joints = 8, .branching = 1});
    animation::Precision precision = even_precision(motion, 0.01);
    precision.bounds[3].tolerance = 0.00002;
    const Bytes file = write_clip(compress(motion, precision, GetParam()));
    for (std::size_t frame = 0; frame < motion.frames; ++frame) {
        const Rows rows = sample_rows(animation::open_clip(file), static_cast<double>(frame) / motion.rate);
        EXPECT_LE(displacements(motion.joints, rows_of(motion.pose(frame)), rows)[3], 0.00002);
    }
    EXPECT_GT(errors_of(motion, file).on_frames, 0.0002);
}

TEST_P(Bound, HoldsForMorphWeights) {
    for (const std::size_t joints : {0, 3}) {
        const Motion motion = random_motion({.joints = joints, .weights = 300});
        const Bytes file = compress_to_file(motion, GetParam());
        const SmeltClip clip = animation::open_clip(file);
        std::vector<float> weights(clip.weight_count), all;
        for (std::size_t frame = 0; frame < motion.frames; ++frame) {
            smelt_clip_sample(&clip, static_cast<double>(frame) / motion.rate, nullptr, weights.data());
            all.insert(all.end(), weights.begin(), weights.end());
        }
        EXPECT_THAT(all, testing::Pointwise(testing::FloatNear(0.001F), motion.weights));
    }
}

TEST_P(Bound, OutOfReachIsAnErrorWithTheJointAndTheFrame) {
    Motion motion = random_motion({.joints = 3});
    motion.at(17, 0).translation[0] = 100000;
    EXPECT_THAT([&] { compress_to_file(motion, GetParam()); },
                testing::ThrowsMessage<Error>(testing::ContainsRegex("joint 'joint0' .* at frame 17")));
    expect_within(motion, 0.05);
}

TEST_P(Bound, ATenTimesLongerClipIsAboutTenTimesLarger) {
    const std::size_t brief = expect_within(random_motion({.joints = 6, .frames = 7000}));
    EXPECT_LT(expect_within(random_motion({.joints = 6, .frames = 70000})), brief * 12);
}

TEST_P(Bound, HoldsForTheCorpusAtASizeBelowTheFloors) {
    const auto folder = corpus_path("mocap");
    if (!folder) GTEST_SKIP() << "SMELT_CORPUS is unset";
    std::size_t mocap = 0;
    for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
        if (entry.path().extension() == ".bvh") mocap += expect_for_model(entry.path(), 0.05644444);
    }
    const std::size_t knight = expect_for_model(*corpus_path("models/gltf/Knight.glb"), 1);
    ASSERT_GT(mocap, 0);
    if (GetParam() == Codec::Keyframe) return;
    EXPECT_LE(mocap, 0.80 * 1137355);
    EXPECT_LE(knight, 0.75 * 416925);
}

} // namespace
} // namespace smelt::test
