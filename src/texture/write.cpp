#include "texture/write.hpp"

#include "texture/codec/decode.hpp"
#include "texture/difference.hpp"

namespace smelt::texture {
namespace {

/// A change of depth goes through a copy of this many rows of blocks at a time, not of the whole image.
constexpr int block_rows_per_conversion = 256;

void encode_any_depth(PixelView pixels, Format format, const EncodeOptions& options, std::span<std::uint8_t> out) {
    const FormatInfo& about = info(format);
    if (pixels.depth == about.depth) return encode(pixels, format, options, out);

    // Only rate-distortion looks beyond a block, and it must see the whole image.
    const int step =
        options.rdo > 0 && has_rdo(format) ? pixels.height : block_rows_per_conversion * about.block_height;
    for (int top = 0; top < pixels.height; top += step) {
        const PixelView band{pixels.data + bytes_per_pixel(pixels.depth) * pixels.width * top, pixels.width,
                             std::min(step, pixels.height - top), pixels.depth};
        encode(convert_depth(band, about.depth).view(), format, options,
               out.subspan(encoded_size(format, band.width, top), encoded_size(format, band.width, band.height)));
    }
}

} // namespace

double ChainEncoder::try_top_level(Format format, int channels) {
    const auto [width, height] = chain_.slices.top().extent();
    tried_.reset();
    tried_slices_.assign(chain_.slices.images.size(), Bytes(encoded_size(format, width, height)));
    Difference difference;
    for (int slice = 0; slice < std::ssize(tried_slices_); ++slice) {
        fill(format, 0, slice, tried_slices_[slice]);
        const Bytes decoded = decode(tried_slices_[slice], format, width, height);
        difference.add(chain_.slices.images[slice].front()->view(),
                       {decoded.data(), width, height, info(format).depth});
    }
    tried_ = format;
    return difference.psnr(0, std::min(channels, info(format).channels));
}

void ChainEncoder::fill(Format format, int level, int slice, std::span<std::uint8_t> out) const {
    const Original* original = chain_.original.get();
    if (level == 0 && tried_ == format) {
        std::ranges::copy(tried_slices_[slice], out.begin());
    } else if (original && original->file.layout.format == format && level < chain_.original_levels) {
        std::ranges::copy(original->file.image(chain_.first_original_level + level, slice), out.begin());
    } else {
        encode_any_depth(chain_.slices.images[slice][level]->view(), format, options_, out);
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
    encode_any_depth(pixels, format, {}, writer.image(0, 0));
    return std::move(writer).finish({});
}

} // namespace smelt::texture
