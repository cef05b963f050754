#include "audio/sounds.hpp"

#include <cmath>
#include <random>

namespace smelt::audio {
namespace {

using enum Container;

Samples built_samples(const Bytes& source, Recipe recipe) {
    recipe.container = Wav;
    return our_samples(build_sound(source, recipe).file);
}

Samples noise(int count) {
    std::mt19937 random(1);
    Samples samples{-1, 1};
    while (std::ssize(samples) < count) samples.push_back(static_cast<float>(random()) / 0x1p31F - 1);
    return samples;
}

TEST(SoundBuilding, FfmpegFindsTheExactLength) {
    for (const Container container : {Ogg, Opus, Wav}) {
        for (const int frames : {0, 1, 648, 960, 5000, 70'001}) {
            const Bytes product = build_sound(wav_of(tones(frames)), {.container = container}).file;
            EXPECT_EQ(ffmpeg_samples(product).size(), frames) << static_cast<int>(container);
            EXPECT_EQ(our_samples(product).size(), frames) << static_cast<int>(container);
        }
    }
}

TEST(SoundBuilding, LossyProductsAreCloseToTheSourceAndInStep) {
    const Samples signal = tones(24'000, 2);
    for (const Container container : {Ogg, Opus}) {
        const Bytes product = build_sound(wav_of(signal, 2), {.container = container}).file;
        EXPECT_GT(signal_to_noise(signal, ffmpeg_samples(product)), 25) << static_cast<int>(container);
    }
}

TEST(SoundBuilding, PcmKeepsItsDepthAndEverySample) {
    for (const std::string codec : {"pcm_u8", "pcm_s16le", "pcm_s24le", "pcm_f32le"}) {
        const Bytes source = ffmpeg(wav_of(noise(10'002), 2), "-f wav -c " + codec);
        const Bytes product = build_sound(source, {.container = Wav}).file;
        EXPECT_EQ(ffprobe(product, "stream=codec_name"), "codec_name=" + codec + '\n');
        EXPECT_EQ(ffmpeg_samples(product), ffmpeg_samples(source)) << codec;
    }
}

TEST(SoundBuilding, QualityAndBitRateSetTheSize) {
    const Bytes two_seconds = wav_of(noise(2 * 2 * 48'000), 2);
    for (const Container container : {Ogg, Opus}) {
        const auto kilobits = [&](Budget budget) {
            return build_sound(two_seconds, {.container = container, .budget = budget}).file.size() * 8 / 2000;
        };
        EXPECT_LT(kilobits({.quality = 0}) * 2, kilobits({.quality = 9}));
        EXPECT_NEAR(kilobits({.bit_rate = 128}), 128, 32);
    }
    EXPECT_THAT(failure_of(two_seconds, {.budget = {.bit_rate = 2000}}), HasSubstr("Vorbis has no bit_rate = 2000"));
}

TEST(SoundBuilding, ALowRateNarrowsTheBandwidthOfOpus) {
    const Bytes source = wav_of(tones(24'000, 1, 1600)); // Played at 48 kHz, the tone is at 12.
    const auto level = [&](int rate) {
        return level_of(12'000, our_samples(build_sound(source, {.container = Opus, .rate = rate}).file));
    };
    EXPECT_GT(level(0), 0.1);
    EXPECT_LT(level(16'000), 0.001);
}

TEST(SoundBuilding, EachSpeakerKeepsItsChannel) {
    for (const int channels : {6, 8}) {
        const Bytes source = wav_of(tones(9600, channels), channels);
        const auto expect_in_order = [&](const Bytes& file, const std::string& what) {
            const Samples samples = ffmpeg_samples(file);
            for (int c = 0; c < channels; ++c) {
                EXPECT_NEAR(level_of(pitch_of(c), samples, c, channels), 0.5, 0.1) << what << ", channel " << c;
            }
        };
        for (const Container container : {Ogg, Opus, Wav}) {
            const Bytes product = build_sound(source, {.container = container}).file;
            expect_in_order(product, "writing " + std::to_string(static_cast<int>(container)));
            EXPECT_THAT(ffprobe(product, "stream=channel_layout"), HasSubstr(channels == 6 ? "=5.1\n" : "=7.1\n"));
        }
        for (const char* options : {"-f ogg", "-f opus", "-f flac", "-f wav"}) {
            expect_in_order(build_sound(ffmpeg(source, options), {.container = Wav}).file, options);
        }
    }
}

TEST(SoundBuilding, DownMixingFollowsTheSpeakersThatTheFileNames) {
    for (const std::string format : {"wav", "flac", "aiff"}) {
        // Left, right, centre and back centre, where four channels are usually quad.
        const Bytes source = ffmpeg(wav_of(tones(4800, 4), 4), "-af channelmap=0\\|1\\|2\\|3:4.0 -f " + format);
        const Samples stereo = built_samples(source, {.channels = 2});
        const double front = level_of(pitch_of(0), stereo, 0, 2);
        EXPECT_NEAR(level_of(pitch_of(0), stereo, 1, 2), 0, 1e-3) << format;
        EXPECT_NEAR(level_of(pitch_of(2), stereo, 1, 2) / front, std::sqrt(0.5), 1e-3) << format;
        EXPECT_NEAR(level_of(pitch_of(3), stereo, 0, 2) / front, 0.5, 1e-3) << format;
        EXPECT_THAT(build_sound(source, {}).warnings, ElementsAre(HasSubstr("FL FR FC BC"))) << format;
    }
}

TEST(SoundBuilding, AnAiffInFilmOrderIsReordered) {
    Bytes source = ffmpeg(wav_of({0.125, 0.25, 0.375, 0.5, 0.625, 0.75}, 6), "-f aiff");
    source[as_text(source).find("CHAN") + 9] = 123; // Left, centre, right, the surrounds, LFE.
    EXPECT_THAT(built_samples(source, {}), ElementsAre(0.125, 0.375, 0.25, 0.75, 0.5, 0.625));
}

TEST(SoundBuilding, MixingFullScaleGivesFullScale) {
    for (int from = 1; from <= max_standard_channels; ++from) {
        for (int to = 1; to <= max_standard_channels; ++to) {
            EXPECT_NEAR(peak_of(built_samples(wav_of(Samples(from, 1), from), {.channels = to})), 1, 1e-6);
        }
    }
}

TEST(SoundBuilding, DownMixingDropsTheLfe) {
    EXPECT_THAT(built_samples(wav_of({0, 0, 0, 1, 0, 0}, 6), {.channels = 2}), ElementsAre(0, 0));
}

TEST(SoundBuilding, ChannelsWithoutSpeakersPassThroughButDoNotMix) {
    const Bytes source = wav_of(tones(4800, 9), 9);
    for (const Container container : {Ogg, Opus, Wav}) {
        const Samples samples = ffmpeg_samples(build_sound(source, {.container = container}).file);
        EXPECT_NEAR(level_of(pitch_of(8), samples, 8, 9), 0.5, 0.1);
    }
    EXPECT_THAT(failure_of(source, {.channels = 2}), HasSubstr("which speakers"));
}

TEST(SoundBuilding, ResamplingKeepsPitchAndTiming) {
    for (const int rate : {8000, 22'050, 44'101, 96'000}) {
        const Samples wanted = tones(rate, 2, rate);
        const Samples made = built_samples(wav_of(tones(48'000, 2), 2), {.rate = rate});
        ASSERT_EQ(made.size(), wanted.size());
        const auto middle = [](const Samples& all) { return Samples(all.begin() + 4000, all.end() - 4000); };
        EXPECT_GT(signal_to_noise(middle(wanted), middle(made)), 80) << rate;
    }
    EXPECT_EQ(built_samples(wav_of({1}), {.rate = 8000}).size(), 1);
    EXPECT_THAT(built_samples(wav_of({}), {.rate = 8000}), IsEmpty());
}

TEST(SoundBuilding, ResamplingRemovesWhatTheNewRateCannotHold) {
    // Written for 3.2 kHz and played at 48, the tone is at 6 kHz, which at 8 kHz would fold back to 2.
    const Samples made = built_samples(wav_of(tones(48'000, 1, 3200)), {.rate = 8000});
    EXPECT_LT(level_of(2000, made, 0, 1, 8000), 1e-4);
}

TEST(SoundBuilding, NormalisingSetsThePeakAfterResampling) {
    for (const double level : {0.0, -1.0, -6.5, -47.0}) {
        const Samples made = built_samples(wav_of(noise(5000)), {.rate = 44'100, .peak_db = level});
        EXPECT_NEAR(20 * std::log10(peak_of(made)), level, 1e-5);
    }
    EXPECT_EQ(built_samples(wav_of(Samples(100)), {.peak_db = 0}), Samples(100));
}

TEST(SoundBuilding, ClippingIsAWarningAndNeverWrapsRound) {
    const Bytes source = wav_of({4, -4});
    const BuiltSound built = build_sound(source, {.container = Wav, .bits = 16});
    EXPECT_THAT(built.warnings, ElementsAre(HasSubstr("12.0 dB above full scale")));
    EXPECT_THAT(our_samples(built.file), ElementsAre(32767 / 32768.0F, -1));
    EXPECT_THAT(built_samples(source, {}), ElementsAre(4, -4));
}

TEST(SoundBuilding, TheSerialNumberComesFromTheContent) {
    const auto serial = [](const Bytes& source) {
        return std::string(as_text(build_sound(source, {}).file).substr(14, 4));
    };
    EXPECT_EQ(serial(wav_of(tones(500))), serial(wav_of(tones(500), 1, 48'000, std::string("note\0\0\0\0", 8))));
    EXPECT_NE(serial(wav_of(tones(500))), serial(wav_of(tones(501))));
}

} // namespace
} // namespace smelt::audio
