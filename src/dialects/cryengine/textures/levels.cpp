#include "dialects/cryengine/textures/levels.hpp"

#include "base/error.hpp"
#include "dialects/cryengine/textures/preset_choice.hpp"
#include "texture/cube/unfold.hpp"
#include "texture/filter/mips.hpp"
#include "texture/normals.hpp"
#include "texture/process/coverage.hpp"
#include "texture/process/height.hpp"
#include "texture/process/padding.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace smelt::cryengine {
namespace {

using namespace texture;

constexpr float alpha_test = 0.5f;

/// Rounding to 16 bits, twice, can take this much from a unit normal's squared length.
constexpr float rounding_in_squared_length = 2e-4f;

constexpr Filtering plain_data{.colorspace = Colorspace::Linear, .alpha_weighted = false};

/// Levels may be converted to another colour space yet, which 8 bits wouldn't survive.
Depth working_depth(const Image& image) {
    return std::max(image.depth(), Depth::U16);
}

/// Presets use alpha for much besides opacity, so it never weights colour.
Filtering filtering_for(const Recipe& recipe, const Plan& plan) {
    Filtering filtering{.colorspace = recipe.input,
                        .alpha_weighted = false,
                        .renormalize = recipe.normalize,
                        .non_negative = true,
                        .filter = recipe.filter.value_or(Filter{}),
                        .edges = recipe.edges};
    if (!plan.alpha) filtering.edges.border_color[3] = 1;
    return filtering;
}

Image pick_nearest(PixelView pixels, Extent extent) {
    Image image(extent, pixels.depth);
    const std::size_t size = bytes_per_pixel(pixels.depth);
    std::uint8_t* out = image.bytes().data();
    for (std::size_t y = 0; std::cmp_less(y, extent.height); ++y) {
        const std::uint8_t* row = pixels.data + y * pixels.height / extent.height * pixels.width * size;
        for (std::size_t x = 0; std::cmp_less(x, extent.width); ++x) {
            out = std::copy_n(row + x * pixels.width / extent.width * size, size, out);
        }
    }
    return image;
}

SharedImage fitted(SharedImage image, Extent extent, Filtering filtering) {
    if (image->extent() == extent) return image;
    // Enlarging with a box would give blocks.
    if (extent.area() > image->extent().area() && filtering.filter.shape == FilterShape::Box) {
        filtering.filter.shape = FilterShape::Triangle;
    }
    return share(resize(image->view(), extent, filtering));
}

Levels filtered_levels(const SharedImage& image, Extent extent, int count, const Filtering& filtering) {
    Levels levels{fitted(image, extent, filtering)};
    for (Image& mip : make_mips(levels[0]->view(), count, filtering, working_depth(*image))) {
        levels.push_back(share(std::move(mip)));
    }
    return levels;
}

Levels picked_levels(const Image& image, Extent extent, int count) {
    Levels levels(count);
    for (int level = 0; level < count; ++level) {
        levels[level] = share(pick_nearest(image.view(), mip_extent(extent, level)));
    }
    return levels;
}

/// With z worked out, for a map that holds only x and y.
Image unit_normals(const Image& image) {
    Filtering from = plain_data, to = plain_data;
    from.blue_filler = survey_normals(image.view()).blue_filler;
    to.renormalize = true;
    return transform(image.view(), from, to, working_depth(image));
}

/// Gives each texel the alpha that `change` makes of its alpha and its position.
void change_alpha(SharedImage& shared, const std::function<float(float, int, int)>& change) {
    if (shared->depth() != working_depth(*shared)) shared = share(convert_depth(shared->view(), Depth::U16));
    Image& image = to_edit(shared);
    with_channel_type(image.depth(), [&]<typename Channel>(Channel) {
        for_each_band(image.extent(), [&](int begin, int end) {
            for (int y = begin; y < end; ++y) {
                for (int x = 0; x < image.width(); ++x) {
                    Channel& alpha = image.row<Channel>(y)[4 * x + 3];
                    alpha = from_unit<Channel>(std::clamp(change(to_unit(alpha), x, y), 0.0f, 1.0f));
                }
            }
        });
    });
}

/// The shorter a mean of normals, the wider the von Mises-Fisher lobe that fits them. Its variance adds to the square
/// of roughness, which is the square of 1 - smoothness.
float roughened(float smoothness, const std::uint16_t* mean_normal) {
    float squared_length = rounding_in_squared_length;
    for (const std::uint16_t stored : std::span(mean_normal, 3)) {
        const float component = 2 * to_unit(stored) - 1;
        squared_length += component * component;
    }
    if (squared_length >= 1) return smoothness;
    const float sharpness = std::sqrt(squared_length) * (3 - squared_length) / (1 - squared_length);
    const float roughness = (1 - smoothness) * (1 - smoothness);
    return 1 - std::sqrt(std::sqrt(roughness * roughness + 1 / (2 * sharpness)));
}

void fold_variance_into_gloss(Levels& levels, const Image& normals) {
    const SharedImage units = share(convert_depth(unit_normals(normals).view(), Depth::U16));
    const Levels means = filtered_levels(units, levels[0]->extent(), static_cast<int>(levels.size()), plain_data);
    for (std::size_t level = 0; level < levels.size(); ++level) {
        const PixelView mean = means[level]->view();
        change_alpha(levels[level], [&](float smoothness, int x, int y) {
            return roughened(smoothness, mean.row<std::uint16_t>(y) + 4 * x);
        });
    }
}

void keep_coverage(Levels& levels, const Image& source, std::span<const float> offsets) {
    const double share = coverage(source.view(), alpha_test);
    const auto offset_at = [&](std::size_t index) { return offsets[std::min(index, offsets.size() - 1)]; };
    for (std::size_t level = 0; level < levels.size(); ++level) {
        set_coverage(to_edit(levels[level]), share, alpha_test);
        const float offset = (offset_at(level / 2) + offset_at((level + 1) / 2)) / 2;
        if (offset != 0) change_alpha(levels[level], [&](float alpha, int, int) { return alpha + offset; });
    }
}

std::vector<Levels> convolved_levels(std::span<const SharedImage> faces, const Recipe& recipe, const Plan& plan) {
    const Filtering filtering = filtering_for(recipe, plan);
    std::vector<SharedImage> tops(faces.size());
    std::vector<PixelView> views(faces.size());
    for (std::size_t face = 0; face < faces.size(); ++face) {
        tops[face] = fitted(faces[face], plan.extent, filtering);
        views[face] = tops[face]->view();
    }
    std::vector<Levels> levels(faces.size());
    for (auto& level : prefilter_cube(views, plan.levels, recipe.prefilter, filtering, working_depth(*tops[0]))) {
        for (std::size_t face = 0; face < faces.size(); ++face) levels[face].push_back(share(std::move(level[face])));
    }
    return levels;
}

} // namespace

