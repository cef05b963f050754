#include "texture/arrange.hpp"

#include "base/error.hpp"
#include "texture/cube/unfold.hpp"
#include "texture/process/height.hpp"

#include <fmt/core.h>

namespace smelt::texture {
namespace {

std::string size_of(const Image& image) {
    return fmt::format("{}x{}", image.width(), image.height());
}

SharedImage only_image(const Source& source, std::string_view setting) {
    if (source.slices.images.size() > 1) {
        throw Error(fmt::format("`{}` can't go with a file that is {}", setting,
                                source.slices.cube ? "a cube map" : "an array"));
    }
    return source.slices.images.front().front();
}

/// Another file, which must be one image as large as the source's.
Source read_beside(const Image& source, const Files& files, const std::string& name, std::string_view setting) {
    Source other;
    try {
        const ByteView bytes = files.at(name);
        other = read_source({bytes.begin(), bytes.end()});
        if (only_image(other, setting)->extent() == source.extent()) return other;
    } catch (const Error& error) {
        throw error.at({name});
    }
    throw Error(fmt::format("`{}` can't join '{}', which is {}, and the source, which is {}", setting, name,
                            size_of(other.slices.top()), size_of(source)),
                "give them one size");
}

Image pack(const SharedImage& source, std::span<const PackedChannel> packing, const Files& files) {
    std::map<std::string, SharedImage> images{{"", source}};
    std::array<Route, 4> routes;
    for (std::size_t c = 0; c < routes.size(); ++c) {
        SharedImage& image = images[packing[c].file];
        if (!image) image = only_image(read_beside(*source, files, packing[c].file, "channels"), "channels");
        routes[c] = Route::named(packing[c].letter, *image);
    }
    return route_channels(source->extent(), routes);
}

std::vector<Image> cut_layers(const Image& strip, int layers) {
    const int count = layers > 0 ? layers : strip.height() / strip.width();
    if (count == 0 || strip.height() % (layers > 0 ? layers : strip.width()) != 0 || count > max_layers) {
        throw Error(
            fmt::format("shape = \"array\" can't cut an image of {} into {} layers", size_of(strip),
                        layers > 0 ? std::to_string(layers) : "square"),
            fmt::format("stack at most {} of one height and set `layers`, or list them in `files`", max_layers));
    }
    const Extent layer{strip.width(), strip.height() / count};
    std::vector<Image> images;
    images.reserve(count);
    for (int i = 0; i < count; ++i) images.push_back(crop(strip.view(), 0, i * layer.height, layer));
    return images;
}

Slices shaped(const Source& source, const Arrangement& arrangement, const Files& files, const Filtering& filtering) {
    const SharedImage image = only_image(source, "shape");
    Slices slices{.cube = arrangement.shape == Shape::Cube};
    if (arrangement.files.empty()) {
        for (Image& part :
             slices.cube ? cube_faces(image->view(), filtering) : cut_layers(*image, arrangement.layers)) {
            slices.images.push_back({share(std::move(part))});
        }
    }
    Depth depth = image->depth();
    for (const std::string& name : arrangement.files) {
        const Source other = read_beside(*image, files, name, "files");
        if (other.linear_light != source.linear_light) {
            throw Error(
                fmt::format("`files` can't join '{}' and the source, as only one of them holds linear light", name),
                "save them as one kind of file");
        }
        slices.images.push_back({only_image(other, "files")});
        depth = std::max(depth, slices.images.back().front()->depth());
    }
    for (auto& levels : slices.images) {
        if (levels.front()->depth() != depth) levels = {share(convert_depth(levels.front()->view(), depth))};
    }
    if (slices.cube && slices.top().width() != slices.top().height()) {
        throw Error(
            fmt::format("shape = \"cube\" can't go with faces of {}, which aren't square", size_of(slices.top())));
    }
    slices.layers = slices.cube ? 0 : static_cast<int>(slices.images.size());
    return slices;
}

} // namespace

Source arrange(Source source, const Arrangement& arrangement, const Files& files, const Filtering& filtering) {
    const auto replace = [&](Slices slices) {
        source.slices = std::move(slices);
        source.original.reset();
    };
    if (!arrangement.packing.empty())
        replace({{{share(pack(only_image(source, "channels"), arrangement.packing, files))}}});

    const bool has_shape = arrangement.shape == Shape::Keep ||
                           (arrangement.shape == Shape::Cube ? source.slices.cube : source.slices.layers > 0);
    if (!has_shape || !arrangement.files.empty()) replace(shaped(source, arrangement, files, filtering));

    for (auto& levels : source.slices.images) {
        if (arrangement.relief != 0) {
            levels = {share(normals_from_height(levels.front()->view(), arrangement.relief, filtering.edges))};
        }
        for (SharedImage& image : levels) {
            if (arrangement.swizzle.changes_anything()) image = share(arrangement.swizzle.apply(*image));
        }
    }
    if (arrangement.relief != 0 || arrangement.swizzle.changes_anything()) source.original.reset();
    return source;
}

} // namespace smelt::texture
