#include "dialects/cryengine/textures/crytif.hpp"
#include "error_of.hpp"
#include "support/files.hpp"
#include "support/seeds.hpp"
#include "texture/read/read.hpp"
#include "texture/write.hpp"

#include <gtest/gtest.h>
#include <tiffio.h>

#include <numeric>

namespace smelt::cryengine {
namespace {

using namespace std::string_literals;
using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

/// What libtiff writes and reads: one row of RGB on each of two pages.
struct Contents {
    std::string resources;
    std::string artist = "Ada";
    std::vector<std::string> pages{"abcdefghi", "jklmnopqr"};

    bool operator==(const Contents&) const = default;
};

Bytes write_with_libtiff(Contents contents, const char* mode) {
    const test::TempFolder folder;
    Tiff tiff(TIFFOpen((folder / "a.tif").c_str(), mode), TIFFClose);
    TIFFSetField(tiff.get(), TIFFTAG_ARTIST, contents.artist.c_str());
    if (!contents.resources.empty()) {
        TIFFSetField(tiff.get(), TIFFTAG_PHOTOSHOP, static_cast<std::uint32_t>(contents.resources.size()),
                     contents.resources.data());
    }
    for (std::string& row : contents.pages) {
        TIFFSetField(tiff.get(), TIFFTAG_IMAGEWIDTH, 3);
        TIFFSetField(tiff.get(), TIFFTAG_IMAGELENGTH, 1);
        TIFFSetField(tiff.get(), TIFFTAG_BITSPERSAMPLE, 8);
        TIFFSetField(tiff.get(), TIFFTAG_SAMPLESPERPIXEL, 3);
        TIFFSetField(tiff.get(), TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
        TIFFSetField(tiff.get(), TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        TIFFSetField(tiff.get(), TIFFTAG_COMPRESSION, COMPRESSION_LZW);
        TIFFWriteScanline(tiff.get(), row.data(), 0);
        TIFFWriteDirectory(tiff.get());
    }
    tiff.reset();
    return test::load(folder / "a.tif");
}

Contents read_with_libtiff(ByteView file) {
    const test::TempFolder folder;
    folder.write("a.tif", file);
    const Tiff tiff(TIFFOpen((folder / "a.tif").c_str(), "r"), TIFFClose);
    if (!tiff) throw std::runtime_error("libtiff refused the file");
    Contents contents{"", "", {}};
    char* text = nullptr;
    std::uint32_t size = 0;
    if (TIFFGetField(tiff.get(), TIFFTAG_ARTIST, &text)) contents.artist = text;
    if (TIFFGetField(tiff.get(), TIFFTAG_PHOTOSHOP, &size, &text)) contents.resources.assign(text, size);
    do {
        TIFFReadScanline(tiff.get(), contents.pages.emplace_back(TIFFScanlineSize(tiff.get()), ' ').data(), 0);
    } while (TIFFReadDirectory(tiff.get()));
    return contents;
}

std::string dataset(char number, const std::string& data) {
    return "\x1c\x02"s + number + '\0' + static_cast<char>(data.size()) + data;
}

std::string iptc_resource(const std::string& datasets) {
    return "8BIM\x04\x04\0\0\0\0\0"s + static_cast<char>(datasets.size()) + datasets +
           std::string(datasets.size() % 2, 0);
}

/// Little-endian and big-endian, each as TIFF and as BigTIFF.
class CryTif : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Layouts, CryTif, testing::Values("wl", "wb", "wl8", "wb8"),
                         [](const auto& each) { return each.param; });

TEST_P(CryTif, SettingsGoWhereCryEngineLooks) {
    const Bytes plain = write_with_libtiff({}, GetParam());
    EXPECT_EQ(read_crytif_settings(plain), std::nullopt);
    const Bytes saved = with_crytif_settings(plain, "/mc=1");
    EXPECT_EQ(read_crytif_settings(saved), "/mc=1");
    EXPECT_EQ(read_with_libtiff(saved),
              Contents{"8BIM\x04\x04\0\0\0\0\0\x11\x1c\x02\0\0\x02\0\x02\x1c\x02\x28\0\x05/mc=1"s});
    EXPECT_EQ(read_crytif_settings(with_crytif_settings(saved, "")), std::nullopt);
}

TEST_P(CryTif, OtherResourcesAndDatasetsStay) {
    const auto resources = [](const std::string& instructions) {
        return "8BIM\x03\xed\x02hi\0\0\0\0\x03xyz\0"s +
               iptc_resource(dataset(0, "\0\4"s) + dataset(5, "title") + instructions + dataset(80, "author")) +
               "8BIM\x04\x25\0\0\0\0\0\x02zz"s;
    };
    const Bytes file = write_with_libtiff({resources(dataset(40, "/a=1") + dataset(40, "/b=2"))}, GetParam());
    test::keep_seed("crytif", file);
    EXPECT_EQ(read_crytif_settings(file), "/a=1 /b=2");
    EXPECT_EQ(with_crytif_settings(file, "/a=1 /b=2"), file);
    for (const char* settings : {"/c=3", "/c=33"}) {
        EXPECT_EQ(read_with_libtiff(with_crytif_settings(file, settings)), Contents{resources(dataset(40, settings))});
    }
}

TEST_P(CryTif, SavingAgainReusesTheRoom) {
    const Bytes first = with_crytif_settings(write_with_libtiff({}, GetParam()), "/mc=1");
    Bytes file = first;
    for (int length = 1; length < 20; ++length) file = with_crytif_settings(file, "/a=" + std::string(length, 'x'));
    EXPECT_EQ(with_crytif_settings(file, "/mc=1"), first);
}

TEST_P(CryTif, DamageGivesAnErrorOrAFileThatReadsBack) {
    const Bytes file = with_crytif_settings(write_with_libtiff({}, GetParam()), "/mc=1");
    for (std::size_t at = 0; at < file.size(); ++at) {
        EXPECT_THROW(with_crytif_settings(ByteView(file).first(at), "/mc=0"), Error) << at;
        Bytes damaged = file;
        damaged[at] ^= 0xff;
        Bytes saved;
        if (test::error_of([&] { saved = with_crytif_settings(damaged, "/mc=0"); }).empty()) {
            EXPECT_EQ(read_crytif_settings(saved), "/mc=0") << at;
        }
    }
    EXPECT_THROW(with_crytif_settings(file, std::string(40000, 'x')), Error);
}

TEST(ConvertToTiff, KeepsAlphaAndDepth) {
    for (const auto depth : {texture::Depth::U8, texture::Depth::U16}) {
        texture::Image image({3, 1}, depth);
        std::iota(image.bytes().begin(), image.bytes().end(), 1);
        const Bytes tiff = convert_to_tiff(texture::write_png(image.view()));
        EXPECT_EQ(read_with_libtiff(tiff).pages.at(0), as_text(image.bytes()));
        EXPECT_EQ(convert_to_tiff(tiff), tiff);
    }
    const Bytes opaque{1, 2, 3, 255};
    EXPECT_EQ(read_with_libtiff(convert_to_tiff(texture::write_png({opaque.data(), 1, 1}))).pages.at(0), "\1\2\3");
    EXPECT_THROW(convert_to_tiff(as_bytes("this is no image of any kind at all")), Error);
}

TEST(ConvertToTiff, KeepsFloats) {
    const Bytes radiance = to_bytes("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x85");
    auto before = texture::read_image(radiance), after = texture::read_image(convert_to_tiff(radiance));
    EXPECT_GT(before.image.row<float>(0)[0], 1);
    EXPECT_EQ(as_text(after.image.bytes()), as_text(before.image.bytes()));
}

} // namespace
} // namespace smelt::cryengine
