#include "audio/sounds.hpp"

#include "base/byte_io.hpp"

#include <cmath>
#include <random>

namespace smelt::audio {
namespace {

const std::vector<std::string> every_container{
    "-f wav", "-f wav -rf64 always", "-f aiff", "-f flac", "-f ogg", "-f opus", "-f mp3"};

void overwrite(Bytes& file, std::size_t offset, std::string_view bytes) {
    std::ranges::copy(bytes, file.begin() + static_cast<std::ptrdiff_t>(offset));
}

TEST(SoundReading, LosslessFilesGiveTheSamplesThatFfmpegFinds) {
    const Bytes source = wav_of(tones(5001, 2), 2);
    for (const char* options :
         {"-f wav -c pcm_u8", "-f wav -c pcm_s16le", "-f wav -c pcm_s24le", "-f wav -c pcm_s32le",
          "-f wav -c pcm_f64le", "-f wav -rf64 always", "-f wav -c pcm_mulaw", "-f wav -seekable 0",
          "-f aiff -c pcm_s24be", "-f aiff -c pcm_f32be", "-f aiff -c pcm_s16le", "-f flac", "-f flac -seekable 0"}) {
        const Bytes file = ffmpeg(source, options);
        EXPECT_EQ(our_samples(file), ffmpeg_samples(file)) << options;
    }
}

TEST(SoundReading, LossyFilesGiveTheLengthAndTimingOfTheirSource) {
    const Samples signal = tones(50'001, 2);
    for (const char* options : {"-f ogg", "-f opus", "-f mp3", "-f mp3 -q:a 2 -id3v2_version 0"}) {
        const Samples decoded = our_samples(ffmpeg(wav_of(signal, 2), options));
        ASSERT_EQ(decoded.size(), signal.size()) << options;
        EXPECT_GT(signal_to_noise(signal, decoded), 20) << options;
    }
}

TEST(SoundReading, OpusIsReadAt48KilohertzWhateverItsSourceWas) {
    const Bytes file = ffmpeg(wav_of(tones(4000, 1, 16'000), 1, 16'000), "-f opus");
    EXPECT_EQ(open_source(file).sound.rate, 48'000);
    EXPECT_EQ(our_samples(file).size(), 12'000);
}

TEST(SoundReading, AnMp3ThatStatesNoLengthIsReadToItsEnd) {
    Samples signal = tones(4800);
    signal.resize(96'000); // The frames of silence are much smaller than the first ones.
    const Bytes file = ffmpeg(wav_of(signal), "-f mp3 -q:a 2 -write_xing 0");
    EXPECT_EQ(our_samples(file).size(), ffmpeg_samples(file).size());
}

TEST(SoundReading, AdpcmLosesThePaddingOfItsLastBlock) {
    for (const std::string codec : {"adpcm_ms", "adpcm_ima_wav"}) {
        Bytes file = ffmpeg(wav_of(tones(5000)), "-f wav -c " + codec);
        const std::size_t stated_length = as_text(file).find("fact") + 8;
        overwrite(file, stated_length, "\x88\x13");
        EXPECT_EQ(our_samples(file).size(), 5000) << codec;
        overwrite(file, stated_length, "\x01\x01");
        EXPECT_EQ(our_samples(file).size(), ffmpeg_samples(file).size()) << codec;
    }
}

TEST(SoundReading, AnId3TagMayStandBeforeFlac) {
    const Bytes flac = ffmpeg(wav_of(tones(100)), "-f flac");
    Bytes tagged{'I', 'D', '3', 3, 0, 0, 0, 0, 0, 2, 0, 0};
    append(tagged, flac);
    EXPECT_EQ(our_samples(tagged), our_samples(flac));
}

TEST(SoundReading, OtherFilesAreNoSounds) {
    for (const char* text : {"", "ID3 tags are described here", "\xff\xfeH\x01i\x01", "\xff\xd8\xff\xe0JFIF",
                             "RIFF....WEBPVP8 ", "OggS........................\x80theora"}) {
        EXPECT_FALSE(identify(as_bytes(text))) << text;
    }
    EXPECT_THAT(failure_of(as_bytes("hello")), HasSubstr("this is no WAV"));
}

TEST(SoundReading, EveryTruncationIsAnError) {
    for (const std::string& options : every_container) {
        const Bytes file = ffmpeg(wav_of(tones(3000)), options);
        for (std::size_t size = 0; size < file.size(); size += size < 200 ? 1 : 7) {
            ASSERT_NE(failure_of(std::span(file).first(size)), "") << options << " cut to " << size;
        }
    }
}

TEST(SoundReading, DamageGivesAnErrorOrASoundAndNothingElse) {
    std::mt19937 random(1);
    for (const std::string& options : every_container) {
        const Bytes file = ffmpeg(wav_of(tones(1000, 2), 2), options);
        for (int trial = 0; trial < 200; ++trial) {
            Bytes damaged = file;
            damaged[random() % std::min<std::size_t>(file.size(), trial % 2 == 0 ? 100 : SIZE_MAX)] = random();
            EXPECT_NO_THROW(failure_of(damaged)) << options;
        }
    }
}

TEST(SoundReading, ChecksumsCatchDamageInFlacAndOgg) {
    for (const char* options : {"-f flac", "-f ogg", "-f opus"}) {
        Bytes file = ffmpeg(wav_of(tones(20'000)), options);
        file[file.size() - 100] ^= 1;
        EXPECT_THAT(failure_of(file), HasSubstr("damaged")) << options;
    }
}

TEST(SoundReading, JoinedOggFilesAreRefusedRatherThanCutShort) {
    Bytes file = build_sound(wav_of(tones(100)), {}).file;
    append(file, build_sound(wav_of(tones(200)), {}).file);
    EXPECT_THAT(failure_of(file), HasSubstr("several streams"));
}

TEST(SoundReading, HeadersThatClaimTooMuchAreErrors) {
    Bytes wav = wav_of(tones(10));
    overwrite(wav, 40, "\xf0\xff\xff\x7f");
    EXPECT_THAT(failure_of(wav), HasSubstr("claims 2147483632 bytes of samples, but holds 40"));

    Bytes flac = ffmpeg(wav_of(tones(10)), "-f flac");
    overwrite(flac, 22, "\x10");
    EXPECT_THAT(failure_of(flac), HasSubstr("but holds 10"));
    flac[21] |= 0x0f;
    EXPECT_THAT(failure_of(flac), HasSubstr("over 12 hours"));

    EXPECT_THAT(failure_of(wav_of(tones(10), 1, 1)), HasSubstr("the sample rate is 1 Hz"));
    EXPECT_THAT(failure_of(wav_of(tones(1, 65), 65)), HasSubstr("65 channels"));
}

TEST(SoundReading, ASampleThatIsNoNumberIsNamed) {
    for (const float bad : {NAN, -HUGE_VALF, 1e30F}) {
        Samples samples = tones(6000, 2);
        samples[5000 * 2 + 1] = bad;
        EXPECT_THAT(failure_of(wav_of(samples, 2), {}), HasSubstr("frame 5000 has the sample"));
    }
}

} // namespace
} // namespace smelt::audio
