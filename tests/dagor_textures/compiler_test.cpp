#include "dialects/dagor/textures/compiler.hpp"
#include "dialects/dagor/textures/dump.hpp"
#include "engine/context.hpp"
#include "support/mesa.hpp"
#include "support/painting.hpp"
#include "texture/source.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <png.h>
#include <smelt.h>
#include <smelt_dagor.h>

#include <cmath>
#include <cstring>
#include <numbers>
#include <random>

namespace smelt::dagor {
namespace {

using test::Pixel;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using texture::Format;

struct Picture : test::Painting {
    using Painting::Painting;

    Pixel at(int x, int y) const {
        const std::uint8_t* pixel = &rgba.at(4 * (y * width + x));
        return {pixel[0], pixel[1], pixel[2], pixel[3]};
    }

    /// Always with an alpha channel.
    Bytes png() const {
        png_image image{.version = PNG_IMAGE_VERSION,
                        .width = png_uint_32(width),
                        .height = png_uint_32(height),
                        .format = PNG_FORMAT_RGBA};
        png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
        Bytes file(size);
        png_image_write_to_memory(&image, file.data(), &size, 0, rgba.data(), 0, nullptr);
        file.resize(size);
        return file;
    }

    /// Always of 32 bits.
    Bytes tga() const {
        Bytes file(18);
        file[2] = 2;
        std::memcpy(&file[12], &width, 2);
        std::memcpy(&file[14], &height, 2);
        file[16] = 32;
        file[17] = 0x28;
        for (std::size_t i = 0; i < rgba.size(); i += 4)
            file.insert(file.end(), {rgba[i + 2], rgba[i + 1], rgba[i], rgba[i + 3]});
        return file;
    }

    double coverage(int threshold) const {
        int passing = 0;
        for (std::size_t i = 3; i < rgba.size(); i += 4) passing += rgba[i] > threshold ? 1 : 0;
        return static_cast<double>(passing) / (width * height);
    }
};

Picture flat(int width, int height, Pixel pixel = {90, 120, 150, 255}) {
    return {width, height, [&](int, int) { return pixel; }};
}

Picture noise(int width, int height) {
    std::mt19937 random(width + height);
    const auto next = [&] { return static_cast<int>(random() % 256); };
    return {width, height, [&](int, int) { return Pixel{next(), next(), next(), next()}; }};
}

struct Product {
    Bytes dds;
    std::vector<std::string> warnings;

    texture::Layout layout() const { return texture::read_texture(dds).layout; }
    nlohmann::ordered_json settings() const { return describe_texture_settings(dds).value(); }

    /// Width, height and levels.
    std::array<int, 3> shape() const { return {layout().extent.width, layout().extent.height, layout().levels}; }

    Picture level(int index, int face = 0) const {
        const auto image = texture::read_source(dds).slices.images.at(face).at(index);
        texture::Image bytes = convert_depth(image->view(), texture::Depth::U8);
        Picture picture = flat(bytes.width(), bytes.height());
        std::ranges::copy(bytes.bytes(), picture.rgba.begin());
        return picture;
    }

