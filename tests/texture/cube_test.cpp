#include "compiling.hpp"

#include <cmath>

namespace smelt::test {
namespace {

using Vector = std::array<double, 3>;

/// The table "Selection of cube map images" in OpenGL's specification, turned round.
Vector direction_of(int face, int x, int y, int size) {
    const double s = (2 * x + 1.0) / size - 1, t = (2 * y + 1.0) / size - 1, length = std::hypot(s, t, 1);
    const Vector v =
        std::array<Vector, 6>{{{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}}.at(face);
    return {v[0] / length, v[1] / length, v[2] / length};
}

Pixel8 color_of(Vector v) {
    const auto channel = [](double part) { return static_cast<std::uint8_t>(std::lround(127.5 + 127.5 * part)); };
    return {channel(v[0]), channel(v[1]), channel(v[2]), 255};
}

Image face_of_directions(int face, int size) {
    return paint({size, size}, [&](int x, int y) { return color_of(direction_of(face, x, y, size)); });
}

/// Every texel of the cube shows its own direction.
void expect_directions(const Product& cube, int size, int tolerance = 0) {
    ASSERT_TRUE(cube.layout().cube);
    for (int face = 0; face < 6; ++face) {
        EXPECT_LE(largest_difference(cube.pixels(0, face), pixels_of(face_of_directions(face, size).view())), tolerance)
            << face;
    }
}

/// `cells` has a face's number for each cell of the grid, or '.'; '@' is the last face upside down.
Image unfolded(const std::vector<std::string>& cells) {
    return paint({8 * static_cast<int>(cells[0].size()), 8 * static_cast<int>(cells.size())}, [&](int x, int y) {
        const char cell = cells[y / 8][x / 8];
        if (cell == '.') return Pixel8{};
        return color_of(cell == '@' ? direction_of(5, 7 - x % 8, 7 - y % 8, 8)
                                    : direction_of(cell - '0', x % 8, y % 8, 8));
    });
}

TEST(Cube, ComesFromCrossesAndStrips) {
    for (const auto& cells : std::vector<std::vector<std::string>>{
             {".2..", "1405", ".3.."}, {".2.", "140", ".3.", ".@."}, {"012345"}, {"0", "1", "2", "3", "4", "5"}}) {
        const Product cube = compile_plainly(unfolded(cells), "shape=cube");
        expect_directions(cube, 8);
        EXPECT_EQ(cube.layout().alpha, texture::AlphaMode::Opaque);
    }
}

TEST(Cube, ComesFromAPanorama) {
    const Image panorama = paint({128, 64}, [](int x, int y) {
        const double around = M_PI * ((x + 0.5) / 64 - 1), from_top = M_PI * (y + 0.5) / 64;
        return color_of(
            {std::sin(from_top) * std::sin(around), std::cos(from_top), std::sin(from_top) * std::cos(around)});
    });
    expect_directions(compile_plainly(panorama, "shape=cube container=ktx2"), 32, 2);
}

TEST(Cube, ComesFromSixFilesAndSurvivesKeeping) {
    Neighbours files;
    for (int face = 0; face < 6; ++face) files["f" + std::to_string(face)] = write_png(face_of_directions(face, 8));
    const Product cube = compile_plainly(face_of_directions(0, 8), "shape=cube files=f0,f1,f2,f3,f4,f5", files);
    expect_directions(cube, 8);
    expect_directions(compile(cube.file, "format=keep container=ktx2"), 8);
    expect_directions(compile(compile(cube.file, "container=png").file, "format=rgba8 shape=cube"), 8);
    EXPECT_THAT(error_compiling(noise({8, 8}), "shape=cube files=f0,f1", files), HasSubstr("list six"));
}

TEST(Array, ComesFromAStripOrFilesAndEachLayerHasItsOwnMips) {
    const auto color = [](int layer) { return Pixel8{static_cast<std::uint8_t>(80 * layer), 0, 0, 255}; };
    const Image strip = paint({4, 12}, [&](int, int y) { return color(y / 4); });
    const Product array = compile_plainly(strip, "shape=array filter=lanczos");
    ASSERT_EQ(array.layout().layers, 3);
    for (int layer = 0; layer < 3; ++layer) EXPECT_THAT(array.pixels(1, layer), Each(color(layer)));
    EXPECT_EQ(compile_plainly(strip, "shape=array layers=2").layout().extent, (Extent{4, 6}));

    const Neighbours files{{"a", write_png(flat({4, 12}, color(1)))}, {"b", write_png(flat({4, 12}, color(2)))}};
    EXPECT_THAT(compile_plainly(strip, "shape=array files=b,a,b", files).pixels(2, 1), Each(color(1)));
    const Neighbours floats{{"f", float_file({4, 12}, [](int, int) { return 1.0f; })}};
    EXPECT_THAT(error_compiling(strip, "shape=array files=f", floats),
                HasSubstr("only one of them holds linear light"));
}

Product prefiltered(int size, const std::string& prefilter, const std::function<double(Vector)>& light) {
    const Bytes strip =
        float_file({size, 6 * size}, [&](int x, int y) { return light(direction_of(y / size, x, y % size, size)); });
    return compile(strip, "format=r16f shape=cube prefilter=" + prefilter);
}

/// Checks one level against `expected` everywhere.
void expect_light(const Product& cube, int level, const std::function<double(Vector)>& expected, double tolerance) {
    const int size = mip_extent(cube.layout().extent, level).width;
    double worst = 0;
    for (int face = 0; face < 6; ++face) {
        const auto values = cube.values(level, face);
        for (int i = 0; i < size * size; ++i) {
            worst = std::max(worst, std::abs(values[4 * i] - expected(direction_of(face, i % size, i / size, size))));
        }
    }
    EXPECT_LE(worst, tolerance) << "level " << level;
}

TEST(Prefilter, CosineGivesTheIrradianceOfASky) {
    const Product cube = prefiltered(16, "cosine", [](Vector v) { return v[1] > 0 ? 1 : 0; });
    for (const int level : {0, 2}) expect_light(cube, level, [](Vector v) { return (1 + v[1]) / 2; }, 0.01);
}

TEST(Prefilter, GgxMakesMipsForASourceThatHasNone) {
    const Bytes cube = compile_plainly(unfolded({"012345"}), "shape=cube mips=false").file;
    EXPECT_EQ(compile(cube, "format=keep mips=keep prefilter=ggx").layout().levels, 4);
}

TEST(Prefilter, GgxBlursEachLevelByItsRoughness) {
    // A lobe scales a pattern of degree two by the lobe's mean of the second Legendre polynomial.
    const auto pattern = [](Vector v) { return 3 * v[0] * v[1] + 1.5 * v[2] * v[2] - 0.5; };
    const Product cube = prefiltered(64, "ggx", [&](Vector v) { return 2 + pattern(v); });
    for (int level = 0; level < 7; ++level) {
        const double alpha = std::pow(level / 6.0, 2);
        double sum = level == 0 ? 1 : 0, total = sum;
        for (int i = 0; i < 20000 && level > 0; ++i) {
            const double angle = M_PI / 2 * (i + 0.5) / 20000, half = std::cos(angle / 2);
            const double weight =
                std::cos(angle) * std::sin(angle) / std::pow(half * half * (alpha * alpha - 1) + 1, 2);
            sum += weight * (1.5 * std::pow(std::cos(angle), 2) - 0.5);
            total += weight;
        }
        expect_light(cube, level, [&](Vector v) { return 2 + pattern(v) * sum / total; }, 0.02);
    }
}

} // namespace
} // namespace smelt::test
