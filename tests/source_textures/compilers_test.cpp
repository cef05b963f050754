#include "base/text.hpp"
#include "dialects/source/textures/compilers.hpp"
#include "engine/context.hpp"
#include "engine/lone_supplier.hpp"
#include "support/files.hpp"
#include "texture/container/vtf.hpp"
#include "texture/container/vtf_formats.hpp"
#include "texture/write.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace smelt::source {
namespace {

using namespace texture;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Pixel = std::array<std::uint8_t, 4>;

constexpr Pixel orange{200, 100, 0, 255}, glass{200, 100, 0, 128}, straight_out{128, 128, 255, 255};

Bytes png(Extent extent, const std::function<Pixel(int, int)>& pixel_at) {
    Image image(extent, Depth::U8);
    for (int y = 0; y < extent.height; ++y) {
        for (int x = 0; x < extent.width; ++x) std::ranges::copy(pixel_at(x, y), image.row<std::uint8_t>(y) + 4 * x);
    }
    return write_png(image.view());
}

Bytes png(Pixel color, Extent extent = {16, 16}) {
    return png(extent, [&](int, int) { return color; });
}

struct Product {
    Bytes file;
    std::vector<std::string> warnings;
    std::vector<std::string> reads;

    VtfOptions vtf() const { return read_vtf_info(file).options; }
    Layout layout() const { return read_texture(file).layout; }

    Pixel pixel(int x = 0, int level = 0, int slice = 0) const {
        const SharedImage image = read_source(file).slices.images.at(slice).at(level);
        Pixel pixel{};
        std::copy_n(image->row<std::uint8_t>(0) + 4 * x, 4, pixel.begin());
        return pixel;
    }
};

class SourceTextures : public testing::Test {
protected:
    /// `assignments` are as `--set` takes them, with semicolons between.
    Product compile(const std::string& name, std::string_view assignments = "") const {
        Settings settings = complete_settings(compiler.options);
        for (const auto assignment : split(assignments, ';')) {
            if (assignment.empty()) continue;
            const std::string key(assignment.substr(0, assignment.find('=')));
            settings.values.at(key) = find_option(compiler.options, key)->parse(assignment.substr(key.size() + 1));
        }
        const engine::Catalog catalog{{"pc"}};
        const engine::Oracle oracle("", catalog, {});
        const engine::Asset asset{"materials/" + name, folder / name};
        const engine::Supplier supply = lone_supplier(oracle, asset, 0);
        Product product;
        auto outcome = engine::Context::run(compiler.compile, {compiler.type, settings}, {test::load(asset.source)},
                                            [&](const engine::Request& request) {
                                                product.reads.push_back(request.name);
                                                if (request.kind != engine::Request::Kind::Program)
                                                    return supply(request);
                                                return std::filesystem::exists(request.name)
                                                           ? std::optional(test::load(request.name))
                                                           : std::nullopt;
                                            });
        product.file = outcome.blobs.at(outcome.result.products.at(0).digest);
        for (const Diagnostic& warning : outcome.result.warnings) {
            product.warnings.push_back(to_string(warning.place) + " " + warning.message);
        }
        return product;
    }

    Product make(const Bytes& image, std::string_view vtex = "", std::string_view assignments = "",
                 const std::string& stem = "a") const {
        folder.write(stem + ".png", image);
        folder.write(stem + ".txt", vtex);
        return compile(stem + ".png", assignments);
    }

    static std::string failure(const std::function<void()>& action) try {
        action();
        return "no error";
    } catch (const Error& error) {
        return to_string(error.diagnostic().place) + " " + error.what();
    }

