#include "dialects/dagor/textures/build.hpp"

#include "base/error.hpp"
#include "dialects/dagor/textures/levels.hpp"
#include "dialects/dagor/textures/pixel_format.hpp"
#include "dialects/dagor/textures/plan.hpp"
#include "texture/channels.hpp"
#include "texture/read/read.hpp"
#include "texture/source.hpp"
#include "texture/strips.hpp"

#include <fmt/core.h>

#include <utility>

namespace smelt::dagor {
namespace {

using namespace texture;
using runtime::DagorTexture;

/// `fill(face, level, room)` writes one image.
Bytes write_dds(const DagorTexture& texture, const std::function<void(int, int, std::span<std::uint8_t>)>& fill) {
    Bytes file(texture.header_size() + texture.texels_size());
    texture.write_header(file.data());
    std::span<std::uint8_t> rest = std::span(file).subspan(texture.header_size());
    for (std::uint32_t face = 0; face < texture.faces(); ++face) {
        for (std::uint32_t level = 0; level < texture.levels; ++level) {
            fill(static_cast<int>(face), static_cast<int>(level), rest.first(texture.level_size(level)));
            rest = rest.subspan(texture.level_size(level));
        }
    }
    return file;
}

/// For previews: in a format that loses nothing that could be seen.
Bytes write_uncompressed(DagorTexture texture, std::span<const Levels> faces, Depth depth) {
    const bool is_deep = depth != Depth::U8 && texture.record.gamma == runtime::gamma_one;
    texture.format = runtime::find_d3d_format(is_deep ? "A16B16G16R16F" : "A8B8G8R8");
    return write_dds(texture, [&](int face, int level, std::span<std::uint8_t> out) {
        encode_in_strips(faces[face][level]->view(), is_deep ? Format::Rgba16f : Format::Rgba8, {}, out);
    });
}

/// Texels that only `read_texture` understands, such as those of 24 bits, in the nearest format that GPUs have.
Bytes in_usual_format(const TextureFile& file) {
    TextureWriter writer(file.layout, {Container::Dds});
    for (int slice = 0; slice < file.layout.slices(); ++slice) {
        for (int level = 0; level < file.layout.levels; ++level)
            std::ranges::copy(file.image(level, slice), writer.image(level, slice).begin());
    }
    return std::move(writer).finish({});
}

BuiltTexture pass_through(Bytes source, Recipe recipe) {
    if (!as_text(source).starts_with("DDS ")) {
        if (!image_container(source) && !is_texture_file(source)) throw Error("the file is no DDS file, nor any image");
        throw Error("only a DDS file can ship as it is",
                    R"(add convert:b=yes and a format, such as fmt:t="DXT1|DXT5")");
    }
    DagorTexture chain;
    const std::uint8_t* texels = nullptr;
    SmeltStatus status = read_dagor_texture(source.data(), source.size(), chain, texels);
    if (status.code != SMELT_OK) {
        source = in_usual_format(read_texture(source));
        status = read_dagor_texture(source.data(), source.size(), chain, texels);
    }
    if (status.code != SMELT_OK) throw Error(fmt::format("it can't ship as it is: {}", status.message));

    // As in Dagor, the limits on size and levels are for converted textures.
    recipe.max_size = max_side;
    recipe.most_levels = SMELT_MOST_LEVELS;
    BuiltTexture built;
    const Plan plan = plan_texture(chain, static_cast<int>(chain.levels), recipe, built.warnings);
    built.dds = write_dds(plan.texture, [&](int face, int level, std::span<std::uint8_t> out) {
        const std::uint64_t start = face * chain.level_offset(chain.levels) + chain.level_offset(plan.first + level);
        std::copy_n(texels + start, out.size(), out.begin());
    });
    return built;
}

/// For a PNG it is enough to have the channel.
bool declares_alpha(ByteView file) {
    constexpr std::size_t color_type_at = 25, with_alpha = 4;
    return image_container(file) == "png" && file.size() > color_type_at && (file[color_type_at] & with_alpha) != 0;
}

bool uses_alpha(std::span<const Levels> faces, const Swizzle& swizzle, bool is_declared) {
    if (const char source = swizzle.letters[3]; source != 'a') return source != '1';
    return is_declared ||
           std::ranges::any_of(faces, [](const Levels& face) { return used_channels(face[0]->view()).alpha; });
}

std::vector<Levels> read_faces(Bytes source) {
    Slices slices = read_source(std::move(source)).slices;
    if (slices.layers > 1) throw Error("texture arrays are not supported");
    return std::move(slices.images);
}

BuiltTexture convert(Bytes source, Recipe recipe, View view) {
    const bool has_alpha_channel = declares_alpha(source);
    std::vector<Levels> faces = cut_into_faces(read_faces(std::move(source)), recipe);
    const PixelFormat& format = choose_format(recipe.fmt, uses_alpha(faces, recipe.swizzle, has_alpha_channel));
    if (format.is_opaque) recipe.swizzle.letters[3] = '1';
    BuiltTexture built;
    if (!format.keeps_gamma() && std::exchange(recipe.gamma, 1) != 1)
        built.warnings.push_back(fmt::format("{} holds linear values, so gamma is 1; set gamma:r=1", format.stored_as));

    const PowerOfTwo rounding =
        recipe.power_of_two.value_or(format.has_blocks() ? PowerOfTwo::Round : PowerOfTwo::Keep);
    const Extent extent = final_extent(faces[0][0]->extent(), {.power_of_two = rounding});
    const bool has_own_mips = faces[0].size() > 1 && extent == faces[0][0]->extent();
    const DagorTexture chain{
        &format.d3d(), static_cast<std::uint32_t>(extent.width), static_cast<std::uint32_t>(extent.height),
        static_cast<std::uint32_t>(has_own_mips ? faces[0].size() : full_level_count(extent)), faces.size() > 1};
    const auto [texture, first] = plan_texture(chain, full_level_count(extent), recipe, built.warnings);

    const Depth depth = info(format.texels).depth;
    for (Levels& face : faces)
        face = make_levels(std::move(face), recipe, extent, first, static_cast<int>(texture.levels), depth);
    if (view == View::Reference && (format.has_blocks() || format.bits[0] != 0)) {
        built.dds = write_uncompressed(texture, faces, depth);
        return built;
    }
    const EncodeOptions options{.quality = recipe.quality, .srgb = recipe.gamma != 1};
    built.dds = write_dds(texture, [&](int face, int level, std::span<std::uint8_t> out) {
        encode_level(*faces[face][level], format, options, out);
    });
    return built;
}

Bytes show_source(Bytes source, const Recipe& recipe) {
    const std::vector<Levels> faces = read_faces(std::move(source));
    const Image& top = *faces[0][0];
    DagorTexture texture{nullptr, static_cast<std::uint32_t>(top.width()), static_cast<std::uint32_t>(top.height()), 1,
                         faces.size() > 1};
    if (recipe.gamma == 1 || (recipe.convert && !choose_format(recipe.fmt, false).keeps_gamma()))
        texture.record.gamma = runtime::gamma_one;
    return write_uncompressed(texture, faces, top.depth());
}

} // namespace

BuiltTexture build_texture(Bytes source, Recipe recipe, View view) {
    if (view == View::Source) return {show_source(std::move(source), recipe)};
    return recipe.convert ? convert(std::move(source), std::move(recipe), view)
                          : pass_through(std::move(source), std::move(recipe));
}

} // namespace smelt::dagor
