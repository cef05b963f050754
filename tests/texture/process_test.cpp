#include "compiling.hpp"

#include <cmath>
#include <numeric>

namespace smelt::test {
namespace {

const std::vector<std::string> filters{"box", "triangle", "cubic", "lanczos", "kaiser"};

Pixel8 grey(int value, int alpha = 255) {
    const auto level = static_cast<std::uint8_t>(value);
    return {level, level, level, static_cast<std::uint8_t>(alpha)};
}

Image stripes() {
    return paint({16, 16}, [](int x, int) { return grey(x % 2 * 255); });
}

/// Thin green blades on transparent black.
Image grass() {
    return paint({128, 128}, [](int x, int y) {
        const double edge = std::sin(x * 0.9 + 2 * std::sin(y * 0.11)) + 0.4 * std::sin(x * 0.23 + y * 0.31) - 0.7;
        const auto alpha = static_cast<std::uint8_t>(std::clamp(128 + 600 * edge, 0.0, 255.0));
        return alpha > 0 ? Pixel8{40, 200, 60, alpha} : Pixel8{};
    });
}

double share_above(const Pixels& pixels, double threshold) {
    return static_cast<double>(
               std::ranges::count_if(pixels, [&](Pixel8 pixel) { return pixel[3] > threshold * 255; })) /
           pixels.size();
}

TEST(Filters, AllAverageInLinearLightAndKeepFlatColours) {
    for (const std::string& filter : filters) {
        EXPECT_THAT(compile(stripes(), "format=rgba8 filter=" + filter).pixels(1), Each(grey(188))) << filter;
        const Product flat_product = compile(flat({37, 301}, {7, 99, 250, 130}), "format=rgba8 filter=" + filter);
        for (int level = 1; level < 9; ++level)
            EXPECT_THAT(flat_product.pixels(level), Each(Pixel8{7, 99, 250, 130})) << filter;
    }
}

TEST(Filters, AnyGammaReplacesTheSrgbCurve) {
    EXPECT_THAT(compile(stripes(), "format=rgba8 gamma=2.2").pixels(1), Each(grey(186)));
    EXPECT_THAT(compile(stripes(), "format=rgba8 gamma=1.5").pixels(2), Each(grey(161)));
    EXPECT_NEAR(compile(stripes(), "format=r16 gamma=2").values(1).front(), std::sqrt(0.5), 1e-4);
}

/// What halving makes of one column, from the new texel that holds it outward. It is negative, as only then do lobes
/// of both signs survive.
std::vector<double> impulse_response(const std::string& settings) {
    const Bytes file = float_file({32, 2}, [](int x, int) { return x == 16 ? -1.0f : 0.0f; });
    const auto values = compile(file, "format=r16f " + settings).values(1);
    return {-values[4 * 8], -values[4 * 7], -values[4 * 9], -values[4 * 6], -values[4 * 10], -values[4 * 5]};
}

/// The same from a filter's formula, at distances of 1/4, 3/4 and so on.
std::vector<double> normalised(const std::function<double(double)>& formula) {
    std::vector<double> taps(6);
    for (int i = 0; i < 6; ++i) taps[i] = formula(0.25 + 0.5 * i);
    const double total = 2 * std::accumulate(taps.begin(), taps.end(), 0.0);
    for (double& tap : taps) tap /= total;
    return taps;
}

TEST(Filters, FollowTheirFormulas) {
    const auto near = [](const std::vector<double>& taps) {
        return testing::Pointwise(testing::DoubleNear(1e-3), taps);
    };
    const auto sinc = [](double x) { return std::sin(M_PI * x) / (M_PI * x); };
    const auto kaiser = [&](double alpha, double stretch) {
        return normalised([=](double middle) {
            double sum = 0;
            for (int i = 0; i < 100; ++i) {
                const double x = middle + (i - 49.5) / 200;
                sum += sinc(x * stretch) * std::cyl_bessel_i(0, alpha * std::sqrt(1 - x * x / 9));
            }
            return sum;
        });
    };
    EXPECT_THAT(impulse_response("filter=triangle"), near({0.375, 0.125, 0, 0, 0, 0}));
    EXPECT_THAT(impulse_response("filter=cubic"), near({0.3911, 0.1280, -0.0117, -0.0074, 0, 0}));
    EXPECT_THAT(impulse_response("filter=lanczos"), near(normalised([&](double x) { return sinc(x) * sinc(x / 3); })));
    EXPECT_THAT(impulse_response("filter=kaiser"), near(kaiser(4, 1)));
    EXPECT_THAT(impulse_response("filter=kaiser kaiser_alpha=40 kaiser_stretch=2"), near(kaiser(40, 2)));
}

TEST(Filters, EachAxisHasItsOwnEdge) {
    const Image last_lines = paint({8, 8}, [](int x, int y) {
        return Pixel8{static_cast<std::uint8_t>(x == 7 ? 240 : 0), static_cast<std::uint8_t>(y == 7 ? 240 : 0), 0, 255};
    });
    const auto corner = [&](const std::string& edges) {
        return compile_plainly(last_lines, "filter=triangle " + edges).pixels(1).front();
    };
    EXPECT_EQ(corner(""), (Pixel8{30, 30, 0, 255}));
    EXPECT_EQ(corner("wrap_x=clamp"), (Pixel8{0, 30, 0, 255}));
    EXPECT_EQ(corner("wrap_y=mirror"), (Pixel8{30, 0, 0, 255}));
    EXPECT_EQ(corner("wrap_x=border wrap_y=clamp border_color=0,0,1,1"), (Pixel8{0, 0, 32, 255}));
    EXPECT_EQ(corner("wrap_x=clamp wrap_y=border border_color=0,0,1,1"), (Pixel8{0, 0, 32, 255}));
}

TEST(Filters, ATransparentBorderLeavesAnOpaqueImageOpaque) {
    const Product product = compile(gradient({8, 8}), "filter=triangle wrap_x=border wrap_y=border");
    EXPECT_THAT(product.pixels(1), Each(ElementsAre(testing::_, testing::_, testing::_, 255)));
    EXPECT_THAT(product.metadata().border_color, Each(0));
}

TEST(Filters, AWrappedImageGivesTheSameMipsWhereverItsSeamIs) {
    const Pixels top = pixels_of(noise({8, 2048}).view());
    const auto shifted = [&](int rows) {
        return compile_plainly(paint({8, 2048}, [&](int x, int y) { return top[(y + rows) % 2048 * 8 + x]; }),
                               "filter=lanczos");
    };
    Pixels expected = shifted(0).pixels(3);
    std::rotate(expected.begin(), expected.begin() + 25, expected.end());
    EXPECT_EQ(shifted(200).pixels(3), expected);
}

TEST(Alpha, ACutOutOnBlackHasNoDarkFringeAtAnyLevel) {
    for (const std::string& filter : filters) {
        for (const bool padded : {false, true}) {
            const Product product =
                compile(grass(), "format=rgba8 filter=" + filter + (padded ? " pad_color=true" : ""));
            for (int level = 0; level < 8; ++level) {
                Pixels pixels = product.pixels(level);
                if (!padded) std::erase_if(pixels, [](Pixel8 pixel) { return pixel[3] == 0; });
                EXPECT_THAT(pixels, Each(ElementsAre(40, 200, 60, testing::_))) << filter << ' ' << level;
            }
        }
    }
}

TEST(Alpha, PaddingTakesTheNearestColoursAndLeavesTheRest) {
    const Image image = paint({32, 4}, [](int x, int) {
        return x == 3 ? Pixel8{255, 0, 0, 255} : x == 28 ? Pixel8{0, 0, 255, 200} : grey(9, x == 4 ? 20 : 0);
    });
    const Pixels pixels = compile(image, "format=rgba8 pad_color=true pad_threshold=0.1 wrap_x=clamp").pixels();
    EXPECT_THAT(std::vector(&pixels[2], &pixels[5]),
                ElementsAre(Pixel8{255, 0, 0, 0}, Pixel8{255, 0, 0, 255}, Pixel8{255, 0, 0, 20}));
    EXPECT_EQ(pixels[31], (Pixel8{0, 0, 255, 0}));
    EXPECT_THAT(compile(flat({4, 4}, grey(9, 0)), "format=rgba8 pad_color=true").pixels(), Each(grey(9, 0)));
}

TEST(Alpha, CoverageHoldsDownTheChain) {
    const double wanted = share_above(pixels_of(grass().view()), 0.4);
    ASSERT_LT(share_above(compile(grass(), "format=rgba8").pixels(4), 0.4), wanted / 2);
    const Product product = compile(grass(), "format=rgba8 alpha_coverage=0.4");
    EXPECT_EQ(product.pixels(), pixels_of(grass().view()));
    for (int level = 1; level < 6; ++level) {
        EXPECT_NEAR(share_above(product.pixels(level), 0.4), wanted, 0.51 / product.pixels(level).size()) << level;
    }
    EXPECT_NEAR(share_above(compile(grass(), "format=rgba8 alpha_coverage=0.4 reduce=3").pixels(), 0.4), wanted, 0.01);
    EXPECT_NEAR(share_above(compile(grass(), "format=bc1a alpha_coverage=0.4").pixels(3), 0.4), wanted, 0.01);
}

TEST(Alpha, EachLevelMayHaveItsOwnThreshold) {
    const Pixels top = pixels_of(grass().view());
    const Product product = compile(grass(), "format=rgba8 alpha_coverage=0.2,0.8");
    EXPECT_NEAR(share_above(product.pixels(1), 0.2), share_above(top, 0.2), 0.002);
    EXPECT_NEAR(share_above(product.pixels(3), 0.8), share_above(top, 0.8), 0.002);
}

TEST(Alpha, AnEvenFenceNeitherVanishesNorTurnsSolid) {
    const Image fence = paint({64, 64}, [](int x, int) { return grey(200, x % 4 == 0 ? 255 : 0); });
    EXPECT_EQ(share_above(compile(fence, "format=rgba8 alpha_coverage=0.5").pixels(3), 0.5), 0.25);
}

TEST(Alpha, PremultiplyingHappensInLinearLight) {
    const Image image = flat({2, 2}, grey(255, 128));
    const Product product = compile(image, "format=rgba8 premultiply=true");
    EXPECT_THAT(product.pixels(1), Each(grey(188, 128)));
    EXPECT_EQ(product.layout().alpha, texture::AlphaMode::Premultiplied);
    EXPECT_THAT(compile(image, "format=rgba8 premultiply=true colorspace=linear").pixels(), Each(grey(128, 128)));
    EXPECT_LE(largest_difference(compile(product.file, "format=rgba8").pixels(), pixels_of(image.view())), 1);
}

TEST(Alpha, PackedDataSurvivesResizingWhereAlphaIsZero) {
    const Image image =
        paint({8, 4}, [](int x, int) { return x % 2 ? Pixel8{10, 20, 30, 0} : Pixel8{30, 40, 50, 200}; });
    EXPECT_EQ(compile_plainly(image, "max_size=4").pixels(), Pixels(8, {20, 30, 40, 100}));
}

TEST(Alpha, WhatTheFormatDropsWeightsNothing) {
    const Image image = paint({2, 2}, [](int x, int) { return x ? grey(255) : Pixel8{}; });
    EXPECT_EQ(compile(image, "format=bc4").pixels(1)[0][0], 188);
}

TEST(Channels, AreSwizzledAndFlipped) {
    const Image image = flat({2, 2}, {10, 20, 30, 40});
    EXPECT_THAT(compile_plainly(image, "swizzle=A0R1").pixels(1), Each(Pixel8{40, 0, 10, 255}));
    EXPECT_THAT(compile_plainly(image, "swizzle=gbra flip_green=true").pixels(), Each(Pixel8{235, 30, 10, 40}));
}

TEST(Channels, ArePackedFromSeveralFiles) {
    const Neighbours files{{"ao.png", write_png(flat({2, 2}, {1, 2, 3, 4}))},
                           {"big.png", write_png(noise({4, 2}))},
                           {"bad.png", Bytes(99)}};
    const Image image = flat({2, 2}, {10, 20, 30, 40});
    EXPECT_THAT(compile_plainly(image, "channels=ao.png,g,ao.png:A", files).pixels(), Each(Pixel8{1, 20, 4, 255}));
    EXPECT_THAT(error_compiling(image, "channels=big.png", files),
                AllOf(HasSubstr("'big.png', which is 4x2"), HasSubstr("2x2")));
    EXPECT_THAT(error_compiling(image, "channels=none.png", files), HasSubstr("no file 'none.png'"));
    const auto in_bad_file =
        testing::Property(&Error::diagnostic, testing::Field(&Diagnostic::place, Place{"bad.png"}));
    EXPECT_THAT([&] { compile(image, "channels=bad.png", files); }, testing::Throws<Error>(in_bad_file));
}

TEST(Normals, ComeFromHeightsWithGreenUp) {
    const auto middle = [](const std::function<int(int, int)>& height, const std::string& more = "") {
        const Image image = paint({8, 8}, [&](int x, int y) { return grey(height(x, y)); });
        return compile_plainly(image, "height_to_normal=8.5 " + more).pixels()[8 * 4 + 4];
    };
    // 30 of 255 a texel, with white 8.5 texels high, is a slope of 45 degrees.
    EXPECT_EQ(middle([](int, int) { return 77; }), (Pixel8{128, 128, 255, 255}));
    EXPECT_EQ(middle([](int x, int) { return 30 * x; }), (Pixel8{37, 128, 218, 255}));
    EXPECT_EQ(middle([](int, int y) { return 30 * y; }), (Pixel8{128, 218, 218, 255}));
    EXPECT_EQ(middle([](int, int y) { return 30 * y; }, "flip_green=true"), (Pixel8{128, 37, 218, 255}));
}

TEST(Normals, AreRenormalisedBeforeTheyAreSwizzled) {
    Pixels expected = compile_plainly(bumps({32, 32}), "renormalize=true").pixels(3);
    for (Pixel8& pixel : expected) pixel = {255, pixel[1], 0, pixel[0]};
    EXPECT_EQ(compile_plainly(bumps({32, 32}), "renormalize=true swizzle=1g0r").pixels(3), expected);
}

TEST(Normals, ATwoChannelMapGetsTheMipsOfItsFullTwin) {
    const auto with_blue = [](Pixels pixels, std::uint8_t blue) {
        for (Pixel8& pixel : pixels) pixel[2] = blue;
        return pixels;
    };
    const Product full = compile_plainly(bumps({32, 32}), "renormalize=true");
    for (const std::uint8_t blue : {0, 128, 255}) {
        const Pixels top = with_blue(full.pixels(), blue);
        const Product two =
            compile_plainly(paint({32, 32}, [&](int x, int y) { return top[32 * y + x]; }), "renormalize=true");
        for (const int level : {1, 3})
            EXPECT_LE(largest_difference(two.pixels(level), with_blue(full.pixels(level), blue)), 1);
    }
}

TEST(Sizes, FollowTheSettings) {
    const auto size = [](Extent extent, const std::string& settings) {
        return compile_plainly(flat(extent, {}), "mips=false " + settings).layout().extent;
    };
    EXPECT_EQ(size({30, 20}, "max_size=800"), (Extent{30, 20}));
    EXPECT_EQ(size({60, 80}, "max_size=10"), (Extent{8, 10}));
    EXPECT_EQ(size({2000, 1}, "max_size=4"), (Extent{4, 1}));
    EXPECT_EQ(size({64, 32}, "reduce=2"), (Extent{16, 8}));
    EXPECT_EQ(size({64, 1}, "reduce=2"), (Extent{16, 1}));
    EXPECT_EQ(size({64, 32}, "reduce=9 min_size=7"), (Extent{16, 8}));
    EXPECT_EQ(size({6, 3}, "min_size=8"), (Extent{16, 8}));
    EXPECT_EQ(size({100, 40}, "power_of_two=round"), (Extent{128, 32}));
    EXPECT_EQ(size({100, 40}, "power_of_two=up"), (Extent{128, 64}));
    EXPECT_EQ(size({100, 40}, "power_of_two=down"), (Extent{64, 32}));
    EXPECT_EQ(size({100, 40}, "power_of_two=round max_size=100"), (Extent{64, 32}));
    EXPECT_EQ(size({16, 4}, "power_of_two=refuse"), (Extent{16, 4}));
}

TEST(Sizes, EnlargingBlendsUnlessSamplingIsNearest) {
    const Image pair = paint({2, 1}, [](int x, int) { return grey(200 * x); });
    const auto row = [&](const std::string& more) {
        const Pixels pixels = compile_plainly(pair, "min_size=2 wrap_x=clamp " + more).pixels();
        return Pixels(pixels.begin(), pixels.begin() + 4);
    };
    EXPECT_THAT(row(""), ElementsAre(grey(0), grey(50), grey(150), grey(200)));
    EXPECT_THAT(row("sampling=nearest"), ElementsAre(grey(0), grey(0), grey(200), grey(200)));
}

} // namespace
} // namespace smelt::test
