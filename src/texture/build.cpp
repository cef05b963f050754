#include "texture/build.hpp"

#include "texture/channels.hpp"
#include "texture/container/dds.hpp"
#include "texture/filter/mips.hpp"
#include "texture/normals.hpp"

#include <cassert>

namespace smelt::texture {
namespace {

Layout plan_layout(PixelView pixels, const Recipe& recipe) {
    const ChannelUse use = used_channels(pixels);
    const FormatInfo& format = info(choose_format(recipe.formats, use));
    const bool keeps_alpha = use.alpha && format.channels == 4;
    const AlphaMode kept_alpha = recipe.alpha_weighted ? AlphaMode::Straight : AlphaMode::Data;
    const Extent extent = fit_within(extent_of(pixels), recipe.max_size);
    return {.format = format.format,
            .colorspace = format.has_srgb ? recipe.colorspace : Colorspace::Linear,
            .alpha = keeps_alpha ? kept_alpha : AlphaMode::Opaque,
            .extent = extent,
            .levels = recipe.mips ? full_level_count(extent) : 1};
}

Filtering plan_filtering(PixelView pixels, const Recipe& recipe, const Layout& layout) {
    // Where the format drops alpha every texel is seen, so every texel counts.
    return {.colorspace = recipe.colorspace,
            .alpha_weighted = layout.alpha == AlphaMode::Straight,
            .renormalize = recipe.renormalize,
            .blue_filler = recipe.renormalize ? survey_normals(pixels).blue_filler : std::nullopt};
}

} // namespace

Bytes build_texture(Image image, const Recipe& recipe) {
    assert(!recipe.renormalize || recipe.colorspace == Colorspace::Linear);
    const Layout layout = plan_layout(image.view(), recipe);
    const Filtering filtering = plan_filtering(image.view(), recipe, layout);
    if (layout.extent != image.extent()) image = resize(image.view(), layout.extent, filtering);

    BlankFile file = blank_dds(layout);
    const auto encode_level = [&](int level, PixelView pixels) {
        encode(pixels, layout.format, recipe.encoding, file.level(level));
    };
    for_each_mip(image.view(), layout.levels, filtering, info(layout.format).depth, encode_level);
    return std::move(file.bytes);
}

} // namespace smelt::texture