    test::TempFolder folder;
    engine::Compiler compiler = texture_compiler();
};

TEST_F(SourceTextures, AnImageBecomesWhatValvesGamesLoad) {
    folder.write("a.png", png(orange, {100, 20}));
    const Product product = compile("a.png");
    EXPECT_EQ(product.vtf().version, 4);
    EXPECT_EQ(product.vtf().format, "dxt1");
    EXPECT_EQ(product.vtf().flags, 0);
    EXPECT_EQ(product.layout().extent, (Extent{128, 16}));
    EXPECT_EQ(product.layout().levels, 8);
    EXPECT_TRUE(product.vtf().thumbnail);
    EXPECT_THAT(product.reads, Contains("a.txt"));

    const VtfOptions clear = make(png(glass)).vtf();
    EXPECT_EQ(clear.format, "dxt5");
    EXPECT_EQ(clear.flags, 0x2000);
    EXPECT_EQ(make(png(orange, {1, 2})).layout().extent, (Extent{4, 4}));
}

TEST_F(SourceTextures, NormalMapsAreKnownByNameAndKeepTheirBlue) {
    for (const char* stem : {"wall_normal", "Wall_N", "wall_nor_gl_2k", "wall_normal_old", "wall_ddn"}) {
        const Product product = make(png(straight_out), "", "", stem);
        EXPECT_EQ(product.vtf().flags, 0x80) << stem;
        EXPECT_EQ(product.vtf().format, "dxt1");
        EXPECT_GT(product.pixel(0, 2)[2], 250);
        EXPECT_THAT(product.warnings, IsEmpty());
    }
    EXPECT_EQ(make(png(orange), "", "", "wall_north").vtf().flags, 0);
    EXPECT_EQ(make(png(orange), "", "", "wall-ssbump").vtf().flags, 0x8000000);
    EXPECT_EQ(make(png(orange), "normal 0", "", "wall_n").vtf().flags, 0);
    const Bytes photograph =
        png({16, 16}, [](int x, int y) { return Pixel{std::uint8_t(x), std::uint8_t(y), 0, 255}; });
    EXPECT_THAT(make(photograph, "", "", "sky_n").warnings, ElementsAre(HasSubstr("unit vectors")));
}

TEST_F(SourceTextures, VtexSettingsAreHeededHoweverTheyAreSaved) {
    const Product product =
        make(png(orange), "\xEF\xBB\xBF# it's \"old\r\n\"NoMip\" \"1\" // why\r\nclamps\t1\r\nclampt 0\r\n"
                          "nolod 1\r\npointsample 1\r\nbumpscale .5\r\nsrgb 1");
    EXPECT_EQ(product.vtf().flags, 0x345);
    EXPECT_EQ(product.vtf().bump_scale, 0.5f);
    EXPECT_EQ(product.layout().levels, 1);
    EXPECT_THAT(product.warnings, IsEmpty());
    EXPECT_EQ(make(png(orange), "skybox 1").vtf().flags, 0xC);
    EXPECT_EQ(make(png(orange), "nolod 1// why").vtf().flags, 0x200);
}

TEST_F(SourceTextures, VtexSettingsChooseFormatSizeAndChannels) {
    EXPECT_EQ(make(png(orange), "nocompress 1").vtf().format, "bgr888");
    EXPECT_EQ(make(png(glass), "nocompress 1").pixel(), glass);
    EXPECT_EQ(make(png(orange), "dxt5 1").vtf().format, "dxt5");
    EXPECT_EQ(make(png(glass), "stripalphachannel 1").vtf().format, "dxt1");
    EXPECT_EQ(make(png(glass), "stripcolorchannel 1").pixel(), (Pixel{0, 0, 0, 128}));
    EXPECT_EQ(make(png(glass), "dudv 1").vtf().format, "uv88");
    EXPECT_EQ(make(png(glass), "nocompress 1\ninvertgreen 1\nnumchannels 2").pixel(), (Pixel{200, 155, 255, 255}));
    EXPECT_EQ(make(png(orange, {64, 64}), "reduce 4").layout().extent, (Extent{16, 16}));
    EXPECT_EQ(make(png(orange, {64, 64}), "reducey 2\nmaxwidth 12").layout().extent, (Extent{8, 32}));
}

TEST_F(SourceTextures, FaultsInVtexSettingsNameTheirLine) {
    EXPECT_THAT(make(png(orange), "nomips 1\nvolumetexture 4").warnings,
                ElementsAre(AllOf(HasSubstr("a.txt:1"), HasSubstr("'nomip'")), HasSubstr("a.txt:2")));
    EXPECT_THAT(failure([&] { make(png(orange), "\nreduce 0"); }), HasSubstr("a.txt:2 'reduce' can't be"));
    EXPECT_THAT(failure([&] { make(png(orange), "nomip\nnolod 1"); }), HasSubstr("a.txt:1 'nomip' has no value"));
    EXPECT_THAT(failure([&] { make(png(orange), "startframe 2\nendframe 1"); }), HasSubstr("a.txt:2"));
}

TEST_F(SourceTextures, NumberedFilesBecomeFrames) {
    folder.write("fire.txt", "startframe 1\nendframe 3\nnocompress 1");
    folder.write("fire001.png", png(orange));
    folder.write("fire002.png", png(glass));
    EXPECT_THAT(failure([&] { compile("fire001.png"); }), HasSubstr("fire003.png"));
    folder.write("fire003.png", png(orange, {8, 8}));
    EXPECT_THAT(failure([&] { compile("fire001.png"); }), HasSubstr("8x8"));
    folder.write("fire003.png", png(straight_out));

    const Product product = compile("fire001.png");
    ASSERT_EQ(product.layout().layers, 3);
    EXPECT_EQ(product.pixel(0, 0, 1), glass);
    EXPECT_EQ(product.pixel(0, 3, 2), straight_out);
    EXPECT_EQ(compile("fire001.png", "noAnimation=true").layout().layers, 0);
    EXPECT_EQ(frame_name("fx/fire012.tga").value().settings_file, "fx/fire.txt");
    EXPECT_FALSE(frame_name("fx/fire12.tga"));
    EXPECT_EQ(animation_of(folder.read("fire.txt")).value().last, 3);
}

TEST_F(SourceTextures, OptionsBeatVtexSettings) {
    const Product product = make(png(orange), "nocompress 1\nbumpscale 3\nclampt 0\nnolod 1",
                                 "version=7.2;format=DXT3;bumpScale=1;flags=CLAMP_T;noMips=true;noThumbnail=true");
    const VtfOptions vtf = product.vtf();
    EXPECT_EQ(vtf.version, 2);
    EXPECT_EQ(vtf.format, "dxt3");
    EXPECT_EQ(vtf.bump_scale, 1);
    EXPECT_EQ(vtf.flags, 0x308);
    EXPECT_FALSE(vtf.thumbnail);
    EXPECT_EQ(make(png(orange), "", "version=7.5;flags=SRGB_V4").vtf().flags, 0x80000);
    EXPECT_THAT(make(png(orange), "", "flags=PWL_CORRECTED").warnings, ElementsAre(HasSubstr("7.4 has no flag")));
    EXPECT_THAT(failure([&] { make(png(orange), "", "flags=CLAMPS"); }), HasSubstr("CLAMP_S"));
}

TEST_F(SourceTextures, EveryFormatCanBeAskedFor) {
    for (const VtfFormat& format : all_vtf_formats()) {
        const Product product = make(png(glass), "", "version=7.6;format=" + std::string(format.name));
        EXPECT_EQ(product.vtf().format, format.name == "argb8888" ? "bgra8888" : format.name);
    }
    EXPECT_EQ(make(png(orange), "", "version=7.6;format=DEFAULT").vtf().format, "bc7");
    EXPECT_EQ(make(png(orange), "", "format=UNCHANGED").vtf().format, "rgb888");
}

TEST_F(SourceTextures, EachFilterGivesItsOwnMips) {
    const Bytes line =
        png({256, 256}, [](int x, int) { return x % 8 == 1 ? Pixel{255, 255, 255, 255} : Pixel{90, 90, 90, 255}; });
    std::set<Bytes> files;
    for (const std::string filter : {"BOX", "BILINEAR", "CUBIC_BSPLINE", "CATMULL_ROM", "MITCHELL", "KAISER", "NICE"}) {
        const Product product = make(line, "", "format=RGB888;filter=" + filter);
        EXPECT_NEAR(product.pixel(0, 8)[0], 128, 4) << filter;
        EXPECT_TRUE(files.insert(product.file).second) << filter;
    }
    const Product point = make(line, "", "format=RGB888;filter=POINT_SAMPLE");
    EXPECT_EQ(point.pixel(0, 1)[0], 255);
    EXPECT_EQ(point.pixel(1, 1)[0], 90);
}

TEST_F(SourceTextures, TheRemainingOptionsAreHeeded) {
    const auto compression = [&](const char* options) { return make(png(orange), "", options).vtf().compression; };
    EXPECT_EQ(compression("version=7.6;compressionMethod=DEFLATE"), Compression::Zlib);
    EXPECT_EQ(compression("version=7.6;compressionLevel=6"), Compression::Zstd);
    EXPECT_EQ(compression("version=7.6;compressionMethod=ZSTD;compressionLevel=0"), Compression::None);
    EXPECT_EQ(compression("compressionMethod=ZSTD"), Compression::None);

    EXPECT_EQ(make(png(glass), "nocompress 1", "gammaCorrect=true;gammaCorrectAmount=2").pixel(),
              (Pixel{157, 39, 0, 128}));
    EXPECT_EQ(make(png(glass), "nocompress 1", "gammaCorrect=true").pixel()[1], 167);

    const Bytes busy = png({16, 16}, [](int x, int y) {
        return Pixel{std::uint8_t(x * y), std::uint8_t(x * 37), std::uint8_t(y * 11), 255};
    });
    EXPECT_NE(make(busy, "", "quality=0").file, make(busy, "", "quality=1").file);

    folder.write("a.sht", "sheet");
    const auto resources =
        make(png(orange), "", "hotspot=[{x0=1, y0=2, x1=3, y1=260, isAlternative=true}]").vtf().resources;
    ASSERT_EQ(resources.size(), 2);
    EXPECT_EQ(as_text(resources[0].data), "sheet");
    EXPECT_THAT(resources[1].data, ElementsAre(1, 0, 1, 0, 4, 1, 0, 2, 0, 3, 0, 4, 1));

    const Product cube = make(png(orange, {48, 8}), "", "flags=ENVMAP");
    EXPECT_TRUE(cube.layout().cube);
    EXPECT_TRUE(cube.vtf().sphere_map);
}

TEST_F(SourceTextures, ViewsShowEachStage) {
    const Bytes image = png(orange, {20, 20});
    EXPECT_EQ(make(image, "", "view=result").file, make(image).file);
    const Product reference = make(image, "", "view=reference"), source = make(image, "", "view=source");
    EXPECT_EQ(reference.pixel(0, 4), orange);
    EXPECT_EQ(reference.layout().extent, (Extent{16, 16}));
    EXPECT_EQ(source.layout().extent, (Extent{20, 20}));
    EXPECT_EQ(source.layout().levels, 1);
}

/// maretf's stand-in notes its arguments and copies a VTF. Like the real one, it is silent unless told otherwise, and
/// succeeds at doing nothing where it may not overwrite.
constexpr std::string_view stand_in = R"(#!/bin/sh
here=$(dirname "$0")
[ "$1 $2 $4" = "-y create -o" ] || exit 1
image=$3 output=$5
shift 5
echo "$*" > "$here/arguments"
if ! grep -q PNG "$image"; then
    case "$*" in *--verbose*) echo "Failed to TF input image" >&2;; esac
    exit 1
