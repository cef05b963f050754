#include "animation/file/stream.hpp"
#include "animation/keyframe.hpp"
#include "animation/set.hpp"
#include "animation/support/motions.hpp"
#include "runtime/src/checksum.hpp"
#include "runtime/src/load.hpp"

#include <gmock/gmock.h>
#include <zstd.h>

#include <cmath>
#include <random>

namespace smelt::test {
namespace {

using animation::Codec;
using animation::Column;
using animation::Motion;
using testing::ElementsAre;

TEST(Checksum, IsTheOneThatZstdPutsAtTheEndOfAFrame) {
    const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> zstd(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(zstd.get(), ZSTD_c_checksumFlag, 1);
    std::mt19937 random(1);
    for (Bytes bytes; bytes.size() < 200; bytes.push_back(static_cast<std::uint8_t>(random()))) {
        Bytes frame(1000);
        frame.resize(ZSTD_compress2(zstd.get(), frame.data(), frame.size(), bytes.data(), bytes.size()));
        EXPECT_EQ(static_cast<std::uint32_t>(runtime::checksum(bytes.data(), bytes.size())),
                  runtime::load<std::uint32_t>(&frame[frame.size() - 4]));
    }
}

TEST(Streams, GiveBackEveryNumber) {
    std::mt19937 random(1);
    for (const std::uint32_t frames : {1, 2, 3, 4, 5, 17, 64, 65, 66, 500}) {
        std::vector<Column> columns;
        for (std::uint32_t bits = 1; bits <= 23; ++bits) {
            Column& column = columns.emplace_back(bits * bits * bits, bits);
            const int most = (1 << bits) - 1;
            for (std::uint32_t frame = 0; frame < frames; ++frame) {
                const int smooth = static_cast<int>(most * std::cos(frame * 0.02)),
                          rough = random() % 2 == 0 ? most : -most;
                column.values.push_back(bits % 2 == 0 ? smooth : rough);
            }
        }
        std::vector<Column> unpacked;
        for (const Bytes& stream : pack_columns(columns, 2))
            std::ranges::move(animation::unpack_stream(stream, frames), std::back_inserter(unpacked));
        std::ranges::sort(unpacked);
        EXPECT_TRUE(unpacked == columns) << frames;
    }
}

TEST(Keyframes, RotationsHaveTheClassicBits) {
    const model::Quat rotation{0.1F, -0.7F, 0.5F, 0.5F};
    EXPECT_THAT(animation::encode_rotation_key(SMELT_KEY_ROTATION48, rotation),
                ElementsAre(0xF3, 0xB6, 0x5F, 0xC9, 0xAF, 0x44));
    EXPECT_THAT(animation::encode_rotation_key(SMELT_KEY_ROTATION64, rotation),
                ElementsAre(0xBC, 0xBC, 0x2D, 0xF6, 0x95, 0x60, 0x5F, 0x49));
}

TEST(Keyframes, OnlyTheCornersOfALineStay) {
    const std::vector<float> numbers{0, 1, 2, 3.004F, 4, 3, 2, 1};
    EXPECT_THAT(animation::reduce_numbers(SMELT_KEY_WEIGHT, numbers, 0.01).frames, ElementsAre(0, 4, 7));
    EXPECT_THAT(animation::reduce_numbers(SMELT_KEY_WEIGHT, numbers, 0.001).frames, ElementsAre(0, 2, 3, 4, 7));
    EXPECT_EQ(animation::reduce_numbers(SMELT_KEY_WEIGHT, numbers, 0).frames.size(), 8);
}

TEST(Keyframes, TheSmallestFormThatKeepsTheThresholdWins) {
    const Motion motion = random_motion({.joints = 1, .frames = 50});
    std::vector<model::Quat> rotations(motion.frames);
    std::ranges::transform(motion.poses, rotations.begin(), &model::Transform::rotation);
    EXPECT_EQ(animation::reduce_rotations(rotations, 1e-3).format, SMELT_KEY_ROTATION48);
    EXPECT_EQ(animation::reduce_rotations(rotations, 1e-5).format, SMELT_KEY_ROTATION64);
    EXPECT_EQ(animation::reduce_rotations(rotations, 2e-7).format, SMELT_KEY_ROTATION128);
    EXPECT_EQ(animation::reduce_rotations(rotations, 0).values.size(), 50 * 8);
}

TEST(Keyframes, AChannelAtTheBindPoseHasNoTrack) {
    Motion motion = random_motion({.joints = 2});
    for (std::size_t frame = 0; frame < motion.frames; ++frame) motion.at(frame, 1) = motion.joints[1].bind;
    const std::vector<animation::Thresholds> thresholds(2, {1e-4, 1e-3, 1e-4});
    const animation::Clip clip = compress_locally(motion, even_precision(motion), thresholds);
    EXPECT_THAT(clip.tracks.keyed, testing::Each(testing::Field(&animation::KeyedTrack::target, 0)));
    EXPECT_EQ(clip.tracks.keyed.size(), 2);
    EXPECT_LT(errors_of(motion, write_clip(clip)).on_frames, 1e-3);
}

/// Two trees, of which the second differs.
Motion with_other_arm(const Motion& first, unsigned seed) {
    Motion motion = first;
    const Motion other = random_motion({.seed = seed, .joints = first.joints.size(), .frames = first.frames});
    for (std::size_t frame = 0; frame < motion.frames; ++frame)
        motion.at(frame, 11).rotation = other.at(frame, 0).rotation;
    return motion;
}

TEST(Sets, StoreWhatClipsShareOnceAndSampleAsTheClipsDo) {
    Motion walk = random_motion({.frames = 200});
    walk.joints[11].parent = model::none;
    for (const Codec codec : {Codec::Adaptive, Codec::Keyframe}) {
        const std::map<std::string, Bytes> files{{"a.anim", compress_to_file(with_other_arm(walk, 2), codec)},
                                                 {"b.anim", compress_to_file(with_other_arm(walk, 3), codec)},
                                                 {"c.anim", compress_to_file(with_other_arm(walk, 4), codec)}};
        const Bytes file = animation::make_set({files.begin(), files.end()});
        const SmeltClipSet set = animation::open_clip_set(file);
        EXPECT_LT(file.size(), set.file->separate_size * 0.6);
        for (const auto& [name, alone] : files) {
            SmeltClip clip;
            ASSERT_EQ(smelt_clip_set_find(&set, name.c_str(), &clip).code, SMELT_OK);
            for (int step = 0; step < 70; ++step)
                ASSERT_EQ(sample_rows(clip, step * 0.1), sample_rows(animation::open_clip(alone), step * 0.1));
        }
        SmeltClip missing;
        EXPECT_EQ(smelt_clip_set_find(&set, "ab.anim", &missing).code, SMELT_NOT_FOUND);
    }
}

} // namespace
} // namespace smelt::test
