#include "base/byte_io.hpp"
#include "pictures.hpp"
#include "support/mesa.hpp"
#include "texture/build.hpp"
#include "texture/container/dds.hpp"

#include <gmock/gmock.h>

namespace smelt::test {
namespace {

using namespace texture;
using testing::Each;
using testing::HasSubstr;

Pixels decoded(const Bytes& file, int level) {
    const DdsContents dds = read_dds(file);
    const auto [width, height] = mip_extent(dds.layout.extent, level);
    if (dds.layout.format == Format::Rgba8) return pixels_of({dds.levels.at(level).data(), width, height});
    const Bytes rgba = mesa_decode(dds.levels.at(level), dds.layout.format, width, height);
    return pixels_of({rgba.data(), width, height});
}

std::uint32_t word_at(const Bytes& file, std::size_t offset) {
    return ByteReader(ByteView(file).subspan(offset)).read<std::uint32_t>();
}

Bytes with_word(Bytes file, std::size_t offset, std::uint32_t value) {
    std::memcpy(&file[offset], &value, sizeof value);
    return file;
}

TEST(Dds, TheHeaderFollowsTheSpecification) {
    const Bytes file = build_texture(noise({10, 6}), {});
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

TEST(Dds, AnUncompressedLevelHasAPitch) {
    const Bytes file = build_texture(noise({10, 6}), {.formats = {Format::Rgba8}, .mips = false});
    EXPECT_EQ(word_at(file, 8), 0x2100f);
    EXPECT_EQ(word_at(file, 20), 40);
    EXPECT_EQ(word_at(file, 28), 1);
    EXPECT_EQ(word_at(file, 108), 0x1000);
    EXPECT_EQ(file.size(), 148 + 240);
}

TEST(Dds, EachFormatHasItsDxgiNumbers) {
    for (const auto& [format, linear, srgb] : {std::tuple{Format::Bc1, 71, 72},
                                               {Format::Bc3, 77, 78},
                                               {Format::Bc4, 80, 80},
                                               {Format::Bc5, 83, 83},
                                               {Format::Bc7, 98, 99},
                                               {Format::Rgba8, 28, 29}}) {
        EXPECT_EQ(word_at(build_texture(noise({1, 1}), {{format}, {}, Colorspace::Linear}), 128), linear);
        EXPECT_EQ(word_at(build_texture(noise({1, 1}), {{format}, {}, Colorspace::Srgb}), 128), srgb);
    }
}

TEST(Dds, TheAlphaModeSaysOpaqueOrCustomWhereThatHolds) {
    EXPECT_EQ(word_at(build_texture(gradient({4, 4}), {}), 144), 3);
    EXPECT_EQ(word_at(build_texture(noise({4, 4}), {{Format::Bc1}}), 144), 3);
    EXPECT_EQ(word_at(build_texture(noise({4, 4}), {.alpha_weighted = false}), 144), 4);
}

TEST(Dds, ALayoutSurvivesWritingAndReading) {
    const Layout layout{Format::Bc3, Colorspace::Srgb, AlphaMode::Premultiplied, {21, 5}, 3};
    EXPECT_EQ(read_dds(blank_dds(layout).bytes).layout, layout);
}

TEST(Dds, ReadsTheLegacyHeader) {
    Bytes file = build_texture(noise({8, 8}), {{Format::Bc3}});
    std::ranges::copy(std::string_view("DXT5"), &file[84]);
    file.erase(file.begin() + 128, file.begin() + 148);
    EXPECT_EQ(read_dds(file).layout, (Layout{Format::Bc3, Colorspace::Linear, AlphaMode::Unknown, {8, 8}, 4}));
}

TEST(Dds, BrokenAndForeignFilesSayWhy) {
    const Bytes file = build_texture(noise({8, 8}), {});
    const auto error = [](ByteView bytes) { return error_of([&] { read_dds(bytes); }); };
    for (std::size_t size = 0; size < file.size(); ++size)
        EXPECT_THAT(error({file.data(), size}), HasSubstr("truncated"));
    EXPECT_THAT(error(with_word(file, 16, 0xffffffff)), HasSubstr("over the limit"));
    EXPECT_THAT(error(with_word(file, 28, 5)), HasSubstr("5 levels"));
    EXPECT_THAT(error(with_word(file, 128, 1)), HasSubstr("DXGI format 1"));
    EXPECT_THAT(error(with_word(file, 140, 6)), HasSubstr("single 2D texture"));
}

TEST(Build, MesaDecodesEveryLevelOfEveryFormat) {
    for (const Extent extent : {Extent{1, 1}, {3, 1}, {64, 64}, {45, 37}}) {
        const Bytes reference = build_texture(gradient(extent), {{Format::Rgba8}});
        for (const FormatInfo& format : all_formats()) {
            const Bytes file = build_texture(gradient(extent), {{format.format}});
            for (int level = 0; level < full_level_count(extent); ++level) {
                Pixels expected = decoded(reference, level);
                for (Pixel8& pixel : expected) std::fill(&pixel[std::min(format.channels, 3)], &pixel[3], 0);
                // Small levels put much of the two-way gradient in one block, which no line of colours can follow.
                const int tolerance = mip_extent(extent, level).width >= 32 ? 8 : 32;
                EXPECT_LE(largest_difference(decoded(file, level), expected), tolerance)
                    << format.name << ' ' << extent.width << ' ' << level;
            }
        }
    }
}

TEST(Build, TheTopLevelIsTheImageItself) {
    const Recipe normals{.formats = {Format::Rgba8}, .colorspace = Colorspace::Linear, .renormalize = true};
    for (const Recipe& recipe : {Recipe{{Format::Rgba8}}, normals}) {
        EXPECT_EQ(decoded(build_texture(noise({13, 7}), recipe), 0), pixels_of(noise({13, 7}).view()));
    }
}

TEST(Build, FormatsWithNoSrgbVariantStoreValuesUntouched) {
    EXPECT_THAT(decoded(build_texture(flat({4, 4}, {90, 90, 90, 255}), {{Format::Bc4}}), 1),
                Each(Pixel8{90, 0, 0, 255}));
}

TEST(Build, PackedDataSurvivesResizingWhereAlphaIsZero) {
    Image image = paint({8, 4}, [](int x, int) { return x % 2 ? Pixel8{10, 20, 30, 0} : Pixel8{30, 40, 50, 200}; });
    const Recipe recipe{
        .formats = {Format::Rgba8}, .colorspace = Colorspace::Linear, .max_size = 4, .alpha_weighted = false};
    EXPECT_EQ(decoded(build_texture(std::move(image), recipe), 0), Pixels(8, {20, 30, 40, 100}));
}

TEST(Build, AlphaThatTheFormatDropsWeightsNothing) {
    Image image = paint({2, 2}, [](int x, int) { return x ? Pixel8{255, 255, 255, 255} : Pixel8{}; });
    EXPECT_EQ(decoded(build_texture(std::move(image), {{Format::Bc4}}), 1)[0][0], 188);
}

TEST(Build, ATwoChannelNormalMapGetsTheMipsOfItsFullTwin) {
    const Recipe recipe{{Format::Rgba8}, {}, Colorspace::Linear, true, max_side, false, true};
    const auto with_blue = [](Pixels pixels, std::uint8_t blue) {
        for (Pixel8& pixel : pixels) pixel[2] = blue;
        return pixels;
    };
    const Bytes full = build_texture(bumps({32, 32}), recipe);
    for (const std::uint8_t blue : {0, 128, 255}) {
        const Pixels top = with_blue(decoded(full, 0), blue);
        const Bytes file = build_texture(paint({32, 32}, [&](int x, int y) { return top[32 * y + x]; }), recipe);
        for (const int level : {1, 3}) {
            EXPECT_LE(largest_difference(decoded(file, level), with_blue(decoded(full, level), blue)), 1);
        }
    }
}

TEST(Build, AListOfFormatsPicksTheFirstThatHoldsThePixels) {
    const auto chosen = [](Pixel8 last, std::vector<Format> formats) {
        Image image = paint({5, 5}, [&](int x, int y) { return x + y == 8 ? last : Pixel8{0, 0, 0, 255}; });
        return read_dds(build_texture(std::move(image), {std::move(formats)})).layout.format;
    };
    using enum Format;
    EXPECT_EQ(chosen({9, 9, 9, 255}, {Bc4, Bc7}), Bc4);
    EXPECT_EQ(chosen({9, 9, 8, 255}, {Bc4, Bc7}), Bc7);
    EXPECT_EQ(chosen({9, 9, 9, 254}, {Bc4, Bc7}), Bc7);
    EXPECT_EQ(chosen({9, 8, 0, 255}, {Bc4, Bc5, Bc7}), Bc5);
    EXPECT_EQ(chosen({9, 8, 7, 255}, {Bc5, Bc1, Bc3}), Bc1);
    EXPECT_EQ(chosen({9, 8, 7, 254}, {Bc1, Bc3}), Bc3);
    EXPECT_EQ(chosen({9, 8, 7, 254}, {Bc4, Bc1}), Bc1);
}

} // namespace
} // namespace smelt::test
