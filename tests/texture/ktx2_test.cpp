#include "base/byte_io.hpp"
#include "base/parallel.hpp"
#include "pictures.hpp"
#include "texture_files.hpp"

#include <gmock/gmock.h>
#include <zlib.h>

namespace smelt::test {
namespace {

using namespace texture;
using namespace std::string_literals;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

/// Offsets in a file.
enum : std::size_t {
    // clang-format off
    VkFormat = 12, Width = 20, Height = 24, VolumeDepth = 28, Layers = 32, Faces = 36, Levels = 40, Scheme = 44,
    DescriptorOffset = 48, KeysSize = 60, LevelOffset = 80, LevelSize = 88, InflatedSize = 96,
    // clang-format on
};

constexpr ContainerOptions plain{Container::Ktx2}, packed{.container = Container::Ktx2, .zstd_level = 3};

/// One level, as another tool would write it. Only the start of the descriptor is there, and it is blank.
Bytes other_ktx2(std::uint32_t vulkan_format, Extent extent, const Bytes& level,
                 const std::string& key_and_value = {}) {
    Bytes keys;
    append_value(keys, static_cast<std::uint32_t>(key_and_value.size()));
    append(keys, as_bytes(key_and_value));
    const std::uint32_t width = extent.width, height = extent.height, keys_size = keys.size(), size = level.size();

    Bytes file = to_bytes("\xabKTX 20\xbb\r\n\x1a\n");
    append_value(
        file, std::array<std::uint32_t, 17>{vulkan_format, 1, width, height, 0, 0, 1, 0, 0, 104, 28, 132, keys_size});
    append_value(file, std::array<std::uint64_t, 3>{132 + keys_size, size, size});
    file.resize(132);
    append(file, keys);
    append(file, level);
    return file;
}

TEST(Ktx2, EveryFormatAndShapeSurvivesWritingAndReading) {
    for (const FormatInfo& format : all_formats()) {
        SCOPED_TRACE(format.name);
        ASSERT_TRUE(can_hold(Container::Ktx2, format.format));
        for (const Layout& layout : every_shape(format.format)) {
            expect_holds_random_texture(random_texture(layout, plain), layout);
            expect_holds_random_texture(random_texture(layout, packed), layout);
        }
    }
}

TEST(Ktx2, KeepsPremultipliedAlphaAndArraysOfOne) {
    const Layout layout{Format::Etc2a, Colorspace::Srgb, AlphaMode::Premultiplied, {4, 4}, 1, 1};
    expect_holds_random_texture(random_texture(layout, plain), layout);
}

TEST(Ktx2, ZstdShrinksTheFileToTheSameBytesOnAnyNumberOfThreads) {
    const auto write = [](int threads) {
        const ThreadLimit limit(threads);
        TextureWriter writer({.extent = {256, 256}, .levels = 9}, packed);
        for (int level = 0; level < 9; ++level) {
            std::ranges::copy(gradient(mip_extent({256, 256}, level)).bytes(), writer.image(level, 0).begin());
        }
        return std::move(writer).finish({});
    };
    EXPECT_EQ(write(1), write(4));
    EXPECT_LT(write(1).size(), 256 * 256);
}

TEST(Ktx2, ReadsZlibSupercompression) {
    const Bytes texels = random_bytes(24);
    Bytes stream(100);
    uLongf size = stream.size();
    ASSERT_EQ(::compress(stream.data(), &size, texels.data(), texels.size()), Z_OK);
    stream.resize(size);
    const Bytes file = with_words(with_words(other_ktx2(37, {3, 2}, stream), Scheme, {3}), InflatedSize, {24});
    EXPECT_THAT(read_texture(file).image(0, 0), testing::ElementsAreArray(texels));
    EXPECT_FALSE(read_metadata(file));
    EXPECT_THAT(error_reading_texture(with_words(file, file.size() - 4, {0})), HasSubstr("texels are damaged"));
}

TEST(Ktx2, OtherTexelsBecomeTheNearestFormat) {
    const Bytes rgb = other_ktx2(29, {2, 1}, {1, 2, 3, 4, 5, 6});
    const TextureFile texture = read_texture(rgb);
    EXPECT_EQ(texture.layout, (Layout{Format::Rgba8, Colorspace::Srgb, AlphaMode::Opaque, {2, 1}}));
    EXPECT_THAT(texture.image(0, 0), ElementsAre(1, 2, 3, 255, 4, 5, 6, 255));

    const auto values = [](int format, const Bytes& texel) {
        return first_image_values(other_ktx2(format, {1, 0}, texel));
    };
    EXPECT_THAT(values(2, {0x9c, 0x36}), Pointwise(FloatNear(1e-6f), {0.2f, 0.4f, 0.6f, 0.8f}));
    EXPECT_THAT(values(90, {0, 0x3c, 0, 0x40, 0, 0xb8}), ElementsAre(1, 2, -0.5f, 1));
    EXPECT_THAT(values(100, {0, 0, 0x20, 0x41}), ElementsAre(10, 0, 0, 1));
}

TEST(Ktx2, SrgbGreyIsLuminanceWithItsValuesAsStored) {
    EXPECT_EQ(read_texture(other_ktx2(15, {1, 1}, {7}, "KTXswizzle\0rrr1\0"s)).layout,
              (Layout{Format::L8, Colorspace::Linear, AlphaMode::Opaque, {1, 1}}));
}

TEST(Ktx2, UncompressedTexelsAreTurnedUprightAndBlocksAreRefused) {
    const auto texels = [](const std::string& orientation) {
        const Bytes file = other_ktx2(16, {2, 2}, {1, 2, 3, 4, 5, 6, 7, 8}, "KTXorientation\0"s + orientation);
        const TextureFile texture = read_texture(file);
        return Bytes(texture.image(0, 0).begin(), texture.image(0, 0).end());
    };
    EXPECT_EQ(texels("rd"), (Bytes{1, 2, 3, 4, 5, 6, 7, 8}));
    EXPECT_EQ(texels("ru"), (Bytes{5, 6, 7, 8, 1, 2, 3, 4}));
    EXPECT_EQ(texels("ld"), (Bytes{3, 4, 1, 2, 7, 8, 5, 6}));
    EXPECT_THAT(error_reading_texture(other_ktx2(145, {4, 4}, Bytes(16), "KTXorientation\0ru\0"s)),
                HasSubstr("upside down"));
}

TEST(Ktx2, UnreadableFilesSayWhy) {
    const Bytes file = random_texture({.format = Format::Bc7, .extent = {8, 8}}, packed);
    const std::size_t model = word_in(file, DescriptorOffset) + 12;
    for (const auto& [broken, complaint] : std::vector<std::pair<Bytes, std::string>>{
             {with_words(with_words(file, VkFormat, {0}), model, {163}), "Basis Universal data (ETC1S)"},
             {with_words(with_words(file, VkFormat, {0}), model, {166}), "Basis Universal data (UASTC)"},
             {with_words(file, VkFormat, {144}), "signed BC6H"},
             {with_words(file, VkFormat, {149}), "Vulkan format 149"},
             {with_words(file, VolumeDepth, {2}), "volume"},
             {with_words(file, Width, {16385}), "over the limit"},
             {with_words(file, Layers, {2049}), "2049 layers"},
             {with_words(file, Faces, {3}), "neither one face nor six"},
             {with_words(file, Levels, {5}), "5 levels"},
             {with_words(file, Scheme, {9}), "scheme 9"},
             {with_words(file, Scheme, {0}), "level 0 has the wrong size"},
             {with_words(file, KeysSize, {~0U}), "truncated"},
             {with_words(file, LevelOffset, {~0U, ~0U}), "truncated"},
             {with_words(with_words(file, Width, {16384, 16384}), InflatedSize, {1 << 28}), "wrong size"}}) {
        EXPECT_THAT(error_reading_texture(broken), HasSubstr(complaint));
    }
}

TEST(Ktx2, EveryTruncationIsRefusedAndDamageIsSurvived) {
    expect_broken_copies_handled(random_texture(every_shape(Format::La8)[3], plain));
    expect_broken_copies_handled(random_texture(every_shape(Format::Bc1)[2], packed));
}

} // namespace
} // namespace smelt::test
