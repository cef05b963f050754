#include "compilers/texture_compare.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "texture/channels.hpp"
#include "texture/difference.hpp"
#include "texture/write.hpp"

#include <fmt/core.h>

namespace smelt::compilers {
namespace {

struct Side {
    std::vector<texture::SharedImage> slices;
    int channels = 4;
    bool linear_light = false;
    /// A texture that a GPU would decode from sRGB.
    bool marked_srgb = false;

    std::string size() const {
        const std::string count = slices.size() > 1 ? fmt::format(" in {} slices", slices.size()) : "";
        return fmt::format("{}x{}{}", slices.front()->width(), slices.front()->height(), count);
    }
};

Side read_side(NamedFile& file, int level) {
    try {
        const texture::Source source = texture::read_source(std::move(file.bytes));
        const int levels = source.slices.levels();
        if (levels > 1 && level >= levels)
            throw Error(fmt::format("there is no level {}: it has {}", level, count_of(levels, "level")));
        Side side{.channels = source.stored_layout ? info(source.stored_layout->format).channels : 4};
        side.linear_light = source.linear_light;
        side.marked_srgb = source.stored_layout && source.stored_layout->colorspace == texture::Colorspace::Srgb;
        for (const auto& images : source.slices.images) side.slices.push_back(images[std::min(level, levels - 1)]);
        return side;
    } catch (const Error& error) {
        throw error.at({file.name});
    }
}

/// Linear light meets an sRGB texture as it would have been encoded for it.
void match_encoding(Side& side, const Side& other) {
    if (!side.linear_light || !other.marked_srgb) return;
    const texture::Filtering linear{texture::Colorspace::Linear, false}, srgb{texture::Colorspace::Srgb, false};
    for (auto& image : side.slices) image = share(transform(image->view(), linear, srgb, texture::Depth::U16));
}

} // namespace

Comparison compare_textures(NamedFile a, NamedFile b, int level, std::optional<double> gain) {
    Side first = read_side(a, level), second = read_side(b, level);
    match_encoding(first, second);
    match_encoding(second, first);
    if (first.size() != second.size()) {
        throw Error(fmt::format("'{}' is {}, but '{}' is {}", a.name, first.size(), b.name, second.size()));
    }
    texture::Difference difference;
    texture::ChannelUse use;
    for (std::size_t slice = 0; slice < first.slices.size(); ++slice) {
        difference.add(first.slices[slice]->view(), second.slices[slice]->view());
        use = used_channels(first.slices[slice]->view(), used_channels(second.slices[slice]->view(), use));
    }

    Comparison comparison;
    const int channels = std::min(first.channels, second.channels);
    for (int c = 0; c < channels; ++c)
        comparison.channels.push_back({{"rgba"[c]}, difference.psnr(c, 1), difference.largest[c]});
    const int counted = use.alpha ? channels : std::min(channels, 3);
    comparison.channels.push_back(
        {"all", difference.psnr(0, counted), std::ranges::max(std::span(difference.largest).first(counted))});
    if (gain) {
        comparison.picture =
            write_png(difference_image(first.slices[0]->view(), second.slices[0]->view(), channels, *gain).view());
    }
    return comparison;
}

} // namespace smelt::compilers
