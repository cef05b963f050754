#include "texture/write.hpp"

#include "texture/difference.hpp"
#include "texture/strips.hpp"

namespace smelt::texture {

double ChainEncoder::try_top_level(Format format, int channels) {
    tried_.reset();
    tried_slices_.clear();
    Difference difference;
    for (int slice = 0; slice < std::ssize(chain_.slices.images); ++slice) {
        const PixelView wanted = chain_.slices.images[slice].front()->view();
        Bytes& blocks = tried_slices_.emplace_back(encoded_size(format, wanted.width, wanted.height));
        fill(format, 0, slice, blocks);
        decode_in_strips(blocks, format, extent_of(wanted),
                         [&](int top, PixelView strip) { difference.add(rows_of(wanted, top, strip.height), strip); });
    }
    // Uncompressed texels are large to keep and quick to make again.
    if (info(format).family == Family::Plain) {
        tried_slices_.clear();
    } else {
        tried_ = format;
    }
    return difference.psnr(0, std::min(channels, info(format).channels));
}

void ChainEncoder::fill(Format format, int level, int slice, std::span<std::uint8_t> out) const {
    const Original* original = chain_.original.get();
    if (level == 0 && tried_ == format) {
        std::ranges::copy(tried_slices_[slice], out.begin());
    } else if (original && original->file.layout.format == format && level < chain_.original_levels) {
        std::ranges::copy(original->file.image(chain_.first_original_level + level, slice), out.begin());
    } else {
        encode_in_strips(chain_.slices.images[slice][level]->view(), format, options_, out);
    }
}

Bytes ChainEncoder::write(const Layout& layout, const ContainerOptions& container, const Metadata& metadata) const {
    const bool stacks = container.container == Container::Png;
    const Layout stacked{
        layout.format, layout.colorspace, layout.alpha, {layout.extent.width, layout.extent.height * layout.slices()}};
    TextureWriter writer(stacks ? stacked : layout, container);
    for (int slice = 0; slice < layout.slices(); ++slice) {
        for (int level = 0; level < layout.levels; ++level) {
            const std::size_t size = layout.level_size(level);
            fill(layout.format, level, slice,
                 stacks ? writer.image(0, 0).subspan(slice * size, size) : writer.image(level, slice));
        }
    }
    return std::move(writer).finish(metadata);
}

Bytes write_png(PixelView pixels) {
    const Format format = pixels.depth == Depth::U8 ? Format::Rgba8 : Format::Rgba16;
    TextureWriter writer({.format = format, .extent = extent_of(pixels)}, {Container::Png});
    encode_in_strips(pixels, format, {}, writer.image(0, 0));
    return std::move(writer).finish({});
}

} // namespace smelt::texture
