#include "pictures.hpp"
#include "texture_files.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputFile.h>
#include <gmock/gmock.h>

#include <cmath>

namespace smelt::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Planes = std::map<std::string, std::vector<float>>;

struct ExrSpec {
    Imath::Box2i data{{0, 0}, {0, 0}};
    std::optional<Imath::Box2i> display;
    Imf::PixelType type = Imf::FLOAT;
    Imf::Compression compression = Imf::NO_COMPRESSION;
    Imf::LineOrder order = Imf::INCREASING_Y;
    bool tiled = false;
};

Bytes write_exr(const ExrSpec& spec, const Planes& planes) {
    Imf::Header header(spec.display.value_or(spec.data), spec.data, 1, {0, 0}, 1, spec.order, spec.compression);
    Imf::FrameBuffer buffer;
    std::map<std::string, std::vector<half>> halves;
    for (const auto& [name, values] : planes) {
        halves[name].assign(values.begin(), values.end());
        const void* first = spec.type == Imf::HALF ? static_cast<const void*>(halves[name].data()) : values.data();
        header.channels().insert(name, Imf::Channel(spec.type));
        buffer.insert(name, Imf::Slice::Make(spec.type, first, spec.data));
    }
    Imf::StdOSStream stream;
    if (spec.tiled) {
        header.setTileDescription(Imf::TileDescription(4, 4));
        Imf::TiledOutputFile file(stream, header);
        file.setFrameBuffer(buffer);
        file.writeTiles(0, file.numXTiles() - 1, 0, file.numYTiles() - 1);
    } else {
        Imf::OutputFile file(stream, header);
        file.setFrameBuffer(buffer);
        file.writePixels(spec.data.size().y + 1);
    }
    return to_bytes(stream.str());
}

std::vector<float> values_in(ByteView file) {
    return values_of(texture::read_image(file).image.view());
}

/// Whole numbers, which halves hold exactly.
std::vector<float> random_plane(std::size_t count, unsigned seed) {
    const Bytes bytes = random_bytes(count, seed);
    return {bytes.begin(), bytes.end()};
}

TEST(Exr, EveryLosslessLayoutGivesTheSamePixels) {
    constexpr std::size_t count = std::size_t{9} * 35;
    const Planes planes{{"R", random_plane(count, 1)}, {"G", random_plane(count, 2)}, {"B", random_plane(count, 3)}};
    std::vector<float> expected;
    for (std::size_t i = 0; i < count; ++i) {
        expected.insert(expected.end(), {planes.at("R")[i], planes.at("G")[i], planes.at("B")[i], 1});
    }
    for (const auto compression :
         {Imf::NO_COMPRESSION, Imf::RLE_COMPRESSION, Imf::ZIP_COMPRESSION, Imf::PIZ_COMPRESSION}) {
        for (const auto& [type, order, tiled] : {std::tuple(Imf::HALF, Imf::INCREASING_Y, false),
                                                 {Imf::FLOAT, Imf::DECREASING_Y, false},
                                                 {Imf::HALF, Imf::INCREASING_Y, true}}) {
            const auto source =
                texture::read_image(write_exr({{{-3, 5}, {5, 39}}, {}, type, compression, order, tiled}, planes));
            EXPECT_EQ(values_of(source.image.view()), expected);
            EXPECT_EQ(source.bits, type == Imf::HALF ? 16 : 32);
            EXPECT_TRUE(source.linear_light);
        }
    }
}

TEST(Exr, LossyCompressionsAreClose) {
    for (const auto compression : {Imf::PXR24_COMPRESSION, Imf::B44A_COMPRESSION, Imf::DWAA_COMPRESSION}) {
        const Planes planes{{"Y", std::vector<float>(std::size_t{32} * 32, 3)}};
        const std::vector<float> values =
            values_in(write_exr({{{0, 0}, {31, 31}}, {}, Imf::HALF, compression}, planes));
        EXPECT_NEAR(values[values.size() - 2], 3, 0.05);
    }
}

TEST(Exr, FloatsKeepTheirPrecisionAndRange) {
    EXPECT_THAT(values_in(write_exr({}, {{"R", {1.0000001f}}, {"G", {-1e20f}}, {"B", {INFINITY}}})),
                ElementsAre(1.0000001f, -1e20f, INFINITY, 1));
}

