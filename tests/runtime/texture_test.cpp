#include "base/text.hpp"
#include "runtime/packs.hpp"
#include "texture/container/container.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <regex>

namespace smelt::test {
namespace {

using namespace texture;

/// With random texels or, for a seed of zero, ones that compress.
std::string make_texture(const Layout& layout, const ContainerOptions& options, unsigned seed = 1) {
    TextureWriter writer(layout, options);
    for (int level = 0; level < layout.levels; ++level) {
        for (int slice = 0; slice < layout.slices(); ++slice) {
            std::string texels = random_text(layout.level_size(level), seed + level * 100 + slice);
            for (char& c : texels) c &= seed == 0 ? 3 : -1;
            std::ranges::copy(texels, writer.image(level, slice).begin());
        }
    }
    return std::string(
        as_text(std::move(writer).finish({.wrap_y = Wrap::Mirror, .top_mips = {0, 1, 3}, .average_color = {0.5F}})));
}

void expect_same_images(const SmeltTexture& view, const std::string& file) {
    const TextureFile expected = read_texture(as_bytes(file));
    ASSERT_EQ(view.skipped + view.level_count, expected.layout.levels);
    ASSERT_EQ(view.slices, expected.layout.slices());
    for (std::uint32_t i = 0; i < view.level_count; ++i) {
        const SmeltTextureLevel& level = view.levels[i];
        EXPECT_EQ(level.width, mip_extent(expected.layout.extent, view.skipped + i).width);
        for (std::uint32_t slice = 0; slice < view.slices; ++slice)
            ASSERT_EQ(as_text({level.bytes + slice * level.slice_stride, level.size}),
                      as_text(expected.image(view.skipped + i, slice)));
    }
    EXPECT_EQ(view.properties.wrap[1], SMELT_WRAP_MIRROR);
    EXPECT_EQ(view.properties.average_color[0], 0.5F);
}

/// The names that an API's own header gives to each number.
std::map<std::uint32_t, std::string> names_in(const std::vector<std::string>& headers, const std::string& prefix) {
    std::map<std::uint32_t, std::string> names{{0, "none"}};
    const std::regex definition(prefix + R"((\w+)[\s=]+(0x[0-9A-Fa-f]+|\d+),?$)");
    for (const std::string& header : headers) {
        const Bytes text = load(header);
        for (const std::string_view line : split(as_text(text), '\n')) {
            std::cmatch found;
            if (line.find(prefix) != line.npos && std::regex_search(line.begin(), line.end(), found, definition))
                names[std::stoul(found[2], nullptr, 0)] += ' ' + found[1].str() + ' ';
        }
    }
    return names;
}

struct ApiNames {
    Format format;
    /// `*` stands for what tells sRGB from linear, which each API spells in its own way.
    std::string vulkan, dxgi, gl;
};

std::vector<ApiNames> expected_names() {
    using enum Format;
    std::vector<ApiNames> all{{Bc1, "BC1_RGB_*_BLOCK", "BC1_*", "COMPRESSED_*RGB_S3TC_DXT1_EXT"},
                              {Bc1a, "BC1_RGBA_*_BLOCK", "BC1_*", "COMPRESSED_*RGB(A|_ALPHA)_S3TC_DXT1_EXT"},
                              {Bc2, "BC2_*_BLOCK", "BC2_*", "COMPRESSED_*RGB(A|_ALPHA)_S3TC_DXT3_EXT"},
                              {Bc3, "BC3_*_BLOCK", "BC3_*", "COMPRESSED_*RGB(A|_ALPHA)_S3TC_DXT5_EXT"},
                              {Bc4, "BC4_*_BLOCK", "BC4_*", "COMPRESSED_RED_RGTC1"},
                              {Bc4s, "BC4_SNORM_BLOCK", "BC4_SNORM", "COMPRESSED_SIGNED_RED_RGTC1"},
                              {Bc5, "BC5_*_BLOCK", "BC5_*", "COMPRESSED_RG_RGTC2"},
                              {Bc5s, "BC5_SNORM_BLOCK", "BC5_SNORM", "COMPRESSED_SIGNED_RG_RGTC2"},
                              {Bc6h, "BC6H_UFLOAT_BLOCK", "BC6H_UF16", "COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT"},
                              {Bc7, "BC7_*_BLOCK", "BC7_*", "COMPRESSED_*RGB(A|_ALPHA)_BPTC_UNORM"},
                              {Etc2, "ETC2_R8G8B8_*_BLOCK", "none", "COMPRESSED_*RGB8_ETC2"},
                              {Etc2a, "ETC2_R8G8B8A8_*_BLOCK", "none", "COMPRESSED_*RGB(A8|8_ALPHA8)_ETC2_EAC"},
                              {EacR, "EAC_R11_*_BLOCK", "none", "COMPRESSED_R11_EAC"},
                              {EacRg, "EAC_R11G11_*_BLOCK", "none", "COMPRESSED_RG11_EAC"},
                              {R8, "R8_*", "R8_*", "R8"},
                              {Rg8, "R8G8_*", "R8G8_*", "RG8"},
                              {L8, "R8_*", "R8_*", "R8"},
                              {La8, "R8G8_*", "R8G8_*", "RG8"},
                              {Rgba8, "R8G8B8A8_*", "R8G8B8A8_*", "*RGB(A8|8_ALPHA8)"},
                              {Bgra8, "B8G8R8A8_*", "B8G8R8A8_*", "*RGB(A8|8_ALPHA8)"},
                              {R16, "R16_*", "R16_*", "R16"},
                              {Rg16, "R16G16_*", "R16G16_*", "RG16"},
                              {Rgba16, "R16G16B16A16_*", "R16G16B16A16_*", "RGBA16"},
                              {R16f, "R16_SFLOAT", "R16_FLOAT", "R16F"},
                              {Rg16f, "R16G16_SFLOAT", "R16G16_FLOAT", "RG16F"},
                              {Rgba16f, "R16G16B16A16_SFLOAT", "R16G16B16A16_FLOAT", "RGBA16F"},
                              {Rgb9e5, "E5B9G9R9_UFLOAT_PACK32", "R9G9B9E5_SHAREDEXP", "RGB9_E5"}};
    for (const FormatInfo& one : all_formats()) {
        const std::string block = fmt::format("ASTC_{}x{}", one.block_width, one.block_height);
        if (one.family == Family::Astc)
            all.push_back({one.format, block + "_*_BLOCK", "none", "COMPRESSED_*RGB(A|8_ALPHA8)_" + block + "_KHR"});
    }
    return all;
}

TEST(TextureViews, HaveTheNumbersThatEachApisHeaderGives) {
    auto vulkan = names_in({"/usr/include/vulkan/vulkan_core.h"}, " VK_FORMAT_");
    auto dxgi = names_in({"/usr/share/mingw-w64/include/dxgiformat.h"}, " DXGI_FORMAT_");
    auto gl = names_in({"/usr/include/GL/glcorearb.h", "/usr/include/GL/glext.h"}, "#define GL_");
    ASSERT_EQ(expected_names().size(), all_formats().size());
    for (const ApiNames& expected : expected_names()) {
        for (const bool srgb : {false, info(expected.format).has_srgb}) {
            const std::string file = make_texture(
                {expected.format, srgb ? Colorspace::Srgb : Colorspace::Linear, {}, {4, 4}}, {Container::Ktx2});
            SmeltTexture view;
            ASSERT_EQ(smelt_texture_open(&view, file.data(), file.size()).code, SMELT_OK);
            const auto is = [](const std::string& pattern, const char* star) {
                return testing::ContainsRegex("(^| )" + std::regex_replace(pattern, std::regex("\\*"), star) + "( |$)");
            };
            EXPECT_THAT(vulkan[view.format.vulkan], is(expected.vulkan, srgb ? "SRGB" : "UNORM"));
            EXPECT_THAT(dxgi[view.format.dxgi], is(expected.dxgi, srgb ? "UNORM_SRGB" : "UNORM"));
            EXPECT_THAT(gl[view.format.gl_internal_format], is(expected.gl, srgb ? "S" : ""));
            EXPECT_EQ(view.format.is_srgb, srgb);
        }
    }
}

TEST(TextureViews, ShowEveryFormatAndShapeThatSmeltWrites) {
    for (const FormatInfo& format : all_formats()) {
        for (const ContainerOptions& options :
             {ContainerOptions{Container::Dds}, {Container::Dds, true}, {Container::Ktx2}}) {
            for (const Layout& layout :
                 {Layout{format.format, {}, {}, {21, 9}, 5}, Layout{format.format, {}, {}, {8, 8}, 2, 2, true}}) {
                if (!can_hold(options.container, format.format)) continue;
                SCOPED_TRACE(format.name);
                const std::string file = make_texture(layout, options);
                SmeltTexture view;
                ASSERT_EQ(smelt_texture_open(&view, file.data(), file.size()).code, SMELT_OK);
                expect_same_images(view, file);
                EXPECT_EQ(view.is_cube, layout.cube);
                if (!layout.cube) {
                    EXPECT_EQ(view.is_luminance, is_luminance(format.format));
                }
            }
        }
    }
}

TEST(TextureLoading, LeavesTopLevelsUnread) {
    const TempFolder folder;
    const Layout flat{Format::Bc7, {}, {}, {1024, 512}, 11}, cube{Format::Bc7, {}, {}, {256, 256}, 9, 0, true};
    const Files files{{"raw.dds", make_texture(flat, {})},
                      {"packed.dds", make_texture(flat, {}, 0)},
                      {"cube.dds", make_texture(cube, {}, 0)},
                      {"cube.ktx2", make_texture(cube, {Container::Ktx2})},
                      {"super.ktx2", make_texture(cube, {Container::Ktx2, false, 3}, 0)}};
    const std::string path = make_pack(folder, "a.pack", files);
    for (const auto& [name, file] : files) folder.write("loose/" + name, file);
    CountingReader counter;
    const SmeltFileReader reader = counter.reader();
    rt::Store mapped, streamed(nullptr, &reader), loose(nullptr, &reader);
    mapped.mount_pack(path.c_str());
    streamed.mount_pack(path.c_str());
    loose.mount_folder((folder / "loose").c_str());

    for (const auto& [name, file] : files) {
        for (const rt::Store* store : {&mapped, &streamed, &loose}) {
            SCOPED_TRACE(name);
            const auto skipped_for = [&, &product = name, &bytes = file](SmeltMipChoice choice) {
                counter.bytes_read = 0;
                const auto texture = store->texture(product.c_str(), &choice);
                EXPECT_TRUE(texture) << texture.status().message;
                if (texture) expect_same_images(*texture, bytes);
                return texture->skipped;
            };
            EXPECT_EQ(skipped_for({}), 0);
            const std::size_t whole = counter.bytes_read;
            EXPECT_EQ(skipped_for({SMELT_QUALITY_MEDIUM, 1}), 2);
            EXPECT_LE(counter.bytes_read, whole / 10);
            EXPECT_EQ(skipped_for({SMELT_QUALITY_LOW}), 3);
            EXPECT_EQ(skipped_for({.max_size = 20}), name.starts_with("raw") || name.starts_with("packed") ? 6 : 4);
            EXPECT_GE(skipped_for({.skip = UINT32_MAX}), 8);
        }
    }
    SmeltTexture view;
    smelt_load_texture(mapped.get(), "raw.dds", nullptr, &view);
    EXPECT_EQ(view.blob.owned, nullptr);
}

} // namespace
} // namespace smelt::test
