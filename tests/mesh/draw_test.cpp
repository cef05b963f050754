#include "mesh/draw.hpp"
#include "mesh/shapes.hpp"

namespace smelt::test {
namespace {

const int size = View().size, middle = size / 2;

const std::uint8_t* pixel(const Bytes& picture, int x, int y) {
    return &picture.at(4 * (y * size + x));
}

int coverage(const Bytes& picture) {
    int covered = 0;
    for (std::size_t i = 3; i < picture.size(); i += 4) covered += picture[i] != 0;
    return covered;
}

TEST(Mesa, ShadesASphereFromTheFilesOwnBuffersInEveryFormat) {
    for (const double bits : {0, 8, 16, 32}) {
        // The cube is hidden inside. It moves the sphere off the start of both buffers.
        Scene scene = scene_of({cube(), sphere(64)});
        scene.nodes[0].local.scale = {0.1F, 0.1F, 0.1F};
        const Bytes picture =
            draw(built(scene, {{"position_bits", bits}, {"normal_bits", bits}, {"uv_bits", bits}}), {});
        EXPECT_NEAR(coverage(picture), size * size * 0.785, 30);
        for (int y = 8; y < size - 8; ++y) {
            const double height = 1 - (y + 0.5) * 2 / size;
            EXPECT_NEAR(pixel(picture, middle, y)[0], 255 * std::sqrt(1 - height * height), 4);
            EXPECT_NEAR(pixel(picture, middle, y)[2], 255 * std::acos(height) / std::acos(-1), 2);
        }
    }
}

TEST(Mesa, LightsGreenInANormalMapFromAboveEvenWhereItIsMirrored) {
    Subset wall = square(2);
    for (Vec2& uv : wall.uv_sets[0]) uv[0] = std::abs(uv[0] - 0.5F);
    const Bytes file = built(scene_of({wall}));
    const Bytes green = draw(file, {.towards_light = {0, 1, 0}, .bumps = {128, 204, 230, 255}});
    EXPECT_NEAR(pixel(green, 10, 32)[0], 0.6 * 255, 2);
    EXPECT_NEAR(pixel(green, 54, 32)[0], 0.6 * 255, 2);
    const Bytes red = draw(file, {.towards_light = {1, 0, 0}, .bumps = {204, 128, 230, 255}});
    EXPECT_EQ(pixel(red, 10, 32)[0], 0);
    EXPECT_NEAR(pixel(red, 54, 32)[0], 0.6 * 255, 2);
}

TEST(Mesa, DrawsTheLevelThatTheDistancePicks) {
    const Bytes file = built(scene_of({sphere(64)}), {{"lod_ratios", 0.02}, {"lod_ranges", Numbers{10, 20}}});
    const int finest = coverage(draw(file, {.distance = 9}));
    EXPECT_THAT(coverage(draw(file, {.distance = 10})),
                testing::AllOf(testing::Lt(finest - 30), testing::Gt(finest * 0.85)));
    EXPECT_EQ(coverage(draw(file, {.distance = 20})), 0);
}

} // namespace
} // namespace smelt::test