fi
[ -e "$here/canned" ] && cp "$here/canned" "$output"
exit 0
)";

class Maretf : public SourceTextures {
protected:
    void SetUp() override {
        canned = make(png(glass)).file;
        folder.write("canned", canned);
        folder.write("maretf", stand_in);
        std::filesystem::permissions(folder / "maretf", std::filesystem::perms::owner_all);
        compiler = maretf_compiler();
    }

    Bytes canned;
    std::string command = "command=" + folder / "maretf";
};

TEST_F(Maretf, GetsTheOptionsAndVtexSettings) {
    const Product product = make(png(orange), "", command, "my wall");
    EXPECT_EQ(product.file, canned);
    EXPECT_THAT(product.reads, Contains(folder / "maretf"));
    EXPECT_EQ(folder.read("arguments"), "--version 7.4 --verbose\n");

    make(png(orange), "nolod 1\nnomip 1",
         command +
             ";version=7.6;format=BC7;filter=KAISER;flags=clamp_s,SRGB_V5;noThumbnail=true;compressionMethod=ZSTD;"
             "compressionLevel=7;bumpScale=2;gammaCorrect=true;gammaCorrectAmount=2.2;quality=0.5;"
             "hotspot=[{x1=8, y1=4, randomRotation=true}]",
         "a_normal");
    EXPECT_EQ(folder.read("arguments"),
              "--version 7.6 --format BC7 --filter KAISER --flag CLAMP_S --flag NORMAL --flag NO_LOD --srgb --no-mips "
              "--no-thumbnail --compression-method ZSTD --compression-level 7 --bumpscale 2 --gamma-correct "
              "--gamma-correct-amount 2.2 --quality 0.5 --hotspot-rect 0 0 8 4 RANDOM_ROTATION --verbose\n");
}

TEST_F(Maretf, FailuresSayWhy) {
    EXPECT_THAT(failure([&] { make(to_bytes("junk"), "", command); }),
                AllOf(HasSubstr("status 1"), HasSubstr("Failed to TF")));
    EXPECT_THAT(failure([&] { make(png(orange), "", command + "-absent"); }), HasSubstr("can't find the program"));
    folder.write("canned", "junk");
    EXPECT_THAT(failure([&] { make(png(orange), "", command); }), HasSubstr("isn't a VTF"));
    folder.remove("canned");
    EXPECT_THAT(failure([&] { make(png(orange), "", command); }), HasSubstr("didn't write"));
}

} // namespace
} // namespace smelt::source