TEST(Exr, AlphaIsDividedOut) {
    EXPECT_THAT(values_in(write_exr({{{0, 0}, {1, 0}}}, {{"Y", {2, 3}}, {"A", {0.25f, 0}}})),
                ElementsAre(8, 8, 8, 0.25f, 3, 3, 3, 0));
}

TEST(Exr, ChannelsAreChosenByName) {
    EXPECT_THAT(values_in(write_exr({}, {{"R", {1}}, {"G", {2}}, {"Z", {9}}, {"a.B", {9}}})), ElementsAre(1, 2, 0, 1));
    EXPECT_THAT(values_in(write_exr({}, {{"a.Z", {9}}, {"b.R", {1}}, {"b.G", {2}}, {"b.B", {3}}})),
                ElementsAre(1, 2, 3, 1));
    EXPECT_THAT(values_in(write_exr({}, {{"View.AO.R", {9}}, {"View.Combined.R", {1}}})), ElementsAre(1, 0, 0, 1));
    EXPECT_THAT(values_in(write_exr({}, {{"Z", {5}}})), ElementsAre(5, 5, 5, 1));
    EXPECT_THAT(values_in(write_exr({}, {{"A", {0.5f}}})), ElementsAre(0.5f, 0.5f, 0.5f, 1));
    EXPECT_THAT(error_reading(write_exr({}, {{"U", {1}}, {"V", {2}}})), HasSubstr("no R, G, B or Y"));
}

TEST(Exr, LuminanceAndChromaBecomeColour) {
    const Imath::Box2i window{{2, 4}, {9, 9}};
    Imf::StdOSStream stream;
    {
        const std::vector<Imf::Rgba> row(10, Imf::Rgba(2, 1, 0.5f, 0.5f));
        Imf::RgbaOutputFile file(stream, Imf::Header(window, window), Imf::WRITE_YCA);
        file.setFrameBuffer(row.data(), 1, 0);
        file.writePixels(6);
    }
    const std::vector<float> values = values_in(as_bytes(stream.str()));
    ASSERT_EQ(values.size(), 4 * 8 * 6);
    for (std::size_t i = 0; i < values.size(); ++i)
        EXPECT_NEAR(values[i], (std::array{4.0, 2.0, 1.0, 0.5})[i % 4], 0.1);
}

TEST(Exr, ThePictureIsTheDisplayWindow) {
    const ExrSpec spec{Imath::Box2i{{-1, 0}, {0, 1}}, Imath::Box2i{{0, 1}, {1, 1}}};
    EXPECT_THAT(values_in(write_exr(spec, {{"Y", {1, 2, 3, 4}}})), ElementsAre(4, 4, 4, 1, 0, 0, 0, 1));
    EXPECT_THAT(values_in(write_exr(spec, {{"Y", {1, 2, 3, 4}}, {"A", {1, 1, 1, 1}}})),
                ElementsAre(4, 4, 4, 1, 0, 0, 0, 0));
    EXPECT_THAT(values_in(write_exr({.display = Imath::Box2i{{5, 5}, {5, 5}}}, {{"Y", {1}}})), ElementsAre(0, 0, 0, 1));
}

TEST(Exr, AWindowOverTheLimitIsRefused) {
    const Bytes file = write_exr({}, {{"Y", {1}}});
    for (const std::string_view name : {"dataWindow", "displayWindow"}) {
        const std::size_t box = as_text(file).find(name) + name.size() + sizeof "\0box2i" + 4;
        EXPECT_THAT(error_reading(with_words(file, box, {0, 0, 0, 16384})), HasSubstr("over the limit"));
    }
}

TEST(Exr, EveryTruncationIsRefused) {
    const Planes planes{{"R", random_plane(15, 1)}, {"A", random_plane(15, 2)}};
    const Imath::Box2i window{{0, 0}, {4, 2}};
    for (const Bytes& file :
         {write_exr({window}, planes),
          write_exr({window, {}, Imf::HALF, Imf::ZIP_COMPRESSION, Imf::INCREASING_Y, true}, planes)}) {
        expect_header_and_truncations_right(file);
        expect_survives_damage(file);
    }
}

} // namespace
} // namespace smelt::test
