#include "base/byte_io.hpp"
#include "compiling.hpp"
#include "texture/build.hpp"

#include <cmath>

namespace smelt::test {
namespace {

std::uint32_t word_at(const Bytes& file, std::size_t offset) {
    return ByteReader(ByteView(file).subspan(offset)).read<std::uint32_t>();
}

TEST(DdsProduct, TheHeaderFollowsTheSpecification) {
    const Bytes file = compile(noise({10, 6}), "").file;
    EXPECT_EQ(as_text(file).substr(0, 4), "DDS ");
    EXPECT_EQ(as_text(file).substr(84, 4), "DX10");
    const std::map<int, std::uint32_t> fields{
        {4, 124},        // header size
        {8, 0xa1007},    // caps, height, width, pixel format, mip count and linear size are present
        {12, 6},         // height
        {16, 10},        // width
        {20, 96},        // linear size: 3 by 2 blocks
        {28, 4},         // mip count
        {76, 32},        // pixel format size
        {80, 4},         // it has a four-character code
        {108, 0x401008}, // texture, complex, mipmap
        {112, 0},        // no cube or volume
        {128, 99},       // DXGI_FORMAT_BC7_UNORM_SRGB
        {132, 3},        // 2D
        {136, 0},        // no cube
        {140, 1},        // array size
        {144, 1},        // straight alpha
    };
    for (const auto& [offset, value] : fields) EXPECT_EQ(word_at(file, offset), value) << offset;
    EXPECT_EQ(file.size(), 148 + 16 * (6 + 2 + 1 + 1));
}

TEST(DdsProduct, AnUncompressedLevelHasAPitch) {
    const Bytes file = compile(noise({10, 6}), "format=rgba8 mips=false").file;
    EXPECT_EQ(word_at(file, 8), 0x2100f);
    EXPECT_EQ(word_at(file, 20), 40);
    EXPECT_EQ(word_at(file, 28), 1);
    EXPECT_EQ(word_at(file, 108), 0x1000);
    EXPECT_EQ(file.size(), 148 + 240);
}

TEST(DdsProduct, EachFormatHasItsDxgiNumbers) {
    for (const auto& [format, linear, srgb] : {std::tuple{"bc1", 71, 72},
                                               {"bc3", 77, 78},
                                               {"bc4", 80, 80},
                                               {"bc5", 83, 83},
                                               {"bc7", 98, 99},
                                               {"rgba8", 28, 29}}) {
        EXPECT_EQ(word_at(compile(noise({1, 1}), "colorspace=linear format=" + std::string(format)).file, 128), linear);
        EXPECT_EQ(word_at(compile(noise({1, 1}), "format=" + std::string(format)).file, 128), srgb);
    }
}

TEST(DdsProduct, TheAlphaModeSaysOpaqueOrCustomWhereThatHolds) {
    EXPECT_EQ(word_at(compile(gradient({4, 4}), "").file, 144), 3);
    EXPECT_EQ(word_at(compile(noise({4, 4}), "format=bc1").file, 144), 3);
    EXPECT_EQ(word_at(compile(noise({4, 4}), "alpha_weighted=false").file, 144), 4);
}

TEST(Build, MesaDecodesEveryLevelOfEveryFormat) {
    for (const Extent extent : {Extent{1, 1}, {3, 1}, {45, 37}}) {
        // Grey suits every format, however few its channels or bits.
        const Image image = paint(extent, [](int x, int y) {
            const auto value = static_cast<std::uint8_t>(100 + x + y / 2);
            return Pixel8{value, value, value, 255};
        });
        const Product reference = compile(image, "format=rgba8 colorspace=linear");
        for (const texture::FormatInfo& format : texture::all_formats()) {
            const Product product =
                compile(image, "container=ktx2 colorspace=linear format=" + std::string(format.name));
            ASSERT_EQ(product.layout().levels, full_level_count(extent));
            for (int level = 0; level < full_level_count(extent); ++level) {
                Pixels expected = reference.pixels(level);
                for (Pixel8& pixel : expected) std::fill(&pixel[std::min(format.channels, 3)], &pixel[3], 0);
                EXPECT_LE(largest_difference(product.pixels(level), expected), level == 0 ? 6 : 14)
                    << format.name << ' ' << extent.width << ' ' << level;
            }
        }
    }
}

TEST(Build, TheTopLevelIsTheImageItself) {
    for (const char* settings : {"format=rgba8", "format=rgba8 colorspace=linear renormalize=true filter=kaiser"}) {
        EXPECT_EQ(compile(noise({13, 7}), settings).pixels(), pixels_of(noise({13, 7}).view()));
    }
}

TEST(Build, FormatsWithNoSrgbVariantStoreValuesUntouched) {
    EXPECT_THAT(compile(flat({4, 4}, {90, 90, 90, 255}), "format=bc4").pixels(1), Each(Pixel8{90, 0, 0, 255}));
}

TEST(Build, SixteenBitsReachSixteenBitFormatsWithNoGammaShift) {
    const Bytes rows = random_bytes(2 * 5 * 1100);
    const Bytes png = write_png({.extent = {5, 1100}, .color_type = 0, .bits = 16}, rows);
    Bytes little_endian = rows;
    for (std::size_t i = 0; i < rows.size(); i += 2) std::swap(little_endian[i], little_endian[i + 1]);
    EXPECT_EQ(compile(png, "format=r16").blocks(0), little_endian);
    EXPECT_EQ(compile(png, "format=r8").pixels(), compile(compile(png, "format=r16").file, "format=r8").pixels());
    EXPECT_EQ(compile(compile(png, "container=png").file, "format=r16").blocks(0), little_endian);
}

TEST(Build, NanInfinityAndNegativeValuesHaveTheirDocumentedResults) {
    const std::array values{NAN, INFINITY, -INFINITY, -2.0f, 3.0f, 1.0f, -8.0f, 4.0f};
    const Bytes file = float_file({8, 1}, [&](int x, int) { return values.at(x); });
    const auto reds = [&](const std::string& format, int level) {
        std::vector<float> all = compile(file, "format=" + format).values(level), red;
        for (std::size_t i = 0; i < all.size(); i += 4) red.push_back(all[i]);
        return red;
    };
    EXPECT_THAT(reds("rgba16f", 0), ElementsAre(0, 65504, -65504, -2, 3, 1, -8, 4));
    EXPECT_THAT(reds("rgb9e5", 0), ElementsAre(0, 65408, 0, 0, 3, 1, 0, 4));
    EXPECT_THAT(reds("rgb9e5", 1), ElementsAre(32768, 0, 2, 2));
    EXPECT_THAT(reds("r16f", 1), ElementsAre(32752, -32752, 2, -2));
}

TEST(Build, LinearLightIsEncodedWhenSrgbIsAskedFor) {
    const Bytes file = float_file({2, 2}, [](int, int) { return 0.5f; });
    EXPECT_THAT(compile(file, "format=rgba8").pixels(), Each(Pixel8{188, 188, 188, 255}));
    EXPECT_THAT(compile(file, "format=rgba8 colorspace=linear").pixels(), Each(Pixel8{128, 128, 128, 255}));
    EXPECT_EQ(compile(file, "format=rgba16f").values().front(), 0.5f);
}

TEST(Build, KeepCopiesBlocksAndMipsBetweenContainers) {
    const Product original = compile(noise({16, 8}), "format=bc3 filter=lanczos premultiply=true");
    const std::string keep = "format=keep colorspace=keep mips=keep ";
    const Product copy = compile(original.file, keep + "container=ktx2 zstd=3");
    EXPECT_EQ(copy.layout(), original.layout());
    for (int level = 0; level < 5; ++level) EXPECT_EQ(copy.blocks(level), original.blocks(level));

    const Product smaller = compile(original.file, keep + "max_size=8");
    EXPECT_EQ(smaller.layout().levels, 4);
    EXPECT_EQ(smaller.blocks(1), original.blocks(2));
    EXPECT_NE(compile(original.file, keep + "flip_green=true").blocks(0), original.blocks(0));
    EXPECT_EQ(compile(compile(noise({8, 8}), "mips=false").file, keep).layout().levels, 1);
}

TEST(Build, KeptMipsAreEncodedAnewInAnotherFormat) {
    const Product original = compile_plainly(noise({8, 8}), "filter=lanczos");
    EXPECT_EQ(compile(original.file, "format=bgra8 mips=keep").pixels(2), original.pixels(2));
    EXPECT_NE(compile(original.file, "format=bgra8").pixels(2), original.pixels(2));
}

TEST(Build, KeepFallsBackToThePlatformsNearestFormat) {
    const auto kept = [](const std::string& format, const std::string& settings) {
        const Product original = compile(gradient({4, 4}), "container=ktx2 format=" + format);
        return compile(original.file, "format=keep " + settings).layout().format;
    };
    EXPECT_EQ(kept("bc5", "container=ktx2 family=etc2"), Format::EacRg);
    EXPECT_EQ(kept("bc7", "container=ktx2 family=etc2"), Format::Etc2);
    EXPECT_EQ(kept("bc6h", "container=ktx2 family=astc"), Format::Rgb9e5);
    EXPECT_EQ(kept("astc6x6", "container=ktx2"), Format::Astc6x6);
    EXPECT_EQ(kept("astc6x6", "container=dds"), Format::Bc7);
}

TEST(Build, KeepWidensTheFormatForChannelsThatSettingsAdd) {
    const auto kept = [](const std::string& format, const std::string& settings) {
        const Product original = compile(gradient({4, 4}), "format=" + format);
        return compile(original.file, "format=keep colorspace=keep " + settings).layout().format;
    };
    EXPECT_EQ(kept("bc4", ""), Format::Bc4);
    EXPECT_EQ(kept("bc4", "height_to_normal=8"), Format::Bc5);
    EXPECT_EQ(kept("bc4", "channels=r,0,1"), Format::Bc7);
    EXPECT_EQ(kept("bc1", "swizzle=bgra"), Format::Bc1);
    EXPECT_EQ(kept("bc1", "swizzle=rgbr"), Format::Bc7);
    EXPECT_EQ(kept("r8", "swizzle=111r"), Format::Rgba8);
}

TEST(Build, KeepWarnsWhereASignedFormatIsLost) {
    const Bytes file = compile(gradient({4, 4}), "format=bc5s").file;
    EXPECT_EQ(compile(file, "format=keep container=ktx2 family=etc2").result.warnings.size(), 1);
    EXPECT_EQ(compile(file, "format=keep container=ktx2").result.warnings.size(), 0);
}

TEST(Build, ASourceWhoseAlphaIsDataStaysSo) {
    const Product original = compile_plainly(noise({8, 8}), "");
    EXPECT_EQ(compile(original.file, "format=keep colorspace=keep").file, original.file);
}

TEST(Build, RingingMakesNoNegativeLight) {
    const Bytes file = float_file({16, 16}, [](int x, int y) { return x == 8 && y == 8 ? 5000 : 0.1f; });
    EXPECT_THAT(compile(file, "format=rgba16f filter=lanczos").values(1), Each(testing::Ge(0)));
}

TEST(Build, LinearLightTakesNoGamma) {
    const Bytes file = float_file({2, 2}, [](int x, int) { return x ? 60000.0f : 20000.0f; });
    EXPECT_EQ(compile(file, "format=r16f gamma=8").values(1).front(), 40000);
}

TEST(Build, APngHoldsTheDecodedTopLevel) {
    const Product texture = compile(noise({9, 5}), "format=bc7");
    EXPECT_EQ(pixels_in(compile(texture.file, "container=png format=keep mips=keep").file), texture.pixels());
}

TEST(Build, AListOfFormatsPicksTheFirstThatHoldsThePixels) {
    const auto chosen = [](Pixel8 last, const std::string& settings) {
        const Image image = paint({5, 5}, [&](int x, int y) { return x + y == 8 ? last : Pixel8{0, 0, 0, 255}; });
        return compile(image, "format=" + settings).layout().format;
    };
    using enum Format;
    EXPECT_EQ(chosen({9, 9, 9, 255}, "bc4|bc7"), Bc4);
    EXPECT_EQ(chosen({9, 9, 8, 255}, "bc4|bc7"), Bc7);
    EXPECT_EQ(chosen({9, 9, 9, 254}, "bc4|bc7"), Bc7);
    EXPECT_EQ(chosen({9, 8, 0, 255}, "bc4|bc5|bc7"), Bc5);
    EXPECT_EQ(chosen({9, 8, 7, 255}, "bc5|bc1|bc3"), Bc1);
    EXPECT_EQ(chosen({9, 8, 7, 254}, "bc1|bc3"), Bc3);
    EXPECT_EQ(chosen({9, 8, 7, 254}, "bc1|bc3 discard_alpha=true"), Bc1);
    EXPECT_EQ(chosen({9, 8, 7, 255}, "bc1|bc3 swizzle=rgbr"), Bc3);
    EXPECT_EQ(chosen({9, 8, 7, 254}, "bc4|bc1"), Bc1);
    EXPECT_EQ(chosen({9, 8, 7, 254}, "bc1a|bc3"), Bc3);
    EXPECT_EQ(chosen({9, 9, 9, 254}, "l8|la8|rgba8"), La8);
}

TEST(Build, AutoTakesTheSmallestFormatThatReachesTheFloor) {
    const Image image = gradient({32, 32});
    const auto psnr = [&](const Product& product) {
        const Pixels source = pixels_of(image.view()), result = product.pixels();
        double squares = 0;
        for (std::size_t i = 0; i < 3 * source.size(); ++i)
            squares += std::pow(source[i / 3][i % 3] - result[i / 3][i % 3], 2);
        return 10 * std::log10(255.0 * 255 * 3 * source.size() / squares);
    };
    const double of_bc1 = psnr(compile(image, "format=bc1")), of_bc7 = psnr(compile(image, "format=bc7"));
    const auto with_floor = [&](double floor, const std::string& more = "") {
        return compile(image, "format=auto min_psnr=" + std::to_string(floor) + more);
    };
    EXPECT_EQ(with_floor(of_bc1 - 0.3).file, compile(image, "format=bc1").file);
    EXPECT_EQ(with_floor(of_bc7 - 0.01).file, compile(image, "format=bc7").file);
    EXPECT_THAT(
        with_floor(of_bc7 + 0.01).result.notes,
        ElementsAre(HasSubstr("bc1"), HasSubstr("bc7"), AllOf(HasSubstr("rgba8"), HasSubstr("lossless: chosen"))));
    EXPECT_EQ(with_floor(0, " family=astc container=ktx2").layout().format, Format::Astc12x12);
    EXPECT_GE(psnr(with_floor(38, " family=astc container=ktx2")), 37.8);
    EXPECT_EQ(with_floor(0, " family=etc2 container=ktx2").layout().format, Format::Etc2);
}

TEST(Build, AutoKeepsWhatTheTextureNeeds) {
    const auto smallest = [](const auto& source, const std::string& settings) {
        return compile(source, "format=auto min_psnr=0 " + settings).layout().format;
    };
    EXPECT_EQ(smallest(noise({8, 8}), ""), Format::Bc7);
    EXPECT_EQ(smallest(flat({8, 8}, {}), ""), Format::Bc7);
    EXPECT_EQ(smallest(flat({8, 8}, {9, 9, 9, 255}), "colorspace=linear"), Format::Bc4);
    EXPECT_EQ(smallest(flat({8, 8}, {9, 9, 9, 255}), ""), Format::Bc1);
    EXPECT_EQ(smallest(float_file({4, 4}, [](int x, int) { return x * 9.0f; }), "colorspace=linear"), Format::Bc6h);
}

TEST(Build, PlatformsShareOneDecodeAndOneChainWhereSettingsAllow) {
    const Bytes file = write_png(gradient({16, 16}));
    texture::SharedWork shared;
    const auto build = [&](Format format, int max_size) {
        const texture::Recipe recipe{.processing = {.sizing = {.max_size = max_size}},
                                     .format = {.formats = {format}},
                                     .container = {texture::Container::Ktx2}};
        const auto built = build_texture(file, recipe, {}, &shared);
        EXPECT_EQ(built.file, build_texture(file, recipe).file);
        return std::pair(built.shared_decoding, built.shared_chain);
    };
    EXPECT_EQ(build(Format::Bc7, 16), std::pair(false, false));
    EXPECT_EQ(build(Format::Etc2, 16), std::pair(true, true));
    EXPECT_EQ(build(Format::Astc4x4, 16), std::pair(true, true));
    EXPECT_EQ(build(Format::Astc4x4, 8), std::pair(true, false));
}

TEST(Build, OnePlatformsProcessingNeverReachesAnothers) {
    const Bytes file = write_png(paint({8, 8}, [](int x, int) { return x < 3 ? Pixel8{9, 200, 9, 255} : Pixel8{}; }));
    engine::BatchMemory batch;
    for (const char* settings : {"pad_color=true alpha_coverage=0.5", "", "premultiply=true", "swizzle=bgra", ""}) {
        EXPECT_EQ(compile(file, settings, {}, &batch).file, compile(file, settings).file) << settings;
    }
}

TEST(Build, HintsAndTheAverageColourTravelInEveryContainer) {
    const Image stripes =
        paint({8, 8}, [](int x, int) { return x % 2 ? Pixel8{255, 0, 0, 255} : Pixel8{0, 0, 0, 255}; });
    for (const std::string container : {"dds", "ktx2"}) {
        const auto metadata = compile(stripes, "wrap_x=mirror wrap_y=border border_color=1,0,1,1 sampling=nearest "
                                               "anisotropy=8 top_mips=1,0,9 container=" +
                                                   container)
                                  .metadata();
        EXPECT_EQ(metadata, (texture::Metadata{texture::Wrap::Mirror,
                                               texture::Wrap::Border,
                                               {1, 0, 1, 1},
                                               true,
                                               8,
                                               {1, 1, 3},
                                               metadata.average_color}));
    }
    EXPECT_THAT(compile(stripes, "container=png").metadata().average_color,
                ElementsAre(testing::FloatNear(0.7354f, 1e-3f), 0, 0, 1));
}

TEST(Build, AnImpossibleCombinationNamesBothSides) {
    for (const auto& [settings, one, other] :
         {std::tuple{"renormalize=true", "renormalize", "srgb"},
          {"height_to_normal=2", "height_to_normal", "srgb"},
          {"shape=cube", "cube", "5:3"},
          {"format=etc2", "etc2", "dds"},
          {"prefilter=ggx", "prefilter", "cube"},
          {"shape=cube prefilter=ggx mips=false", "ggx", "mips"},
          {"shape=cube prefilter=ggx container=png", "ggx", "png"},
          {"min_size=8 max_size=4", "min_size", "max_size"},
          {"power_of_two=refuse", "refuse", "10x6"},
          {"premultiply=true alpha_weighted=false", "premultiply", "alpha_weighted"},
          {"shape=array layers=4", "array", "10x6"},
          {"files=a.png", "files", "shape"},
          {"format=auto|bc1", "auto", "list"},
          {"swizzle=rgbx", "swizzle", "rgbx"}}) {
        EXPECT_THAT(error_compiling(noise({10, 6}), settings), AllOf(HasSubstr(one), HasSubstr(other))) << settings;
    }
}

} // namespace
} // namespace smelt::test
