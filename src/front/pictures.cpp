#include "front/pictures.hpp"

#include "base/error.hpp"
#include "texture/codec/decode.hpp"
#include "texture/filter/mips.hpp"
#include "texture/process/premultiply.hpp"
#include "texture/read/read.hpp"
#include "texture/write.hpp"

#include <bit>
#include <cmath>

namespace smelt::front {
namespace {

using namespace texture;

Image for_screen(PixelView pixels) {
    if (pixels.depth != Depth::F32) return convert_depth(pixels, Depth::U8);
    return transform(pixels, {Colorspace::Linear, false}, {Colorspace::Srgb, false}, Depth::U8);
}

/// `choose_level` isn't asked about a PNG, which has only one.
Image decode_for_screen(ByteView bytes, int slice, const std::function<int(const Layout&)>& choose_level) {
    if (image_container(bytes) == "png") return for_screen(read_image(bytes).image.view());
    if (!is_texture_file(bytes)) throw Error("this is no texture");
    const TextureFile file = read_texture(bytes);
    const Layout& layout = file.layout;
    const int level = choose_level(layout);
    if (level >= layout.levels || slice >= layout.slices()) throw Error("the texture has no such level or slice");

    const auto [width, height] = mip_extent(layout.extent, level);
    const Bytes decoded = decode(file.image(level, slice), layout.format, width, height);
    const PixelView pixels{decoded.data(), width, height, info(layout.format).depth};
    if (layout.alpha != AlphaMode::Premultiplied) return for_screen(pixels);
    return for_screen(with_straight_alpha(pixels, {layout.colorspace}).view());
}

/// One channel reads best as grey. Two in blocks are nearly always a normal's, whose third follows from them.
void fill_in_channels(Image& image, Format format) {
    const bool is_normal = info(format).channels == 2 && info(format).family != Family::Plain;
    for (std::uint8_t* pixel = image.bytes().data(); pixel != std::to_address(image.bytes().end()); pixel += 4) {
        if (info(format).channels == 1) pixel[1] = pixel[2] = pixel[0];
        if (!is_normal) continue;
        const float x = 2 * to_unit(pixel[0]) - 1, y = 2 * to_unit(pixel[1]) - 1;
        pixel[2] = from_unit<std::uint8_t>((std::sqrt(std::max(0.0f, 1 - x * x - y * y)) + 1) / 2);
    }
}

Depth depth_of(ByteView product) {
    return is_texture_file(product) ? info(read_texture(product).layout.format).depth : Depth::U8;
}

} // namespace

Bytes make_thumbnail(ByteView texture, int side) {
    const auto longer = [](Extent extent) { return std::max(extent.width, extent.height); };
    Format format = Format::Rgba8;
    Image image = decode_for_screen(texture, 0, [&](const Layout& layout) {
        format = layout.format;
        int level = 0;
        while (level + 1 < layout.levels && longer(mip_extent(layout.extent, level + 1)) >= side) ++level;
        return level;
    });
    fill_in_channels(image, format);
    const int longest = longer(image.extent());
    if (longest <= side) return write_png(image.view());
    const Extent extent{std::max(1, image.width() * side / longest), std::max(1, image.height() * side / longest)};
    return write_png(resize(image.view(), extent, {Colorspace::Srgb}).view());
}

Bytes raw_picture(ByteView texture, int level, int slice) {
    Image image = decode_for_screen(texture, slice, [&](const Layout&) { return level; });
    const auto header = std::bit_cast<std::array<std::uint8_t, 8>>(image.extent());
    Bytes bytes(header.size() + image.bytes().size());
    std::ranges::copy(image.bytes(), std::ranges::copy(header, bytes.begin()).out);
    return bytes;
}

Settings without_compression(Settings settings, ByteView product) {
    // A PNG loses nothing, and lays its slices out in a way of its own.
    if (!is_texture_file(product)) return settings;
    const Depth depth = depth_of(product);
    settings.values["format"] = depth == Depth::F32 ? "rgba16f" : depth == Depth::U16 ? "rgba16" : "rgba8";
    settings.values["container"] = "dds";
    settings.values["family"] = "any";
    settings.values["legacy_header"] = false;
    settings.values["rdo"] = 0.0;
    settings.values["zstd"] = std::int64_t{0};
    return settings;
}

Settings as_it_is(std::span<const Option> options, ByteView product) {
    return complete_settings(options,
                             {{{"format", depth_of(product) == Depth::F32 ? "rgba16f" : "rgba8"}, {"mips", false}}});
}

} // namespace smelt::front
