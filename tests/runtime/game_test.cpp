// The sample game, drawn by Mesa.

#include "runtime/picture.hpp"
#include "runtime/programs.hpp"

namespace smelt::test {
namespace {

bool is_sky(const Rgba& pixel) {
    return std::abs(pixel[0] - 158) < 3 && std::abs(pixel[1] - 184) < 3 && std::abs(pixel[2] - 209) < 3;
}

bool is_magenta(const Rgba& pixel) {
    return pixel[0] > 2 * pixel[1] + 40 && pixel[2] > 2 * pixel[1] + 40;
}

struct Game : Demo {
    void SetUp() override { ASSERT_EQ(smelt({"pack"}).status, 0); }

    Picture draw(Words words, const std::string& data = "packs/pc") {
        words.insert(words.begin(),
                     {built_program("smelt-game"), data, "--screenshot", "a.bmp", "--width", "320", "--height", "240"});
        const Result result = run_in(*this, words);
        EXPECT_EQ(result.status, 0) << result.out;
        printed = result.out;
        return Picture(read("a.bmp"));
    }

    std::string printed;
};

TEST_F(Game, DrawsALitTexturedYardAtSeveralLevelsOfDetail) {
    const Picture yard = draw({});
    EXPECT_THAT(printed, testing::ContainsRegex("level 0: [0-9]+ triangles\nlevel 1: [0-9]+ triangles\nlevel 2: "));
    EXPECT_GT(yard.count([](auto& p) { return p[1] > p[0] + 25 && p[1] > p[2] + 25; }), 100) << "ferns";
    EXPECT_GT(yard.count([](auto& p) { return p[0] > p[2] + 60; }), 1000) << "crates";
    EXPECT_GT(yard.count([](auto& p) { return p[0] < 170 && p[1] > 215 && p[2] > 215; }), 10) << "the robot's eyes";
    int joints_between_cobbles = 0;
    for (int x = 1; x < yard.width; ++x)
        joints_between_cobbles += yard.at(x, 230)[1] < yard.at(x - 1, 230)[1] - 15 ? 1 : 0;
    EXPECT_GT(joints_between_cobbles, 8);
    EXPECT_EQ(yard.pixels, draw({}, "game/pc").pixels);
}

TEST_F(Game, APatchShowsOnTheRobotWithALitAndAShadedSide) {
    EXPECT_EQ(draw({}).count(is_magenta), 0);
    write("content/robot_shell.png", flat_png({255, 0, 255, 255}));
    smelt({"pack", "--patch-from", "packs"});
    const Picture painted = draw({});
    EXPECT_GT(painted.count([](auto& p) { return is_magenta(p) && p[0] > 220; }), 150);
    EXPECT_GT(painted.count([](auto& p) { return is_magenta(p) && p[0] < 170; }), 50);
}

TEST_F(Game, SkinsAndBlendsTwoClips) {
    const auto posed = [&](const char* blend) {
        return draw({"--show", "robot.mesh", "--clip", "robot/walk.anim", "--clip", "robot/wave.anim", "--yaw", "0",
                     "--time", "0.3", "--blend", blend});
    };
    const auto hand_height = [](const Picture& picture) {
        // The hand that waves is the leftmost thing once it is raised.
        for (int x = 0;; ++x) {
            for (int y = 0; y < picture.height; ++y) {
                if (!is_sky(picture.at(x, y))) return picture.height - y;
            }
        }
    };
    const Picture walking = posed("0"), between = posed("0.5"), waving = posed("1");
    EXPECT_GT(walking.differences(between), 1000);
    EXPECT_LT(hand_height(between) + 10, hand_height(waving));
    EXPECT_EQ(waving.differences(draw({"--show", "robot/wave.anim", "--yaw", "0", "--time", "0.3"})), 0);
}

TEST_F(Game, ACompressedMeshLooksLikeAPlainOne) {
    const Picture plain = draw({"--show", "robot/walk.anim", "--time", "0.2"});
    smelt({"pack", "--set", "mesh_compression=true", "--set", "codec=keyframe"});
    EXPECT_LT(plain.count(is_sky), 320 * 240 - 4000);
    EXPECT_LT(plain.differences(draw({"--show", "robot/walk.anim", "--time", "0.2"})), 40);
}

TEST_F(Game, ShowsATextureOfEachPlatformUpright) {
    write("content/flag.png", png_of(64, 64, [](int x, int y) {
              return x < 32 && y < 32 ? Rgba{200, 40, 40, 255} : Rgba{40, 40, 200, 255};
          }));
    build({"--platform", "pc", "--platform", "android", "--platform", "ios"});
    for (const auto& [platform, name] : {std::pair("pc", "flag.dds"), {"android", "flag.ktx2"}, {"ios", "flag.ktx2"}}) {
        const Picture flag = draw({"--show", name, "--skip-mips", "1"}, std::string("game/") + platform);
        EXPECT_NEAR(flag.at(110, 60)[0], 200, 8) << platform;
        EXPECT_NEAR(flag.at(110, 180)[2], 200, 8) << platform;
        EXPECT_NEAR(flag.at(210, 60)[0], 40, 8) << platform;
    }
}

TEST_F(Game, ShowsAMaterialAndASkeletonAndSaysWhatIsMissing) {
    const Rgba wood = draw({"--show", "yard/crate.material"}).at(170, 100);
    EXPECT_GT(wood[0], wood[2] + 30);
    EXPECT_LT(draw({"--show", "robot.skeleton"}).count(is_sky), 320 * 240 - 300);
    const Result missing =
        run_in(*this, {built_program("smelt-game"), "packs/pc", "--screenshot", "a.bmp", "--show", "none.mesh"});
    EXPECT_EQ(missing.status, 1);
    EXPECT_THAT(missing.out, HasSubstr("none.mesh: there is no such product"));
}

} // namespace
} // namespace smelt::test
