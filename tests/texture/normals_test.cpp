#include "support/files.hpp"
#include "texture/normals.hpp"
#include "writers.hpp"

#include <gtest/gtest.h>

#include <filesystem>

namespace smelt::test {
namespace {

using namespace texture;

constexpr Extent size{64, 64};

bool passes(const Image& image) {
    return survey_normals(image.view()).holds_normals;
}

Image edited_bumps(const std::function<void(Pixel8&, int x)>& edit) {
    Pixels pixels = pixels_of(bumps(size).view());
    return paint(size, [&](int x, int y) {
        edit(pixels[y * size.width + x], x);
        return pixels[y * size.width + x];
    });
}

TEST(NormalSurvey, PassesNormalMapsAtAnyDepth) {
    for (const Depth depth : {Depth::U8, Depth::U16, Depth::F32}) {
        EXPECT_TRUE(passes(convert_depth(bumps(size).view(), depth)));
    }
    EXPECT_TRUE(passes(flat({1, 1}, {128, 128, 255, 255})));
    EXPECT_TRUE(passes(flat(size, {218, 128, 218, 255})));
}

TEST(NormalSurvey, AllowsForJpegNoise) {
    EXPECT_TRUE(passes(read_image(write_jpeg(bumps(size), {.quality = 30})).image));
}

TEST(NormalSurvey, PassesObjectSpaceMaps) {
    EXPECT_TRUE(passes(edited_bumps([](Pixel8& p, int x) { p[2] = x % 2 ? p[2] : 255 - p[2]; })));
}

TEST(NormalSurvey, IgnoresUnusedAreas) {
    for (const Pixel8 unused : {Pixel8{0, 0, 0, 255}, {128, 128, 128, 255}, {255, 255, 255, 255}, {9, 200, 9, 0}}) {
        EXPECT_TRUE(passes(edited_bumps([&](Pixel8& p, int x) { p = x < 32 ? p : unused; })));
    }
    EXPECT_TRUE(passes(edited_bumps([](Pixel8& p, int) { p[3] = 0; })));
}

TEST(NormalSurvey, RecognisesMapsWithOnlyTwoChannels) {
    for (const std::uint8_t blue : {0, 128, 255}) {
        const NormalSurvey survey = survey_normals(edited_bumps([&](Pixel8& p, int) { p[2] = blue; }).view());
        EXPECT_TRUE(survey.holds_normals);
        EXPECT_EQ(survey.blue_filler, blue / 255.0f);
    }
    EXPECT_FALSE(survey_normals(bumps(size).view()).blue_filler);
}

TEST(NormalSurvey, FailsEveryFlatGrey) {
    for (int value = 0; value < 256; ++value) {
        const auto grey = static_cast<std::uint8_t>(value);
        EXPECT_FALSE(passes(flat({4, 4}, {grey, grey, grey, 255}))) << value;
    }
}

TEST(NormalSurvey, FailsColours) {
    EXPECT_FALSE(passes(noise(size)));
    EXPECT_FALSE(passes(gradient(size)));
    for (const Pixel8 color : {Pixel8{255, 0, 0, 255}, {0, 0, 255, 255}, {200, 190, 180, 255}, {255, 128, 0, 255}}) {
        EXPECT_FALSE(passes(flat(size, color))) << testing::PrintToString(color);
    }
}

TEST(NormalSurvey, TellsRealNormalMapsFromOtherArt) {
    const auto folder = corpus_path("textures");
    if (!folder) GTEST_SKIP();
    for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
        const std::string path = entry.path();
        if (!path.ends_with(".png")) continue;
        EXPECT_EQ(passes(read_image(load(path)).image), path.ends_with("_ddn.png")) << path;
    }
}

} // namespace
} // namespace smelt::test
