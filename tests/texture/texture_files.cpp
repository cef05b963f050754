#include "texture_files.hpp"

#include "pictures.hpp"
#include "support/seeds.hpp"
#include "texture/codec/decode.hpp"
#include "texture/read/readers.hpp"

#include <gmock/gmock.h>

namespace smelt::test {

using namespace texture;

Bytes random_image(const Layout& layout, int level, int slice) {
    return random_bytes(layout.level_size(level), 1 + level + 16 * slice);
}

Bytes random_texture(const Layout& layout, const ContainerOptions& options) {
    TextureWriter writer(layout, options);
    for (int level = 0; level < layout.levels; ++level) {
        for (int slice = 0; slice < layout.slices(); ++slice) {
            std::ranges::copy(random_image(layout, level, slice), writer.image(level, slice).begin());
        }
    }
    return std::move(writer).finish(sample_metadata);
}

std::vector<Layout> every_shape(Format format) {
    const AlphaMode alpha = info(format).channels == 4 ? AlphaMode::Straight : AlphaMode::Opaque;
    const Colorspace usual = info(format).has_srgb ? Colorspace::Srgb : Colorspace::Linear;
    return {{format, Colorspace::Linear, alpha, {1, 1}},
            {format, usual, alpha, {37, 13}, 6},
            {format, usual, alpha, {9, 9}, 4, 0, true},
            {format, Colorspace::Linear, alpha, {5, 14}, 2, 3},
            {format, usual, alpha, {6, 6}, 3, 2, true}};
}

void expect_holds_random_texture(ByteView file, const Layout& layout) {
    const TextureFile texture = read_texture(file);
    keep_seed(name_of(texture.container), file);
    ASSERT_EQ(texture.layout, layout);
    EXPECT_EQ(texture.metadata, sample_metadata);
    EXPECT_EQ(read_metadata(file), sample_metadata);
    EXPECT_EQ(peek_texture(read_at(file)).value_or(Layout{}).total_size(), layout.total_size());
    for (int level = 0; level < layout.levels; ++level) {
        for (int slice = 0; slice < layout.slices(); ++slice) {
            EXPECT_TRUE(std::ranges::equal(texture.image(level, slice), random_image(layout, level, slice)));
        }
    }
}

void expect_broken_copies_handled(ByteView file) {
    for (std::size_t size = 0; size < file.size(); ++size) {
        const Bytes prefix(file.data(), file.data() + size);
        EXPECT_THAT(error_reading_texture(prefix), testing::HasSubstr(is_texture_file(prefix) ? "truncated" : "isn't"))
            << size;
        EXPECT_EQ(read_metadata(prefix).value_or(sample_metadata), sample_metadata);
    }
    for (std::size_t at = 0; at < file.size(); ++at) {
        for (const int change : {0x01, 0x10, 0xff}) {
            Bytes damaged(file.begin(), file.end());
            damaged[at] ^= change;
            peek_texture(read_at(damaged));
            read_metadata(damaged);
            EXPECT_NO_THROW(error_of([&] { first_image_values(damaged); })) << at;
        }
    }
}

std::string error_reading_texture(ByteView file) {
    return error_of([&] { read_texture(file); });
}

std::vector<float> first_image_values(ByteView file) {
    const TextureFile texture = read_texture(file);
    keep_seed(name_of(texture.container), file);
    const auto [width, height] = texture.layout.extent;
    const Bytes pixels = decode(texture.image(0, 0), texture.layout.format, width, height);
    return values_of({pixels.data(), width, height, info(texture.layout.format).depth});
}

std::uint32_t word_in(ByteView file, std::size_t offset) {
    return ByteReader(file.subspan(offset)).read<std::uint32_t>();
}

Bytes with_words(Bytes file, std::size_t offset, const std::vector<std::uint32_t>& words) {
    std::memcpy(&file.at(offset), words.data(), 4 * words.size());
    return file;
}

} // namespace smelt::test