    SmeltTexture view() const {
        SmeltTexture texture;
        EXPECT_EQ(smelt_texture_open(&texture, dds.data(), dds.size()).code, SMELT_OK);
        return texture;
    }
};

/// `words` are such as "fmt=DXT1 hqMip=2".
Product compile(const Bytes& source, const std::string& words) {
    const engine::Compiler compiler = texture_compiler();
    Settings given;
    std::istringstream stream(words);
    for (std::string word; stream >> word;) {
        const std::string key = word.substr(0, word.find('='));
        given.values[key] = find_option(compiler.options, key)->parse(word.substr(key.size() + 1));
    }
    const engine::Action action{compiler.type, complete_settings(compiler.options, given)};
    const auto outcome = engine::Context::run(compiler.compile, action, {source},
                                              [](const engine::Request&) { return std::optional<Bytes>(); });
    EXPECT_EQ(outcome.result.products.at(0).name.resolve("wall.tex"), "wall.dds");
    Product product{outcome.blobs.at(outcome.result.products[0].digest)};
    for (const Diagnostic& warning : outcome.result.warnings) product.warnings.push_back(warning.message);
    return product;
}

Product convert(const Picture& picture, const std::string& words = "") {
    return compile(picture.tga(), "convert=true " + words);
}

std::string error_of(const Bytes& source, const std::string& words) {
    try {
        compile(source, words);
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

int greatest_difference(const Picture& a, const Picture& b) {
    EXPECT_EQ(a.rgba.size(), b.rgba.size());
    int greatest = 0;
    for (std::size_t i = 0; i < a.rgba.size(); ++i) greatest = std::max(greatest, std::abs(a.rgba[i] - b.rgba.at(i)));
    return greatest;
}

std::vector<double> kaiser_taps(double alpha, double stretch) {
    constexpr int samples = 200;
    std::vector<double> taps(12);
    double total = 0;
    for (int i = 0; i < 12 * samples; ++i) {
        const double x = (i + 0.5) / samples / 2 - 3, angle = std::numbers::pi * x * stretch;
        const double value = std::sin(angle) / angle * std::cyl_bessel_i(0.0, alpha * std::sqrt(1 - x * x / 9));
        taps[i / samples] += value;
        total += value;
    }
    for (double& tap : taps) tap /= total;
    return taps;
}

/// The formulas as they are stated, with no thought of speed. Levels of 8x8 and less use a box.
std::vector<Picture> reference_mips(const Picture& top, const std::vector<double>& wide_taps, double gamma) {
    const auto power = [&](std::size_t channel) { return channel % 4 == 3 ? 1 : gamma; };
    std::vector<double> values(top.rgba.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = std::pow(top.rgba[i] / 255.0, power(i));
    std::vector<Picture> mips;
    for (int width = top.width, height = top.height; width > 1 || height > 1;) {
        const int new_width = std::max(width / 2, 1), new_height = std::max(height / 2, 1);
        const bool is_boxed = std::max(new_width, new_height) <= 8 || std::min(width, height) == 1;
        const std::vector<double> taps = is_boxed ? std::vector{0.5, 0.5} : wide_taps;
        const int count = static_cast<int>(taps.size());
        std::vector<double> next(4 * new_width * new_height);
        Picture& mip = mips.emplace_back(flat(new_width, new_height));
        for (int i = 0; i < std::ssize(next); ++i) {
            for (int tap = 0; tap < count * count; ++tap) {
                const int x = std::clamp(2 * (i / 4 % new_width) + 1 - count / 2 + tap % count, 0, width - 1);
                const int y = std::clamp(2 * (i / 4 / new_width) + 1 - count / 2 + tap / count, 0, height - 1);
                next[i] += taps[tap % count] * taps[tap / count] * values[4 * (y * width + x) + i % 4];
            }
            mip.rgba[i] = std::lround(255 * std::pow(std::clamp(next[i], 0.0, 1.0), 1 / power(i)));
        }
        values = std::move(next);
        width = new_width;
        height = new_height;
    }
    return mips;
}

TEST(DagorTexture, MipsFollowTheStatedFilterAndGamma) {
    struct Case {
        std::string words;
        std::vector<double> taps;
        double gamma;
    };
    const std::vector<Case> cases{
        {"", {0.5, 0.5}, 2.2},
        {"mipFilter=filterBox gamma=1", {0.5, 0.5}, 1},
        {"mipFilter=filterKaiser", kaiser_taps(4, 1), 2.2},
        {"mipFilter=filterKaiser gamma=1", kaiser_taps(4, 1), 1},
        {"mipFilter=filterKaiser mipFilterAlpha=40 mipFilterStretch=2 gamma=1.8", kaiser_taps(40, 2), 1.8}};
    for (const Picture& picture : {noise(64, 64), noise(128, 4)}) {
        for (const auto& [words, taps, gamma] : cases) {
            const Product product = convert(picture, words);
            const std::vector<Picture> mips = reference_mips(picture, taps, gamma);
            ASSERT_EQ(product.layout().levels, mips.size() + 1);
            EXPECT_EQ(product.level(0).rgba, picture.rgba);
            for (int i = 0; i < std::ssize(mips); ++i)
                EXPECT_LE(greatest_difference(product.level(i + 1), mips[i]), 1) << words << ", level " << i + 1;
        }
    }
}

TEST(DagorTexture, OtherFiltersBlendAcrossEdgesOnlyWhereTheyWrap) {
    const Picture halves(32, 32, [](int x, int) { return Pixel{x < 16 ? 0 : 255, 0, 0, 255}; });
    for (const std::string filter : {"mipFilter=filterTriangle", "mipFilter=filterCubic"}) {
        EXPECT_GT(convert(halves, filter).level(1).at(0, 0)[0], 20);
        EXPECT_EQ(convert(halves, filter + " addrU=clamp").level(1).at(0, 0)[0], 0);
    }
}

TEST(DagorTexture, PointsAndStripesTakeTexelsAsTheyAre) {
    const Picture picture = noise(16, 8);
    EXPECT_EQ(convert(picture, "mipFilter=filterPoint").level(2).at(1, 0), picture.at(6, 2));
    const Product stripe = convert(picture, "mipFilter=filterStripe");
    EXPECT_THAT(stripe.shape(), ElementsAre(8, 8, 4));
    EXPECT_EQ(stripe.level(1).at(1, 3), picture.at(9, 3));
    EXPECT_EQ(stripe.level(3).at(0, 0), picture.at(14, 0));
}

TEST(DagorTexture, TheSwizzleComesAfterTheMips) {
    EXPECT_EQ(convert(flat(4, 4, {10, 20, 30, 40}), "swizzleARGB=RAG0").level(0).at(0, 0), (Pixel{40, 20, 0, 10}));
    EXPECT_EQ(convert(flat(4, 4, {10, 20, 30, 40}), "swizzleARGB=1B1R").level(0).at(0, 0), (Pixel{30, 255, 10, 255}));
    // So red is filtered with gamma and alpha without, wherever they go.
    const Picture stripes(2, 2, [](int x, int) { return Pixel{255 * x, 0, 0, 255 * x}; });
    EXPECT_EQ(convert(stripes, "swizzleARGB=RAG0").level(1).at(0, 0), (Pixel{128, 0, 0, 186}));
    EXPECT_THAT(error_of(stripes.tga(), "swizzleARGB=RGB"), HasSubstr("swizzleARGB can't be \"RGB\""));
}

TEST(DagorTexture, AlphaInUseChoosesTheFormat) {
    const auto format = [](const Bytes& source, const std::string& words) {
        return compile(source, "convert=true " + words).settings()["fmt"];
    };
    const Picture opaque = flat(8, 8), clear = flat(8, 8, {1, 2, 3, 254});
    EXPECT_EQ(format(opaque.tga(), "fmt=DXT1|DXT5"), "DXT1");
    EXPECT_EQ(format(opaque.png(), "fmt=DXT1|DXT5"), "DXT5");
    EXPECT_EQ(format(clear.tga(), "fmt=DXT1|DXT5"), "DXT5");
    EXPECT_EQ(format(clear.tga(), "fmt=dxt1|bc7"), "BC7");
    EXPECT_EQ(format(clear.tga(), "fmt=DXT1|DXT5 swizzleARGB=1RGB"), "DXT1");
    EXPECT_EQ(format(opaque.tga(), "fmt=DXT1|DXT5 swizzleARGB=RAG0"), "DXT5");
}

TEST(DagorTexture, EveryFormatKeepsItsChannels) {
    struct Case {
        const char* fmt;
        Pixel expected;
        int tolerance;
    };
    const std::vector<Case> cases{
        {"ARGB", {200, 100, 50, 150}, 0},   {"RGB", {200, 100, 50, 255}, 0},     {"DXT1", {200, 100, 50, 255}, 2},
        {"DXT1a", {200, 100, 50, 255}, 4},  {"DXT3", {200, 100, 50, 153}, 3},    {"DXT5", {200, 100, 50, 150}, 2},
        {"BC4", {200, 0, 0, 255}, 0},       {"ATI1N", {200, 0, 0, 255}, 0},      {"BC5", {200, 100, 0, 255}, 0},
        {"ATI2N", {200, 100, 0, 255}, 0},   {"BC6H", {200, 100, 50, 255}, 1},    {"BC7", {200, 100, 50, 150}, 1},
        {"L8", {200, 200, 200, 255}, 0},    {"R8", {200, 200, 200, 255}, 0},     {"A8L8", {200, 200, 200, 150}, 0},
        {"A8R8", {200, 200, 200, 150}, 0},  {"R8G8", {200, 100, 0, 255}, 0},     {"L16", {200, 0, 0, 255}, 0},
        {"RGB565", {197, 101, 49, 255}, 0}, {"RGBA5551", {197, 99, 49, 255}, 0}, {"RGBA4444", {204, 102, 51, 153}, 0}};
    for (const auto& [fmt, expected, tolerance] : cases) {
        SCOPED_TRACE(fmt);
        const Product product = convert(flat(8, 8, {200, 100, 50, 150}), std::string("gamma=1 fmt=") + fmt);
        EXPECT_LE(greatest_difference(product.level(1), flat(4, 4, expected)), tolerance);
        EXPECT_THAT(product.warnings, IsEmpty());
        const SmeltTexture view = product.view();
        EXPECT_EQ(view.levels[3].bytes + view.levels[3].size, product.dds.data() + product.dds.size());
    }
}

TEST(DagorTexture, MesaDecodesTheBlocks) {
    const Picture ramp(16, 16, [](int x, int y) { return Pixel{60 + 3 * x, 70 + 3 * x, 80 + 3 * x, 200 - 4 * y}; });
    const Product product = convert(ramp, "fmt=DXT1|DXT5");
    Picture decoded = ramp;
    decoded.rgba = test::mesa_decode(ByteView(product.dds).subspan(148, 256), Format::Bc3, 16, 16);
    EXPECT_LE(greatest_difference(decoded, ramp), 6);
}

TEST(DagorTexture, OnlyColourFormatsKeepTheirGamma) {
    const Picture stripes(8, 8, [](int x, int) { return Pixel{x % 2 * 255, 0, 0, 255}; });
    EXPECT_TRUE(convert(stripes, "fmt=DXT1").view().format.is_srgb);
    EXPECT_FALSE(convert(stripes, "fmt=DXT1 gamma=1").view().format.is_srgb);
    const Product grey = convert(stripes, "fmt=L8");
    EXPECT_EQ(grey.level(1).at(0, 0)[0], 128);
    EXPECT_EQ(grey.settings()["gamma"], 1);
    EXPECT_THAT(grey.warnings, ElementsAre(HasSubstr("gamma is 1")));
}

TEST(DagorTexture, SizesAndLevelsFollowBothVocabularies) {
    const std::vector<std::pair<std::string, std::array<int, 3>>> cases{{"", {48, 20, 6}},
                                                                        {"fmt=DXT1", {64, 16, 7}},
                                                                        {"pow2=prev", {32, 16, 6}},
                                                                        {"pow2=next", {64, 32, 7}},
                                                                        {"fmt=DXT1 pow2=none mipmap=none", {48, 20, 1}},
                                                                        {"mipmapType=mipmapNone", {48, 20, 1}},
                                                                        {"mipCnt=0", {48, 20, 1}},
                                                                        {"mipCnt=2 hqMip=1", {24, 10, 3}},
                                                                        {"mipmap=none hqMip=2", {12, 5, 1}},
                                                                        {"pow2=next maxTexSz=20", {16, 8, 5}},
                                                                        {"hqMip=15", {1, 1, 1}}};
    for (const auto& [words, shape] : cases) EXPECT_EQ(convert(flat(48, 20), words).shape(), shape) << words;
    EXPECT_THAT(convert(flat(48, 20), "fmt=DXT1 pow2=none").warnings, ElementsAre(HasSubstr("a level is 24x10")));
}

TEST(DagorTexture, QualityMipsCountFromTheLevelThatShips) {
    const Picture picture = noise(64, 64);
    const Product product = convert(picture, "hqMip=2 lqMip=5 mipFilter=filterKaiser");
    EXPECT_EQ(product.level(0).rgba, convert(picture, "mipFilter=filterKaiser").level(2).rgba);
    EXPECT_THAT(product.view().properties.top_mips, ElementsAre(0, 0, 3));
    EXPECT_THAT(convert(picture).view().properties.top_mips, ElementsAre(0, 1, 2));
    EXPECT_THAT(convert(picture, "mqMip=3").view().properties.top_mips, ElementsAre(0, 3, 3));
}

TEST(DagorTexture, TheSamplerIsToldItsAddressingAndAnisotropy) {
    const Product product = convert(flat(4, 4), "addr=border addrV=mirrorOnce anisotropy=8");
    EXPECT_THAT(product.view().properties.wrap, ElementsAre(SMELT_WRAP_BORDER, SMELT_WRAP_MIRROR));
    EXPECT_EQ(product.view().properties.anisotropy, 8);
    EXPECT_EQ(product.settings()["addrV"], "mirroronce");
    EXPECT_EQ(product.settings()["aniFunc"], "abs");
    const Product halved = convert(flat(4, 4), "aniFunc=div anisotropy=2");
    EXPECT_EQ(halved.view().properties.anisotropy, 0);
    SmeltDagorRecord record;
    std::memcpy(&record, &halved.dds[SMELT_DAGOR_RECORD_OFFSET], sizeof record);
    EXPECT_EQ(record.anisotropy_function, SMELT_DAGOR_DIV);
    EXPECT_EQ(record.anisotropy_factor, 2);
}

TEST(DagorTexture, PaddingFillsTexelsBelowTheThresholdAndKeepsAlpha) {
    const Picture picture(16, 16, [](int x, int) { return x < 4 ? Pixel{200, 40, 10, 127} : Pixel{0, 0, 255, 126}; });
    const Picture padded = convert(picture, "colorPadding=true").level(0);
    EXPECT_EQ(padded.at(1, 1), picture.at(1, 1));
    EXPECT_EQ(padded.at(10, 5), (Pixel{200, 40, 10, 126}));
    EXPECT_EQ(convert(picture, "colorPadding=true alphaThres=126").level(0).rgba, picture.rgba);
}

TEST(DagorTexture, CoverageIsRaisedToTheTopLevelsByEachLevelsThreshold) {
    Picture leaves = noise(128, 128);
    for (std::size_t i = 3; i < leaves.rgba.size(); i += 4) leaves.rgba[i] = leaves.rgba[i] * leaves.rgba[i] / 255;
    const Product plain = convert(leaves), kept = convert(leaves, "alphaCoverage=true alphaCoverageThresMip1=200");
    EXPECT_LT(plain.level(2).coverage(127), leaves.coverage(127) / 4);
    EXPECT_EQ(kept.level(0).rgba, leaves.rgba);
    EXPECT_NEAR(kept.level(1).coverage(127), leaves.coverage(127), 0.005);
    for (const int level : {2, 3}) {
        const Picture before = plain.level(level), after = kept.level(level);
        EXPECT_NEAR(after.coverage(200), leaves.coverage(200), 0.005);
        EXPECT_TRUE(std::ranges::equal(before.rgba, after.rgba, std::less_equal()));
    }
    // At this threshold the mips cover more than the top does.
    EXPECT_EQ(convert(leaves, "alphaCoverage=true alphaThres=20").dds, plain.dds);
}

TEST(DagorTexture, MipsLeftToTheGameAreNotStored) {
    const Product product = convert(noise(64, 64), "fmt=DXT5 rtMipGen=true hqMip=1");
    EXPECT_THAT(product.shape(), ElementsAre(32, 32, 1));
    EXPECT_EQ(product.settings()["rtMipGen"], true);
    const Product stored = convert(noise(8, 8), "fmt=BC7 rtMipGen=true");
    EXPECT_EQ(stored.layout().levels, 4);
    EXPECT_THAT(stored.warnings, ElementsAre(HasSubstr("rtMipGen doesn't work with BC7")));
    EXPECT_THAT(error_of(flat(4, 24).tga(), "convert=true texType=cube rtMipGen=true"), HasSubstr("only for 2D"));
}

TEST(DagorTexture, ACubeIsAColumnOfFaces) {
    const Picture column(4, 24, [](int, int y) { return Pixel{y / 4 * 40, 0, 0, 255}; });
    const Product cube = convert(column, "texType=cube");
    EXPECT_EQ(cube.level(2, 3).at(0, 0)[0], 120);
    EXPECT_EQ(compile(cube.dds, "hqMip=1").level(1, 5).at(0, 0)[0], 200);
    EXPECT_THAT(error_of(flat(8, 8).tga(), "convert=true texType=cube"), HasSubstr("8x8 can't be a cube"));
}

TEST(DagorTexture, WithoutConvertADdsKeepsItsTexels) {
    for (const std::string fmt : {"DXT5", "RGB", "RGB565", "A8L8", "R8G8"}) {
        const Product source = convert(noise(32, 32), "gamma=1 fmt=" + fmt);
        const Product copy = compile(source.dds, "hqMip=1 fmt=DXT1 swizzleARGB=RRRR addr=clamp");
        EXPECT_EQ(copy.settings()["fmt"], fmt);
        EXPECT_THAT(copy.shape(), ElementsAre(16, 16, 5));
        EXPECT_TRUE(as_text(source.dds).ends_with(as_text(copy.dds).substr(148))) << fmt;
        EXPECT_EQ(copy.view().properties.wrap[0], SMELT_WRAP_CLAMP);
    }
}

TEST(DagorTexture, WithoutConvertOtherFilesAreRefused) {
    EXPECT_THAT(error_of(flat(4, 4).png(), ""), HasSubstr("add convert:b=yes"));
    EXPECT_THAT(error_of(to_bytes("words"), ""), HasSubstr("no DDS file"));
    Bytes cut = convert(flat(8, 8)).dds;
    cut.pop_back();
    EXPECT_THAT(error_of(cut, ""), HasSubstr("truncated"));
}

TEST(DagorTexture, ADdsKeepsItsOwnMipsUnlessToldOtherwise) {
    const Product source = convert(noise(16, 8), "mipFilter=filterStripe mipCnt=2");
    for (const std::string words : {"", "mipmapType=mipmapUseExisting"})
        EXPECT_EQ(compile(source.dds, "convert=true " + words).dds, source.dds);
    for (const std::string words : {"useDDSmips=false", "mipmapType=mipmapGenerate"})
        EXPECT_EQ(compile(source.dds, "convert=true " + words).dds, convert(source.level(0)).dds);
}

TEST(DagorTexture, ViewsShowTheStagesOfTheWork) {
    const Picture picture = noise(16, 16);
    const std::string words = "fmt=DXT5 hqMip=1 swizzleARGB=RAG0 ";
    EXPECT_EQ(convert(picture, words + "view=result").dds, convert(picture, words).dds);
    EXPECT_EQ(convert(picture, words + "view=reference").level(1).rgba,
              convert(picture, words + "fmt=ARGB").level(1).rgba);
    EXPECT_EQ(convert(picture, words + "view=source").level(0).rgba, picture.rgba);
}

} // namespace
} // namespace smelt::dagor