std::vector<SharedImage> arrange_faces(SharedImage image, const Recipe& recipe) {
    if (recipe.swizzle.changes_anything()) image = share(recipe.swizzle.apply(*image));
    if (recipe.relief != 0) {
        // CRYENGINE's bitangent follows v, which runs down the image.
        const Swizzle green_down{.flip_green = true};
        image = share(green_down.apply(normals_from_height(image->view(), recipe.relief, recipe.edges)));
    }
    if (!recipe.cube) return {image};

    if (!is_cube_shaped(image->width(), image->height())) {
        throw Error(fmt::format("cm=1 can't make a cube map from an image of {}x{}", image->width(), image->height()),
                    "use a 6:1 strip, a 2:1 panorama, or a 4:3 or 3:4 cross");
    }
    std::vector<SharedImage> faces;
    for (Image& face : cube_faces(image->view(), {.colorspace = recipe.input, .alpha_weighted = false})) {
        faces.push_back(share(std::move(face)));
    }
    return faces;
}

std::vector<Levels> make_levels(std::vector<SharedImage> faces, const Recipe& recipe, const Plan& plan) {
    for (SharedImage& face : faces) {
        if (recipe.normalize) face = share(unit_normals(*face));
        // Invisible texels that agree with their neighbours cost the encoder nothing, and don't tint mips.
        if (plan.alpha && plan.format->alpha == AlphaUse::Opacity) pad_color(to_edit(face), 0, recipe.edges);
    }
    std::vector<Levels> levels;
    if (recipe.prefilter != Prefilter::None) levels = convolved_levels(faces, recipe, plan);
    for (std::size_t face = 0; face < faces.size(); ++face) {
        if (recipe.prefilter == Prefilter::None) {
            levels.push_back(recipe.filter
                                 ? filtered_levels(faces[face], plan.extent, plan.levels, filtering_for(recipe, plan))
                                 : picked_levels(*faces[face], plan.extent, plan.levels));
        }
        if (plan.alpha && recipe.gloss_from_normals) fold_variance_into_gloss(levels[face], *faces[face]);
        if (plan.alpha && recipe.keep_coverage) keep_coverage(levels[face], *faces[face], recipe.alpha_offsets);
    }
    return levels;
}

} // namespace smelt::cryengine
