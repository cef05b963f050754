#include "base/parallel.hpp"
#include "dds_parser.hpp"
#include "dialects/cryengine/textures/compiler.hpp"
#include "dialects/cryengine/textures/crytif.hpp"
#include "dialects/cryengine/textures/dump.hpp"
#include "engine/context.hpp"
#include "engine/questions.hpp"
#include "error_of.hpp"
#include "support/mesa.hpp"
#include "support/painting.hpp"
#include "support/psnr.hpp"
#include "texture/container/container.hpp"
#include "texture/write.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace smelt::cryengine {
namespace {

using test::error_of;
using test::ParsedDds;
using test::Pixel;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using texture::Format;

struct Picture : test::Painting {
    using Painting::Painting;

    Bytes tiff() const { return convert_to_tiff(texture::write_png({rgba.data(), width, height})); }
};

Picture flat(int width, int height, Pixel pixel = {90, 120, 150, 255}) {
    return {width, height, [&](int, int) { return pixel; }};
}

Picture ramp(bool with_alpha, int side = 16) {
    return {side, side,
            [&](int x, int y) { return Pixel{60 + 3 * x, 70 + 3 * x, 80 + 3 * x, with_alpha ? 200 - 4 * y : 255}; }};
}

struct Products {
    std::vector<std::string> names;
    std::map<std::string, Bytes> files;
    engine::Result result;

    const Bytes& first() const { return files.at(names.at(0)); }
    ParsedDds dds() const { return ParsedDds(first()); }
    TextureFacts facts() const { return facts_in(result.notes).value(); }
};

struct Job {
    Bytes source;
    /// The command line.
    std::string options;
    std::string name = "art/a.tif";
    std::string view = "engine";
    std::string platform = "pc";
    std::optional<std::string> sidecar;
    std::string arguments;

    std::optional<Bytes> supply(const engine::Request& request) const {
        // "Bare" sets no key, and the standard presets come from the built-in file.
        static const Ini bare("[Bare]", "rc.ini");
        if (request.kind == engine::Request::Kind::OwnName) return to_bytes(name);
        if (request.kind == engine::Request::Kind::File) {
            return sidecar && request.name == "a.tif.exportsettings" ? std::optional(to_bytes(*sidecar)) : std::nullopt;
        }
        const Ini& ini = options.starts_with("/preset=Bare") ? bare : Ini::built_in();
        return engine::write_answer([&] {
            return answer_preset(ini, *ini.find_platform(platform), parse_file_settings(options),
                                 engine::split_question(request.name).second);
        });
    }

