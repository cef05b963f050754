// The texture compiler's platforms, presets and commands, as users meet them.

#include "cli/harness/scenario.hpp"

namespace smelt::test {
namespace {

using Textures = Scenario;

TEST_F(Textures, EveryPlatformWorksWithNoConfiguration) {
    write("content/wall.png", noise_png(1));
    write("content/glass.png", flat_png({9, 99, 199, 100}));
    write("content/wall_n.png", flat_png({128, 128, 255, 255}));
    write("content/wall_ao.png", flat_png({90, 90, 90, 255}));
    write("content/sky.HDR", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x80\x80\x85");
    ASSERT_EQ(build({"--platform", "pc", "--platform", "android", "--platform", "ios"}).counts(), "15 built");

    const auto formats = [&](const std::string& folder, const char* extension) {
        Words found;
        for (const char* stem : {"wall", "glass", "wall_n", "wall_ao", "sky"}) {
            found.push_back(smelt({"dump", "--json", folder + stem + extension}).at("/format"));
        }
        return found;
    };
    EXPECT_THAT(formats("game/pc/", ".dds"), ElementsAre("bc7", "bc7", "bc5", "bc4", "bc6h"));
    EXPECT_THAT(formats("game/android/", ".ktx2"), ElementsAre("etc2", "etc2a", "eac_rg", "eac_r", "rgb9e5"));
    EXPECT_THAT(formats("game/ios/", ".ktx2"), ElementsAre("astc4x4", "astc4x4", "astc4x4", "astc4x4", "rgb9e5"));

    const auto together = snapshot("game/ios");
    ASSERT_EQ(build({"--platform", "ios", "--force"}).counts(), "5 built");
    EXPECT_EQ(snapshot("game/ios"), together);
}

TEST_F(Textures, TheUiAndPixelPresetsAreLossless) {
    const Bytes image = png_of(
        7, 3, [](int x, int y) { return Rgba{9, 99, static_cast<std::uint8_t>(y), static_cast<std::uint8_t>(x)}; });
    write("icon.png", image);
    for (const auto& [preset, sampling] : {std::pair("ui", "linear"), std::pair("pixel", "nearest")}) {
        ASSERT_EQ(smelt({"convert", "icon.png", "-o", "icon.ktx2", "--preset", preset}).status, 0);
        EXPECT_EQ(smelt({"compare", "--json", "icon.png", "icon.ktx2"}).at("/largest_difference/all"), "0.0");
        const Result dump = smelt({"dump", "--json", "icon.ktx2"});
        EXPECT_EQ(dump.at("/mips"), "1");
        EXPECT_EQ(dump.at("/metadata/sampling"), sampling);
    }
}

TEST_F(Textures, ADdsSourceKeepsItsBlocksAndDecodesToPng) {
    write("a.png", noise_png(1));
    ASSERT_EQ(smelt({"convert", "a.png", "-o", "content/a.dds", "--set", "format=bc1"}).status, 0);
    ASSERT_EQ(build().status, 0);
    EXPECT_EQ(read("game/pc/a.dds").substr(128), read("content/a.dds").substr(128));

    ASSERT_EQ(smelt({"convert", "content/a.dds", "-o", "back.png"}).status, 0);
    EXPECT_EQ(smelt({"compare", "--json", "back.png", "content/a.dds"}).at("/psnr/all"), "null");
}

TEST_F(Textures, APackedTextureFollowsEveryFileThatItReads) {
    configure("[[rule]]\nmatch = 'parts/*'\nignore = true\n");
    write("content/parts/ao.png", flat_png({10, 10, 10, 255}));
    write("content/parts/rough.png", flat_png({20, 20, 20, 255}));
    write("content/rock.asset", "source = 'parts/ao.png'\npreset = 'data'\nchannels = ['r', 'Rough.PNG']\n");
    ASSERT_EQ(build().counts(), "1 built");
    write("content/parts/rough.png", flat_png({30, 30, 30, 255}));
    EXPECT_EQ(build().at("/assets/0/reason"), "content/parts/rough.png changed");
    EXPECT_EQ(decode_dds(as_bytes(read("game/pc/rock.dds"))).front(), (Rgba{10, 30, 0, 255}));
    EXPECT_EQ(smelt({"deps", "--json", "content/parts/rough.png"}).at("/assets/0/used_by/0/name"), "rock");
}

TEST_F(Textures, ExplainShowsTheCandidatesOfAuto) {
    write("content/a.png", noise_png(1));
    write("content/a.png.asset", "format = 'auto'\nmin_psnr = 99\n");
    ASSERT_EQ(build().status, 0);
    const Result explained = smelt({"explain", "a.png"});
    EXPECT_THAT(explained.out, testing::ContainsRegex("bc1 takes 4 bits a texel, [0-9.]+ dB: below min_psnr"));
    EXPECT_THAT(explained.out, HasSubstr("rgba8 takes 32 bits a texel, lossless: chosen"));
}

TEST_F(Textures, CompareEncodesLinearLightForAnSrgbTexture) {
    write("sky.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x80\x80\x7f");
    ASSERT_EQ(smelt({"convert", "sky.hdr", "-o", "sky.dds", "--preset", "ui"}).status, 0);
    EXPECT_GT(std::stod(smelt({"compare", "--json", "sky.hdr", "sky.dds"}).at("/psnr/all")), 54);
}

TEST_F(Textures, CompareGivesPsnrByChannelAndAPicture) {
    write("a.png", flat_png({100, 100, 100, 255}));
    write("b.png", flat_png({101, 110, 100, 255}));
    write("small.png", flat_png({}, 3, 2));
    write("expected.png", flat_png({8, 80, 0, 255}));
    const Result result = smelt({"compare", "a.png", "b.png", "-o", "diff.png"});
    EXPECT_THAT(result.out, testing::ContainsRegex("r +48.13 dB +1/255\ng +28.13 dB +10/255\nb +inf.*\nall +32.86 dB"));
    EXPECT_EQ(smelt({"compare", "--json", "diff.png", "expected.png"}).at("/largest_difference/all"), "0.0");

    const Result mismatch = smelt({"compare", "a.png", "small.png"});
    EXPECT_EQ(mismatch.status, 1);
    EXPECT_THAT(mismatch.err, HasSubstr("'a.png' is 8x8, but 'small.png' is 3x2"));
    EXPECT_EQ(smelt({"compare", "a.png"}).status, 2);
    EXPECT_EQ(smelt({"compare", "a.png", "b.png", "-o", "b.png"}).status, 2);
}

} // namespace
} // namespace smelt::test
