#include "texture/source.hpp"

#include "texture/codec/half.hpp"
#include "texture/process/premultiply.hpp"
#include "texture/process/routing.hpp"
#include "texture/read/read.hpp"
#include "texture/strips.hpp"

#include <cmath>

namespace smelt::texture {
namespace {

/// One NaN or infinity would spread through every level.
Image with_finite_values(Image image) {
    if (image.depth() != Depth::F32) return image;
    for_each_band(image.extent(), [&](int begin, int end) {
        for (float& value : std::span(image.row<float>(begin), image.row<float>(end))) {
            value = std::isnan(value) ? 0 : std::clamp(value, -largest_half, largest_half);
        }
    });
    return image;
}

Image decode_image(const TextureFile& file, int level, int slice) {
    Image image(mip_extent(file.layout.extent, level), info(file.layout.format).depth);
    decode_in_strips(file.image(level, slice), file.layout.format, image.extent(), [&](int top, PixelView strip) {
        const std::size_t row_bytes = bytes_per_pixel(strip.depth) * strip.width;
        std::copy_n(strip.data, row_bytes * strip.height, &image.bytes()[row_bytes * top]);
    });
    // Without an alpha flag, the engine takes DXT1's transparent texels as black.
    if (file.container == Container::Vtf && file.layout.format == Format::Bc1)
        return Swizzle{{'r', 'g', 'b', '1'}}.apply(image);
    return image;
}

Source read_texture_source(Bytes bytes) {
    const auto original = std::make_shared<Original>(std::move(bytes));
    original->file = read_texture(original->bytes);
    const Layout& layout = original->file.layout;

    Source source{.slices = {{}, layout.layers, layout.cube},
                  .linear_light = info(layout.format).depth == Depth::F32,
                  .original = original,
                  .stored_layout = layout};
    for (int slice = 0; slice < layout.slices(); ++slice) {
        auto& levels = source.slices.images.emplace_back();
        for (int level = 0; level < layout.levels; ++level) {
            Image image = with_finite_values(decode_image(original->file, level, slice));
            if (layout.alpha == AlphaMode::Premultiplied)
                image = with_straight_alpha(image.view(), {layout.colorspace});
            levels.push_back(share(std::move(image)));
        }
    }
    // Uncompressed texels come back as they were from the pixels, so their file needn't stay in memory.
    if (info(layout.format).family == Family::Plain && layout.alpha != AlphaMode::Premultiplied)
        source.original.reset();
    return source;
}

} // namespace

Colorspace Source::own_colorspace() const {
    return stored_layout ? stored_layout->colorspace : linear_light ? Colorspace::Linear : Colorspace::Srgb;
}

Source read_source(Bytes file) {
    if (is_texture_file(file)) return read_texture_source(std::move(file));
    SourceImage decoded = read_image(file);
    return {.slices = {{{share(with_finite_values(std::move(decoded.image)))}}}, .linear_light = decoded.linear_light};
}

} // namespace smelt::texture
