#include "base/byte_io.hpp"
#include "compilers/texture_dump.hpp"
#include "compiling.hpp"
#include "support/files.hpp"
#include "support/seeds.hpp"
#include "texture/container/vtf.hpp"
#include "texture/container/vtf_formats.hpp"
#include "texture/source.hpp"
#include "texture_files.hpp"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace smelt::test {
namespace {

using namespace texture;

constexpr std::size_t size_at = 12, flags_at = 20, frames_at = 24, format_at = 52, resource_count_at = 68;

Bytes random_vtf(const Layout& layout, const VtfOptions& options = {}) {
    return random_texture(layout, {.container = Container::Vtf, .vtf = options});
}

void expect_random_images(ByteView file, const Layout& layout) {
    keep_seed("vtf", file);
    const TextureFile texture = read_texture(file);
    ASSERT_EQ(texture.layout, layout);
    for (int i = 0; i < layout.levels * layout.slices(); ++i) {
        EXPECT_TRUE(
            std::ranges::equal(texture.images[i], random_image(layout, i / layout.slices(), i % layout.slices())));
    }
}

Pixels top_pixels(const Bytes& file) {
    return pixels_of(read_source(file).slices.top().view());
}

/// A 7.5 file of one texel.
Bytes one_texel(std::uint32_t id, const Bytes& texel) {
    Bytes file = with_words(random_vtf({.extent = {1, 1}}, {.version = 5, .thumbnail = false}), format_at, {id});
    file.resize(file.size() - 4);
    append(file, texel);
    return file;
}

std::string_view format_of(const Product& product) {
    return read_vtf_info(product.file).options.format;
}

TEST(Vtf, HasTheThumbnailAndThenTheSmallestMipFirst) {
    const Layout layout{.extent = {4, 4}, .levels = 3};
    const Bytes file = random_vtf(layout);
    ASSERT_EQ(file.size(), 188);
    EXPECT_EQ(word_in(file, 8), 4);
    EXPECT_EQ(word_in(file, size_at), 96);
    EXPECT_EQ(word_in(file, 57), 13);
    EXPECT_EQ(word_in(file, resource_count_at), 2);
    EXPECT_THAT((std::array{word_in(file, 80), word_in(file, 84), word_in(file, 88), word_in(file, 92)}),
                ElementsAre(0x01, 96, 0x30, 104));
    EXPECT_EQ(Bytes(&file[104], &file[108]), random_image(layout, 2, 0));
    EXPECT_EQ(Bytes(file.begin() + 124, file.end()), random_image(layout, 0, 0));
    EXPECT_EQ(word_in(random_vtf(layout, {.version = 1}), size_at), 64);
    EXPECT_EQ(word_in(random_vtf(layout, {.version = 2}), size_at), 80);
}

TEST(Vtf, EveryShapeComesBackFromEveryVersion) {
    std::vector<VtfOptions> variants{{.version = 6, .compression = Compression::Zlib, .compression_level = 9},
                                     {.version = 6, .compression = Compression::Zstd, .compression_level = 3}};
    for (int version = 1; version <= 6; ++version) {
        variants.push_back({.version = version});
        variants.push_back({.version = version, .thumbnail = false, .sphere_map = true});
    }
    for (const VtfOptions& options : variants) {
        for (Layout layout : every_shape(Format::Bc3)) {
            layout.colorspace = Colorspace::Srgb;
            const Bytes file = random_vtf(layout, options);
            expect_random_images(file, layout);
            const VtfOptions read = read_vtf_info(file).options;
            EXPECT_EQ(read.sphere_map, options.sphere_map && layout.cube && options.version < 5);
            EXPECT_EQ(read.compression, options.compression);
            EXPECT_EQ(read.thumbnail, options.thumbnail);
        }
    }
}

TEST(Vtf, PackedFormatsListTheirChannelsFromTheLowestBit) {
    const std::vector<std::tuple<std::uint32_t, Bytes, Pixel8>> cases{{1, {4, 3, 2, 1}, {1, 2, 3, 4}},
                                                                      {2, {1, 2, 3}, {1, 2, 3, 255}},
                                                                      {3, {3, 2, 1}, {1, 2, 3, 255}},
                                                                      {4, {0x1F, 0}, {255, 0, 0, 255}},
                                                                      {17, {3, 0xF8}, {255, 0, 24, 255}},
                                                                      {8, {9}, {0, 0, 0, 9}},
                                                                      {9, {0, 0, 255}, {0, 0, 0, 0}},
                                                                      {10, {0, 0, 255}, {255, 0, 0, 255}},
                                                                      {11, {4, 1, 2, 3}, {1, 2, 3, 4}},
                                                                      {16, {3, 2, 1, 255}, {1, 2, 3, 255}},
                                                                      {18, {0, 0xFC}, {255, 0, 0, 255}},
                                                                      {21, {0x1F, 0}, {0, 0, 255, 0}},
                                                                      {19, {0x21, 0x43}, {51, 34, 17, 68}},
                                                                      {22, {1, 2}, {1, 2, 0, 255}},
                                                                      {27, {0, 0, 0x80, 0x3F}, {255, 0, 0, 255}}};
    for (const auto& [id, texel, pixel] : cases) {
        const Bytes file = one_texel(id, texel);
        EXPECT_THAT(top_pixels(file), ElementsAre(pixel)) << id;
        const TextureFile read = read_texture(file);
        const Bytes again = write_vtf(read.images, read.layout, read_vtf_info(file).options, {});
        EXPECT_TRUE(std::ranges::equal(std::span(again).last(texel.size()), texel)) << id;
    }
}

TEST(Vtf, EveryFormatIsWrittenAndReadAsItself) {
    for (const VtfFormat& format : all_vtf_formats()) {
        const Bytes file =
            random_vtf({.format = format.format, .extent = {8, 4}, .levels = 4}, {.version = 6, .format = format.name});
        EXPECT_EQ(read_vtf_info(file).options.format, format.name);
        EXPECT_EQ(read_texture(file).layout.format, format.format);
    }
}

TEST(Vtf, FormatsAreNumberedAsTheVersionHasThem) {
    const auto id = [](Format format, int version) {
        const Bytes file = random_vtf({.format = format, .extent = {4, 4}}, {.version = version});
        EXPECT_EQ(read_texture(file).layout.format, format);
        return word_in(file, format_at);
    };
    EXPECT_EQ(id(Format::Bc5, 4), 37);
    EXPECT_EQ(id(Format::Bc4, 4), 38);
    EXPECT_EQ(id(Format::Bc5, 5), 34);
    EXPECT_EQ(id(Format::R16f, 5), 38);
    EXPECT_EQ(id(Format::Bc1a, 4), 13);
    EXPECT_THAT(error_of([&] { id(Format::R16f, 4); }), HasSubstr("7.5"));
}

TEST(Vtf, Dxt1IsTransparentOnlyWithAnAlphaFlag) {
    const Bytes file = one_texel(13, {0, 0, 0, 0, 0xFF, 0xFF, 0xFF, 0xFF});
    EXPECT_THAT(top_pixels(with_words(file, flags_at, {0})), ElementsAre(Pixel8{0, 0, 0, 255}));
    EXPECT_THAT(top_pixels(with_words(file, flags_at, {0x1000})), ElementsAre(Pixel8{0, 0, 0, 0}));
}

TEST(Vtf, BrokenFilesAreRefused) {
    const Layout layout{.format = Format::Bc1, .extent = {8, 8}, .levels = 4, .layers = 2};
    const VtfResource sheet{VtfResource::Tag::Sheet, {1, 2, 3}};
    expect_broken_copies_handled(random_vtf(layout, {.version = 1}));
    expect_broken_copies_handled(random_vtf({.extent = {2, 2}}, {.format = "argb8888", .resources = {sheet}}));
    expect_broken_copies_handled(
        random_vtf(layout, {.version = 6, .compression = Compression::Zstd, .compression_level = 1}));

    const Bytes file = random_vtf(layout);
    EXPECT_THAT(error_reading_texture(with_words(file, 8, {7})), HasSubstr("version 7.7"));
    EXPECT_THAT(error_reading_texture(with_words(file, format_at, {7})), HasSubstr("format 7"));
    EXPECT_THAT(error_reading_texture(with_words(file, frames_at, {9999})), HasSubstr("limit"));
    EXPECT_THAT(error_reading_texture(with_words(file, 63, {4})), HasSubstr("volume"));
    EXPECT_THAT(error_reading_texture(with_words(file, resource_count_at, {~0U})), HasSubstr("resources"));
}

TEST(Vtf, PresetsGetWhatValvesGamesLoadBeforeStratasVersion) {
    EXPECT_EQ(format_of(compile(gradient({16, 16}), "container=vtf")), "dxt1");
    EXPECT_EQ(format_of(compile(flat({8, 8}, {9, 9, 9, 99}), "container=vtf")), "dxt5");
    EXPECT_EQ(format_of(compile(flat({8, 8}, {9, 9, 9, 255}), "container=vtf format=bc4|bc7")), "dxt1");
    EXPECT_EQ(format_of(compile(gradient({16, 16}), "container=vtf format=bc5")), "ati2n");
    EXPECT_EQ(format_of(compile(noise({16, 16}), "container=vtf format=auto")), "rgba8888");
    EXPECT_EQ(format_of(compile(gradient({16, 16}), "container=vtf vtf_version=7.6")), "bc7");
    const Bytes light = float_file({4, 4}, [](int, int) { return 3.0f; });
    EXPECT_EQ(format_of(compile(light, "container=vtf format=bc6h|rgba16f colorspace=linear")), "rgba16161616f");

    const Product normals = compile(bumps({16, 16}), "container=vtf format=bc5 colorspace=linear renormalize=true");
    EXPECT_EQ(format_of(normals), "dxt1");
    EXPECT_EQ(word_in(normals.file, flags_at), 0x80);
}

TEST(Vtf, SettingsBecomeFlags) {
    const auto flags = [](const std::string& settings) {
        return word_in(compile(gradient({8, 8}), "container=vtf " + settings).file, flags_at);
    };
    EXPECT_EQ(flags(""), 0x40);
    EXPECT_EQ(flags("vtf_version=7.5"), 0x80000);
    EXPECT_EQ(flags("vtf_version=7.2 wrap_x=clamp sampling=nearest anisotropy=4 mips=false vtf_flags=no_lod"), 0x315);
    EXPECT_THAT(error_compiling(gradient({8, 8}), "container=vtf vtf_flags=NOLOD"), HasSubstr("NO_LOD"));
    EXPECT_THAT(error_compiling(gradient({8, 8}), "container=vtf zstd=3"), HasSubstr("7.6"));
    EXPECT_EQ(find_option(compiler().options, "vtf_version")->accept(7.5), Value("7.5"));
}

TEST(Vtf, ReflectivityIsTheMeanLinearColourAndTheThumbnailKeepsTheShape) {
    const Image image =
        paint({128, 8}, [](int x, int) { return Pixel8{255, 128, x % 2 ? std::uint8_t{255} : std::uint8_t{0}, 255}; });
    const VtfInfo info = read_vtf_info(compile(image, "container=vtf format=rgba8").file);
    EXPECT_THAT(info.reflectivity, testing::Pointwise(testing::FloatNear(1e-3), std::array{1.0f, 0.2195f, 0.5f}));
    EXPECT_EQ(info.thumbnail, (Extent{16, 1}));
}

TEST(Vtf, ASourceKeepsItsBlocksFlagsAndResources) {
    const Layout layout{Format::Bc3, Colorspace::Srgb, AlphaMode::Straight, {8, 8}, 4, 2};
    const Bytes source =
        random_vtf(layout, {.flags = 0x8300, .bump_scale = 2, .resources = {{VtfResource::Tag::Sheet, {7}}}});
    const Bytes file = compile(source, "container=vtf vtf_version=7.5 format=keep colorspace=keep mips=keep").file;
    expect_random_images(file, layout);
    const nlohmann::ordered_json vtf = compilers::describe_texture(file).value()["vtf"];
    EXPECT_EQ(vtf["flag_bits"], (word_in(source, flags_at) & ~0x40) | 0x80000);
    EXPECT_EQ(vtf["bump_scale"], 2);
    EXPECT_EQ(vtf["frames"], 2);
    EXPECT_EQ(vtf["resources"].dump(), R"(["sheet"])");
}

TEST(Vtf, RealFilesAreReadAndMatchTheirPictures) {
    const auto folder = corpus_path("source");
    if (!folder) GTEST_SKIP() << "no corpus";
    int compared = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(*folder)) {
        std::filesystem::path path = entry.path();
        if (path.extension() != ".vtf") continue;
        const Bytes file = load(path);
        const Pixels pixels = top_pixels(file);
        if (!exists(path.replace_extension(".png"))) continue;
        const int tolerance = info(read_texture(file).layout.format).family == Family::Plain ? 0 : 2;
        EXPECT_LE(largest_difference(pixels, pixels_in(load(path))), tolerance) << path;
        ++compared;
    }
    EXPECT_GT(compared, 0);
}

} // namespace
} // namespace smelt::test
