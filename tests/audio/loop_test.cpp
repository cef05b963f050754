#include "audio/sounds.hpp"

#include "base/byte_io.hpp"

namespace smelt::audio {
namespace {

using namespace std::string_view_literals;

std::optional<Loop> loop_of(ByteView file) {
    return open_source(file).sound.loop;
}

Bytes looped(std::uint32_t first, std::uint32_t last, std::uint32_t type = 0) {
    return wav_of(tones(4410), 1, 44'100, sampler_chunk(first, last, type));
}

TEST(SoundLoops, AWavLoopIncludesItsLastFrame) {
    EXPECT_EQ(loop_of(looped(100, 4409)), Loop(100, 4410));
    const BuiltSound built = build_sound(looped(100, 4409), {.container = Container::Wav});
    EXPECT_THAT(built.warnings, IsEmpty());
    EXPECT_TRUE(as_text(built.file).ends_with(sampler_chunk(100, 4409).substr(20)));
}

TEST(SoundLoops, OneFollowsSamplesOfAnOddSize) {
    const Bytes source = wav_of(tones(11), 1, 48'000, sampler_chunk(1, 9));
    EXPECT_EQ(loop_of(build_sound(source, {.container = Container::Wav, .bits = 24}).file), Loop(1, 10));
}

TEST(SoundLoops, AnAiffLoopLiesBetweenItsMarkers) {
    Bytes file = ffmpeg(wav_of(tones(1000)), "-f aiff");
    append(file, as_bytes("MARK\0\0\0\x16\0\2"
                          "\0\7\0\0\3\0\2to\0"
                          "\0\5\0\0\0\x20\3one"sv));
    append(file, as_bytes("INST\0\0\0\x14........\0\1\0\5\0\7\0\0\0\0\0\0"sv));
    EXPECT_EQ(loop_of(file), Loop(32, 768));
}

TEST(SoundLoops, CommentsAreReadInEachSpelling) {
    const auto tagged = [](const std::string& options) { return loop_of(ffmpeg(wav_of(tones(1000)), options)); };
    EXPECT_EQ(tagged("-f ogg -metadata LOOPSTART=10 -metadata LOOPLENGTH=500"), Loop(10, 510));
    EXPECT_EQ(tagged("-f opus -metadata loop_start=10 -metadata 'LoopEnd= 500 '"), Loop(10, 500));
    EXPECT_EQ(tagged("-f flac -metadata LOOPSTART=10"), Loop(10, 1000));
}

TEST(SoundLoops, ACommentThatIsNoCountIsAWarning) {
    const BuiltSound built = build_sound(ffmpeg(wav_of(tones(1000)), "-f flac -metadata LOOPSTART=0:01.5"), {});
    EXPECT_THAT(built.warnings, ElementsAre(HasSubstr("LOOPSTART is not a count")));
    EXPECT_FALSE(loop_of(built.file));
}

TEST(SoundLoops, TheyAreRescaledIntoComments) {
    const auto tags = [](const Recipe& recipe) {
        return ffprobe(build_sound(looped(441, 4409), recipe).file, "stream_tags");
    };
    EXPECT_EQ(tags({}), "TAG:LOOPSTART=441\nTAG:LOOPLENGTH=3969\n");
    EXPECT_EQ(tags({.rate = 8000}), "TAG:LOOPSTART=80\nTAG:LOOPLENGTH=720\n");
    EXPECT_EQ(tags({.container = Container::Opus, .rate = 16'000}), "TAG:LOOPSTART=480\nTAG:LOOPLENGTH=4320\n");
    EXPECT_EQ(tags({.discard_loop = true}), "");
}

TEST(SoundLoops, RescalingKeepsEveryLoopInsideTheSoundAndNotEmpty) {
    for (std::uint64_t frames = 1; frames < 20; ++frames) {
        for (std::uint64_t start = 0; start < frames; ++start) {
            const Sound sound = at_rate({48'000, {}, frames, Loop{start, start + 1}}, 8000);
            EXPECT_LT(sound.loop->start, sound.loop->end);
            EXPECT_LE(sound.loop->end, sound.frames);
        }
    }
}

TEST(SoundLoops, ResamplingLeavesNoClickAtTheSeam) {
    // Whole periods of both channels' tones, so the loop is as good as an endless sound.
    for (const int frames : {240, 24'000}) {
        const Bytes source = wav_of(tones(frames, 2), 2, 48'000, sampler_chunk(0, frames - 1));
        const Samples made = our_samples(build_sound(source, {.container = Container::Wav, .rate = 32'000}).file);
        EXPECT_GT(signal_to_noise(tones(frames * 2 / 3, 2, 32'000), made), 80) << frames;
    }
}

TEST(SoundLoops, OneThatCannotBeKeptAsItIsGivesAWarning) {
    const auto expect = [](const Bytes& source, const char* warning, std::optional<Loop> loop) {
        const BuiltSound built = build_sound(source, {});
        EXPECT_THAT(built.warnings, ElementsAre(HasSubstr(warning)));
        EXPECT_EQ(loop_of(built.file), loop);
    };
    expect(looped(10, UINT32_MAX), "cut short", Loop{10, 4410});
    expect(looped(4410, 5000), "starts at frame 4410, outside", std::nullopt);
    expect(looped(20, 10), "empty", std::nullopt);
    expect(looped(10, 19, 1), "forwards", Loop{10, 20});
}

TEST(SoundLoops, AGivenLoopReplacesTheSourcesAndItsWarnings) {
    const BuiltSound built = build_sound(looped(9000, 9999), {.rate = 22'050, .loop = Loop{100, sound_end}});
    EXPECT_THAT(built.warnings, IsEmpty());
    EXPECT_EQ(loop_of(built.file), Loop(50, 2205));
}

} // namespace
} // namespace smelt::audio
