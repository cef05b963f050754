// Sounds through the real program.

#include "audio/sounds.hpp"
#include "cli/harness/scenario.hpp"

#include <filesystem>

namespace smelt::audio {
namespace {

struct SoundProject : test::Scenario {
    SoundProject() { write("content/Step.WAV", wav_of(tones(4410, 2, 44'100), 2, 44'100, sampler_chunk(441, 4409))); }
};

TEST_F(SoundProject, ASoundBecomesOggVorbis) {
    EXPECT_EQ(build({"--dry-run"}).at("/assets/0/products/0"), "Step.ogg");
    ASSERT_EQ(build({"--werror"}).status, 0);
    EXPECT_EQ(smelt({"dump", "--json", "game/pc/Step.ogg"}).at("/format"), "vorbis");
}

TEST_F(SoundProject, SettingsShapeTheProductAndDumpDescribesIt) {
    write("content/Step.WAV.asset", "container = 'wav'\nsample_rate = 22050\nchannel_count = 1\nbit_depth = 24\n"
                                    "normalize = true\npeak_db = -20\nloop_points = [100, 200]\n");
    ASSERT_EQ(build({"--werror"}).status, 0);
    const test::Result dump = smelt({"dump", "--json", "game/pc/Step.wav"});
    EXPECT_EQ(dump.at("/bit_depth"), "24");
    EXPECT_EQ(dump.at("/rate"), "22050");
    EXPECT_EQ(dump.at("/channels"), "1");
    EXPECT_EQ(dump.at("/frames"), "2205");
    EXPECT_EQ(dump.at("/seconds"), "0.1");
    EXPECT_EQ(dump.at("/loop"), R"({"end":100,"start":50})");
    EXPECT_NEAR(peak_of(ffmpeg_samples(as_bytes(read("game/pc/Step.wav")))), 0.1, 1e-6);
}

TEST_F(SoundProject, BadSettingsSayWhatIsAllowed) {
    for (const char* setting : {"bit_depth=12", "sample_rate=44", "loop_points=5,5", "loop_points=0.5"}) {
        const test::Result result = smelt({"convert", "content/Step.WAV", "-o", "a.wav", "--set", setting});
        EXPECT_NE(result.status, 0);
        EXPECT_THAT(result.err, HasSubstr("it takes")) << setting;
    }
}

TEST_F(SoundProject, TheBytesDependOnNeitherThreadsNorTheCpusMaths) {
    const test::Launch plain_maths{.environment = {{"GLIBC_TUNABLES", "glibc.cpu.hwcaps=-FMA,-AVX2"}}};
    for (const std::string name : {"a.ogg", "a.opus", "a.wav"}) {
        const auto convert = [&](const char* threads, const test::Launch& launch) {
            const test::Words words{
                "convert", "content/Step.WAV", "-o", name, "-j", threads, "--set", "sample_rate=32000",
                "--set",   "normalize=true"};
            EXPECT_EQ(smelt(words, launch).status, 0);
            return read(name);
        };
        EXPECT_EQ(convert("4", {}), convert("1", plain_maths)) << name;
    }
}

TEST_F(SoundProject, TheCorpusBuildsToTheRightLengths) {
    const auto corpus = test::corpus_path("audio");
    if (!corpus) GTEST_SKIP();
    std::filesystem::copy(*corpus, *this / "content");
    remove("content/SOURCES.md");
    ASSERT_EQ(build({"--werror"}).status, 0);
    for (const std::string& name : list("content")) {
        const std::string product = "game/pc/" + name.substr(0, name.rfind('.')) + ".ogg";
        EXPECT_EQ(ffmpeg_samples(as_bytes(read(product))).size(),
                  ffmpeg_samples(as_bytes(read("content/" + name))).size())
            << name;
    }
}

} // namespace
} // namespace smelt::audio