    Products run() const {
        const engine::Compiler compiler = texture_compiler();
        Settings settings;
        settings.values["view"] = view;
        const engine::Action action{compiler.type, complete_settings(compiler.options, settings), {}, arguments};
        const auto outcome =
            engine::Context::run(compiler.compile, action, {source}, std::bind_front(&Job::supply, this));
        Products products{.result = outcome.result};
        for (const engine::Emitted& product : outcome.result.products) {
            products.files[products.names.emplace_back(product.name.resolve(name))] = outcome.blobs.at(product.digest);
        }
        return products;
    }
};

Products bare(const Picture& picture, const std::string& options) {
    return Job{picture.tiff(), "/preset=Bare " + options}.run();
}

Bytes decode_top(const ParsedDds& dds, Format format) {
    const int width = dds.width, height = dds.height;
    const Bytes pixels = test::mesa_decode(dds.images[0][0], format, width, height);
    texture::Image image = convert_depth({pixels.data(), width, height, info(format).depth}, texture::Depth::U8);
    return {image.bytes().begin(), image.bytes().end()};
}

Bytes copy_of(ByteView bytes) {
    return {bytes.begin(), bytes.end()};
}

TEST(CryTexture, TheTrailerIsTheManualsExample) {
    const ParsedDds dds = bare(flat(4, 4, {0x34, 0x34, 0x33, 0x36}), "/colorspace=sRGB,sRGB").dds();
    EXPECT_EQ(dds.trailer, (Bytes{0x43, 0x45, 0x78, 0x74, 0x41, 0x76, 0x67, 0x43, 0x04, 0x00,
                                  0x00, 0x00, 0x33, 0x34, 0x34, 0x36, 0x43, 0x45, 0x6e, 0x64}));
    EXPECT_EQ(dds.images[0].back(), dds.chunks.at("AvgC"));
}

TEST(CryTexture, TheHeaderHasCryEnginesQuirksAndFlags) {
    const ParsedDds dds = bare(flat(8, 4, {9, 9, 9, 255}), "/mipmaps=0 /ser=1 /decal=1 /colorspace=sRGB,sRGB").dds();
    EXPECT_EQ(dds.word(20), 0U) << "pitch";
    EXPECT_EQ(dds.word(28), 0U) << "mip count";
    EXPECT_EQ(dds.word(44), 0U) << "least red";
    EXPECT_EQ(dds.word(72), 0x3f800000U) << "greatest alpha";
    EXPECT_EQ(dds.flags, 0x800U | 0x10 | 0x8 | 0x4);
    EXPECT_EQ((Job{flat(8, 8).tiff(), "", "a_ddn.tif"}.run().dds().flags), 0x40U);
}

TEST(CryTexture, MesaDecodesEveryFormat) {
    struct Case {
        const char* name;
        const char* stored;
        Format texels;
        int channels;
    };
    const std::vector<Case> cases{
        {"BC1", "71", Format::Bc1, 3},          {"bc2", "74", Format::Bc2, 4},
        {"BC2t", "74", Format::Bc2, 4},         {"BC3", "77", Format::Bc3, 4},
        {"BC3t", "77", Format::Bc3, 4},         {"BC4", "80", Format::Bc4, 1},
        {"BC4s", "81", Format::Bc4s, 1},        {"BC5", "83", Format::Bc5, 2},
        {"BC5s", "84", Format::Bc5s, 2},        {"BC6UH", "95", Format::Bc6h, 3},
        {"BC7", "98", Format::Bc7, 4},          {"BC7t", "98", Format::Bc7, 4},
        {"R9G9B9E5", "67", Format::Rgb9e5, 3},  {"G8R8", "49", Format::Rg8, 2},
        {"G16R16", "35", Format::Rg16, 2},      {"A16B16G16R16F", "10", Format::Rgba16f, 4},
        {"DXT1", "DXT1", Format::Bc1, 3},       {"DXT3", "DXT3", Format::Bc2, 4},
        {"DXT5", "DXT5", Format::Bc3, 4},       {"3DCp", "ATI1", Format::Bc4, 1},
        {"3Dc", "ATI2", Format::Bc5, 2},        {"ETC2", "ET2 ", Format::Etc2, 3},
        {"ETC2A", "ET2A", Format::Etc2a, 4},    {"EAC_R11", "EAR ", Format::EacR, 1},
        {"EAC_RG11", "EARG", Format::EacRg, 2}, {"A8R8G8B8", "32ca", Format::Bgra8, 4},
        {"X8R8G8B8", "32c", Format::Bgra8, 3},  {"L8", "8c", Format::L8, 0},
        {"A8L8", "8ca", Format::La8, 0},
    };
    for (const auto& [name, stored, texels, channels] : cases) {
        SCOPED_TRACE(name);
        const Picture picture =
            channels > 0 ? ramp(channels == 4) : flat(16, 16, {77, 77, 77, texels == Format::L8 ? 255 : 9});
        Job job{picture.tiff(), "/preset=Bare /pixelformat=" + std::string(name)};
        const ParsedDds dds = job.run().dds();
        EXPECT_EQ(dds.format, stored);
        EXPECT_GT(test::psnr(decode_top(dds, texels), picture.rgba, channels > 0 ? channels : 4), 35);

        job.view = "result";
        const Products shown = job.run();
        const texture::TextureFile result = texture::read_texture(shown.first());
        EXPECT_EQ(copy_of(result.image(dds.levels - 1, 0)), dds.images[0].back());
    }
}

TEST(CryTexture, OneBitAlphaAndAlphaAloneAreKept) {
    const Picture holes(4, 4, [](int x, int) { return Pixel{200, 0, 0, x < 2 ? 0 : 255}; });
    for (const char* options : {"/pixelformat=BC1a", "/pixelformat=DXT1a"}) {
        const Bytes pixels = decode_top(bare(holes, options).dds(), Format::Bc1a);
        for (std::size_t i = 3; i < pixels.size(); i += 4) EXPECT_EQ(pixels[i], holes.rgba[i]);
    }
    const ParsedDds alone = bare(flat(2, 1, {1, 2, 3, 4}), "/pixelformat=A8").dds();
    EXPECT_EQ(alone.format, "8a");
    EXPECT_EQ(alone.images[0][0], (Bytes{4, 4}));
}

TEST(CryTexture, TheFormatFollowsAlpha) {
    const std::vector<std::array<std::string, 3>> cases{{"X8R8G8B8", "X8R8G8B8", "A8R8G8B8"},
                                                        {"R8G8B8", "X8R8G8B8", "A8R8G8B8"},
                                                        {"A8R8G8B8", "X8R8G8B8", "A8R8G8B8"},
                                                        {"L8", "L8", "A8L8"},
                                                        {"A8L8", "L8", "A8L8"},
                                                        {"DXT1", "DXT1", "DXT5"},
                                                        {"DXT1a", "DXT1", "DXT1a"},
                                                        {"DXT3t", "DXT1", "DXT3t"},
                                                        {"DXT5", "DXT1", "DXT5"},
                                                        {"BC1", "BC1", "BC3"},
                                                        {"BC1a", "BC1", "BC1a"},
                                                        {"BC2", "BC1", "BC2"},
                                                        {"BC3t", "BC1", "BC3t"},
                                                        {"BC7", "BC7", "BC7"},
                                                        {"ETC2", "ETC2", "ETC2"}};
    for (const auto& [requested, opaque, with_alpha] : cases) {
        EXPECT_EQ(bare(ramp(false, 4), "/pixelformat=" + requested).facts().format, opaque);
        EXPECT_EQ(bare(ramp(true, 4), "/pixelformat=" + requested).facts().format, with_alpha);
        EXPECT_EQ(bare(ramp(true, 4), "/discardalpha=1 /pixelformat=" + requested).facts().format, opaque);
    }
}

TEST(CryTexture, AlphaIsAttachedAsANestedFile) {
    const Picture picture = ramp(true);
    const ParsedDds dds = bare(picture, "/pixelformat=BC5s").dds();
    EXPECT_EQ(dds.flags, 0x400U);
    const ParsedDds alpha(dds.chunks.at("AttC"));
    EXPECT_EQ(alpha.format, "65");
    EXPECT_EQ(alpha.levels, dds.levels);
    EXPECT_THAT(alpha.chunks, ElementsAre(Key("AvgC")));
    for (std::size_t i = 0; i < 256; ++i) EXPECT_EQ(alpha.images[0][0].at(i), picture.rgba[4 * i + 3]);

    EXPECT_EQ(ParsedDds(bare(picture, "/pixelformat=3DC").dds().chunks.at("AttC")).format, "8a");
    const ParsedDds mobile = Job{.source = picture.tiff(), .name = "a_ddna.tif", .platform = "es3"}.run().dds();
    EXPECT_EQ(ParsedDds(mobile.chunks.at("AttC")).format, "EAR ");
    EXPECT_FALSE(bare(ramp(false), "/pixelformat=BC5s").dds().chunks.contains("AttC"));
}

TEST(CryTexture, SplitFilesHoldTheWholeFilesLevels) {
    const ParsedDds whole = bare(ramp(true, 64), "/pixelformat=BC5s").dds(), whole_alpha(whole.chunks.at("AttC"));
    const Products split = bare(ramp(true, 64), "/pixelformat=BC5s /streaming=1");
    ASSERT_THAT(split.names,
                ElementsAre("art/a.dds", "art/a.dds.1", "art/a.dds.2", "art/a.dds.a", "art/a.dds.1a", "art/a.dds.2a"));
    const auto check = [&](const ParsedDds& head, const ParsedDds& original, const std::string& ending) {
        EXPECT_EQ(head.flags, original.flags | 0x200000);
        EXPECT_EQ(head.width, 64U);
        EXPECT_TRUE(head.trailer.empty());
        std::vector<Bytes> levels{split.files.at("art/a.dds.2" + ending), split.files.at("art/a.dds.1" + ending)};
        levels.insert(levels.end(), head.images[0].begin(), head.images[0].end());
        EXPECT_EQ(levels, original.images[0]);
    };
    check(split.dds(), whole, "");
    check(ParsedDds(to_bytes("DDS " + std::string(as_text(split.files.at("art/a.dds.a"))))), whole_alpha, "a");
    EXPECT_EQ(bare(ramp(false), "/pixelformat=BC1 /streaming=1").files, bare(ramp(false), "/pixelformat=BC1").files);
}

TEST(CryTexture, SizesAndLevelsFollowTheKeys) {
    const auto shape = [](int width, int height, const std::string& options) {
        const ParsedDds dds = bare(flat(width, height), options).dds();
        return std::array{dds.width, dds.height, dds.levels};
    };
    EXPECT_THAT(shape(256, 256, "/pixelformat=BC1"), ElementsAre(256, 256, 7));
    EXPECT_THAT(shape(64, 8, "/pixelformat=BC1"), ElementsAre(64, 8, 2));
    EXPECT_THAT(shape(64, 8, ""), ElementsAre(64, 8, 7));
    EXPECT_THAT(shape(64, 8, "/pixelformat=BC1 /reduce=5"), ElementsAre(32, 4, 1));
    EXPECT_THAT(shape(64, 8, "/maxtexturesize=16"), ElementsAre(16, 2, 5));
    EXPECT_THAT(shape(8, 4, "/mintexturesize=16 /reduce=1"), ElementsAre(32, 16, 6));
    EXPECT_THAT(shape(8, 4, "/mintexturesize=16 /maxtexturesize=16"), ElementsAre(16, 8, 5));
    EXPECT_THAT(shape(6, 5, "/powof2=0"), ElementsAre(6, 5, 3));
    EXPECT_EQ(bare(ramp(true), "/pixelformat=BC5s /reduce=1").facts(),
              (TextureFacts{"Bare", "BC5s", 8, 8, 2, 1, true, 80, 80, 336}));
    EXPECT_EQ(facts_in({}), std::nullopt);
}

TEST(CryTexture, SettingsComeFromTheArgumentsTheSidecarOrTheTiff) {
    Job job{with_crytif_settings(ramp(false).tiff(),
                                 "/mipmaps=0 /pixelformat=X8R8G8B8 /preset=Diffuse_lowQ /reduce=1 /dns=1 ")};
    EXPECT_EQ(job.run().facts(), (TextureFacts{"Albedo", "BC1", 8, 8, 2, 1, false, 40, 0, 168}));
    job.sidecar = "/preset=Greyscale\r\n";
    EXPECT_EQ(job.run().facts(), (TextureFacts{"Greyscale", "BC4", 16, 16, 3, 0, false, 168, 0, 168}));
    job.sidecar = "junk";
    EXPECT_THAT(error_of([&] { job.run(); }), HasSubstr("a.tif.exportsettings: "));
    job.arguments = "/preset=Gradient";
    EXPECT_EQ(job.run().facts().preset, "Gradient");
}

TEST(CryTexture, FilteringIsInLinearLight) {
    const Picture stripes(2, 2, [](int x, int) { return Pixel{255 * x, 0, 0, 255}; });
    const auto last_red = [&](const std::string& options) { return bare(stripes, options).dds().images[0][1][2]; };
    EXPECT_EQ(last_red("/colorspace=sRGB,sRGB /mipgentype=box"), 188);
    EXPECT_NEAR(last_red("/colorspace=sRGB,linear /mipgentype=kaiser"), 127.5, 0.5);
    EXPECT_EQ(last_red("/mipgentype=nearest"), 0);
    EXPECT_EQ(bare(flat(1, 1, {188, 0, 0, 255}), "/colorspace=sRGB,linear").dds().images[0][0][2], 128);
    EXPECT_THAT(bare(stripes, "/mipgentype=hann").result.warnings.at(0).message, HasSubstr("mipgentype=hann"));
}

TEST(CryTexture, AutoKeepsTheColourSpaceWithTheSmallerError) {
    const Picture dark(16, 16, [](int x, int y) { return Pixel{x + y, x + y, x + y, 255}; });
    EXPECT_EQ(bare(dark, "/pixelformat=BC1 /colorspace=sRGB,auto").dds().format, "72");
    EXPECT_EQ(bare(ramp(false), "/colorspace=sRGB,auto").dds().flags, 0x800U);
    const Picture bright(64, 1, [](int x, int) { return Pixel{192 + x, 0, 0, 255}; });
    EXPECT_EQ(bare(bright, "/colorspace=linear,auto").dds().flags, 0U);
}

TEST(CryTexture, SwizzleBorderAndWeightsTakeEffect) {
    EXPECT_EQ(bare(flat(1, 1, {1, 2, 3, 4}), "/swizzle=a0rg").dds().images[0][0], (Bytes{1, 0, 4, 2}));
    const Bytes mip = bare(flat(16, 16, {0, 0, 0, 255}), "/mipbordercolor=FFFF0000").dds().images[0][1];
    EXPECT_GT(mip[2], 20) << "a corner's red";
    EXPECT_EQ(mip[4 * (8 * 4 + 4) + 2], 0) << "the middle's red";

    const Picture noise(
        8, 8, [](int x, int y) { return Pixel{x * y * 37 % 256, (x * 91 + y * 53) % 256, y * 83 % 256, 255}; });
    const auto green_error = [&](const std::string& weights) {
        const Bytes pixels = decode_top(bare(noise, "/pixelformat=BC1 /rgbweights=" + weights).dds(), Format::Bc1);
        int sum = 0;
        for (std::size_t i = 1; i < pixels.size(); i += 4) sum += std::abs(pixels[i] - noise.rgba[i]);
        return sum;
    };
    EXPECT_LT(green_error("ciexyz"), green_error("uniform"));
}

TEST(CryTexture, NormalsAreUnitAndTheirVarianceLowersSmoothness) {
    const Picture ridges(4, 4, [](int x, int) { return Pixel{x % 2 ? 204 : 51, 128, 229, 230}; });
    const std::string options = "/mipnormalize=1 /mipgentype=average /glossfromnormals=1";
    const auto levels = bare(ridges, options).dds().images[0];
    EXPECT_EQ(levels[0][3], 230);
    EXPECT_EQ(levels[1][0], 255) << "z";
    // The mean is 0.8 long, which gives a variance of 0.095.
    EXPECT_NEAR(levels[1][3], 113, 2);
    EXPECT_EQ(bare(flat(4, 4, {128, 128, 200, 254}), options).dds().images[0][0][0], 255);
    EXPECT_EQ(bare(flat(4, 4, {204, 128, 229, 254}), options).dds().images[0][2][3], 254);
}

TEST(CryTexture, HeightsBecomeNormalsWithGreenDown) {
    const Picture slope(8, 8, [](int x, int y) { return Pixel{10 * (x + y), 10 * (x + y), 10 * (x + y), 255}; });
    const Bytes top = bare(slope, "/bumptype=1").dds().images[0][0];
    const std::size_t middle = 4 * (8 * 4 + 4);
    EXPECT_NEAR(top[middle + 2], 103, 1) << "x leans left";
    EXPECT_NEAR(top[middle + 1], 103, 1) << "y leans up";
}

TEST(CryTexture, CoverageIsKeptAndBiased) {
    const Picture twigs(16, 16, [](int x, int y) { return Pixel{0, 0, 0, x % 4 == 0 ? 180 + 4 * y : 0}; });
    const auto passing = [&](const std::string& options) {
        const Bytes mip = bare(twigs, "/mipgentype=box " + options).dds().images[0][2];
        int count = 0;
        for (std::size_t i = 3; i < mip.size(); i += 4) count += mip[i] > 127 ? 1 : 0;
        return count;
    };
    EXPECT_EQ(passing("/M=50,0,50,50,50,50"), 0);
    EXPECT_EQ(passing("/mc=1"), 4);
    EXPECT_EQ(passing("/mc=1 /M=50,0,50,50,50,50"), 16);
}

TEST(CryTexture, AProbeGivesACubeAndItsDiffuseOne) {
    const Picture strip(48, 8, [](int x, int) { return Pixel{40 * (x / 8), 100, 100, 255}; });
    const Products probe = Job{strip.tiff(), "/mintexturesize=8 /maxtexturesize=8", "sky_cm.tif"}.run();
    ASSERT_THAT(probe.names, ElementsAre("sky_cm.dds", "sky_cm_diff.dds"));
    const ParsedDds sharp = probe.dds(), diffuse(probe.files.at("sky_cm_diff.dds"));
    EXPECT_EQ(sharp.format, "95");
    EXPECT_EQ(sharp.flags, 0x11U);
    EXPECT_EQ(sharp.word(140), 6U) << "array size";
    EXPECT_THAT((std::array{sharp.faces, sharp.levels, diffuse.faces, diffuse.levels}), ElementsAre(6, 2, 6, 1));
    EXPECT_LT(decode_top(sharp, Format::Bc6h)[0], 3);
    EXPECT_GT(decode_top(diffuse, Format::Bc6h)[0], 30) << "light from the other faces";

    const ParsedDds plain = bare(strip, "/cm=1 /cm_ftype=none").dds();
    for (int face = 0; face < 6; ++face) EXPECT_EQ(plain.images.at(face).back()[2], 40 * face);
    for (const Picture& net : {flat(16, 8), flat(16, 12), flat(12, 16)}) EXPECT_EQ(bare(net, "/cm=1").dds().width, 4U);
}

TEST(CryTexture, EveryStandardPresetCompilesOnBothKindsOfPlatform) {
    for (const std::string& preset : Ini::built_in().preset_names()) {
        if (preset == "ColorChart") continue;
        for (const char* platform : {"pc", "es3"}) {
            const Products products = Job{.source = flat(16, 8, {128, 128, 255, 200}).tiff(),
                                          .options = "/mintexturesize=0 /preset=" + preset,
                                          .platform = platform}
                                          .run();
            EXPECT_EQ(products.facts().preset, preset);
            EXPECT_EQ(products.dds().levels, static_cast<unsigned>(products.facts().mips)) << preset;
            EXPECT_TRUE(products.result.warnings.empty()) << preset;
        }
    }
}

TEST(CryTexture, ViewsShowTheChainUncompressedAndTheSource) {
    const Picture picture = ramp(true);
    Job job{.source = picture.tiff(), .options = "/colorspace=sRGB,sRGB", .view = "reference"};
    const Products reference = job.run();
    const texture::TextureFile chain = texture::read_texture(reference.first());
    EXPECT_EQ(chain.layout.levels, 3);
    EXPECT_EQ(chain.layout.colorspace, texture::Colorspace::Srgb);
    EXPECT_EQ(copy_of(chain.image(0, 0)), picture.rgba);

    const Products source = Job{.source = flat(3, 5).tiff(), .options = "/preset=Albedo", .view = "source"}.run();
    EXPECT_EQ(copy_of(texture::read_texture(source.first()).image(0, 0)), flat(3, 5).rgba);
}

TEST(CryTexture, TheBytesDontDependOnThreads) {
    const Picture large(512, 256, [](int x, int y) { return Pixel{x % 256, y, x * y % 256, 255}; });
    const Job job{large.tiff()};
    const Bytes parallel = job.run().first();
    const ThreadLimit one(1);
    EXPECT_EQ(job.run().first(), parallel);
}

TEST(CryTexture, ErrorsNameTheCause) {
    EXPECT_THAT(error_of([] { bare(flat(12, 8), ""); }), HasSubstr("12x8, but powof2=1"));
    EXPECT_THAT(error_of([] { Job{flat(8, 8).tiff(), "", "a_cch.tif"}.run(); }),
                HasSubstr("colour charts are not supported"));
    EXPECT_THAT(error_of([] { Job{{}, "", "a.SRF"}.run(); }), HasSubstr("SRF files are not supported"));
    EXPECT_THAT(error_of([] { Job{to_bytes("II*")}.run(); }), HasSubstr("truncated"));
    const std::map<std::string, std::string> cases{{"/pixelformat=CTX1", "pixel format 'CTX1'"},
                                                   {"/colorspace=sRGB", "colorspace=sRGB"},
                                                   {"/mipnormalize=1 /srgb=1", "can't go with sRGB"},
                                                   {"/pixelformat=BC4 /colorspace=sRGB,sRGB", "no sRGB variant"},
                                                   {"/swizzle=rgbx", "swizzle=rgbx"},
                                                   {"/maxtexturesize=100", "maxtexturesize=100"},
                                                   {"/mipbordercolor=red", "mipbordercolor=red"},
                                                   {"/mc=1 /m=1,2,3,4,5,6,7", "m=1,2"},
                                                   {"/reduce=half", "reduce=half"},
                                                   {"/bumptype=2", "not supported"},
                                                   {"/rgbweights=x", "rgbweights=x"},
                                                   {"/cm=1", "8x8"}};
    for (const auto& each : cases) EXPECT_THAT(error_of([&] { bare(flat(8, 8), each.first); }), HasSubstr(each.second));
}

TEST(CryDump, DescribesWholeAndSplitFiles) {
    const Picture picture = flat(32, 32, {10, 20, 30, 40});
    const auto whole = describe_extended_dds(bare(picture, "/pixelformat=BC5s /ser=1").first()).value();
    EXPECT_EQ(whole["format"].dump() + whole["mips"].dump(), "\"BC5s\"4");
    EXPECT_EQ(whole["flags"].dump(), R"(["never_reduced","attached_alpha"])");
    EXPECT_EQ(whole["average_color"].dump(), "[10,20,30,40]");
    EXPECT_EQ(whole["attached_alpha"]["format"].dump(), "\"A8\"");

    const Products split = bare(picture, "/pixelformat=3DC /streaming=1");
    EXPECT_EQ(describe_extended_dds(split.first()).value()["persistent_mips"].dump(), "3");
    EXPECT_EQ(describe_extended_dds(split.files.at("art/a.dds.a")).value()["width"].dump(), "32");
    EXPECT_FALSE(describe_extended_dds(split.files.at("art/a.dds.1")));
}

TEST(CryDump, NamesMaskedFormatsAsOlderWritersSpellThem) {
    const auto format_of = [](ByteView file) {
        return describe_extended_dds(file).value()["format"].get<std::string>();
    };
    for (const char* name : {"A8R8G8B8", "A8L8", "A8"}) {
        EXPECT_EQ(format_of(bare(ramp(true), "/pixelformat=" + std::string(name)).first()), name);
    }
    EXPECT_EQ(format_of(bare(ramp(false), "").first()), "X8R8G8B8");
    Bytes grey = bare(ramp(false), "/pixelformat=L8").first();
    grey[96] = grey[100] = grey[104] = 0xff;
    EXPECT_EQ(format_of(grey), "L8");
}

TEST(CryDump, TakesEitherMarkAndRefusesMissingTexels) {
    Bytes file = bare(flat(4, 4), "/pixelformat=DXT1").first();
    const std::string texels(as_text(file).substr(0, 136));
    EXPECT_FALSE(describe_extended_dds(as_bytes(texels + "CExtCEnd")).value().contains("average_color"));
    for (std::size_t size = 128; size < texels.size(); ++size) {
        EXPECT_THROW(describe_extended_dds(ByteView(file).first(size)), Error);
    }
    file[124] = 0;
    EXPECT_TRUE(describe_extended_dds(file));
    EXPECT_FALSE(describe_extended_dds(ByteView(file).first(texels.size())));
}

} // namespace
} // namespace smelt::cryengine
