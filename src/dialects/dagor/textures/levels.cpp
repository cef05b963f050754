#include "dialects/dagor/textures/levels.hpp"

#include "base/error.hpp"
#include "texture/container/layout.hpp"
#include "texture/filter/mips.hpp"
#include "texture/process/coverage.hpp"
#include "texture/process/padding.hpp"

#include <fmt/core.h>

namespace smelt::dagor {
namespace {

using namespace texture;

std::vector<Levels> cut_cube(const Image& column, bool is_stripe) {
    const Extent face{column.width(), column.height() / 6};
    if (column.height() % 6 != 0 || face.height != (is_stripe ? (face.width + 1) / 2 : face.width)) {
        throw Error(fmt::format("an image of {}x{} can't be a cube", column.width(), column.height()),
                    "put six square faces one below another");
    }
    std::vector<Levels> faces(6);
    for (int i = 0; i < 6; ++i) faces[i] = {share(crop(column.view(), 0, i * face.height, face))};
    return faces;
}

/// The top level is the left half, and each mip stands to the right of the one before, along the top.
Levels cut_stripe(const Image& stripe) {
    const Extent top{(stripe.width() + 1) / 2, stripe.height()};
    Levels levels;
    for (int level = 0, left = 0; level < full_level_count(top); ++level) {
        const Extent extent = mip_extent(top, level);
        if (left + extent.width > stripe.width()) break;
        levels.push_back(share(crop(stripe.view(), left, 0, extent)));
        left += extent.width;
    }
    return levels;
}

Filtering filtering_for(const Recipe& recipe) {
    return {.colorspace = Colorspace::Linear,
            .alpha_weighted = false,
            .gamma = recipe.gamma == 1 ? 0 : recipe.gamma,
            .non_negative = true,
            .filter = recipe.filter,
            .edges = recipe.edges};
}

/// Kaiser's filter gives way to a box for levels of 8x8 and less, and once there is only one row or column to halve.
int first_box_level(Extent top) {
    constexpr int largest_boxed = 8;
    for (int level = 1;; ++level) {
        const Extent from = mip_extent(top, level - 1), to = mip_extent(top, level);
        if (std::max(to.width, to.height) <= largest_boxed || std::min(from.width, from.height) == 1) return level;
    }
}

/// Goes on from the last level, until there are `count`.
void add_mips(Levels& levels, int count, const Recipe& recipe, Depth depth) {
    const SharedImage last = levels.back();
    const int made = count - static_cast<int>(levels.size());
    Filtering filtering = filtering_for(recipe);
    if (recipe.filter.shape == FilterShape::Point) {
        // Each from the same level, or the picture would drift towards a corner.
        for (int i = 1; i <= made; ++i)
            levels.push_back(share(resize(last->view(), mip_extent(last->extent(), i), filtering)));
        return;
    }
    int box_from = count;
    if (recipe.filter.shape == FilterShape::Kaiser) {
        box_from = first_box_level(last->extent());
        // Dagor's Kaiser filter clamps whatever the address modes.
        filtering.edges = {Wrap::Clamp, Wrap::Clamp};
    }
    for (Image& mip : make_mips(last->view(), made + 1, filtering, std::max(depth, last->depth()), box_from))
        levels.push_back(share(std::move(mip)));
}

/// `top` is the source's, even where that level doesn't ship.
void keep_coverage(const Image& top, std::span<SharedImage> mips, std::span<const int> thresholds) {
    double share = 0;
    for (std::size_t i = 0; i < std::min(mips.size(), thresholds.size()); ++i) {
        const float threshold = to_unit(static_cast<std::uint8_t>(thresholds[i]));
        if (i == 0 || thresholds[i] != thresholds[i - 1]) share = coverage(top.view(), threshold);
        if (coverage(mips[i]->view(), threshold) < share) set_coverage(to_edit(mips[i]), share, threshold);
    }
}

} // namespace

std::vector<Levels> cut_into_faces(std::vector<Levels> source, const Recipe& recipe) {
    const bool has_own_mips = recipe.keeps_source_mips && source[0].size() > 1;
    const bool is_stripe = recipe.is_stripe && !has_own_mips;
    if (recipe.cube && source.size() == 1) source = cut_cube(*source[0][0], is_stripe);
    for (Levels& levels : source) {
        if (!has_own_mips) levels.resize(1);
        if (is_stripe) levels = cut_stripe(*levels[0]);
    }
    return source;
}

Levels make_levels(Levels given, const Recipe& recipe, Extent extent, int first, int count, Depth depth) {
    Levels levels = std::move(given);
    for (SharedImage& image : levels) {
        const float highest_hidden = (static_cast<float>(recipe.padding_threshold) - 0.5f) / 255;
        if (highest_hidden > 0) pad_color(to_edit(image), highest_hidden, recipe.edges);
    }
    if (levels[0]->extent() != extent) {
        Filtering filtering = filtering_for(recipe);
        if (recipe.filter.shape != FilterShape::Point) filtering.filter = {FilterShape::Cubic};
        levels = {share(resize(levels[0]->view(), extent, filtering))};
    }
    if (std::ssize(levels) < first + count) add_mips(levels, first + count, recipe, depth);

    const auto swizzled = [&](const SharedImage& image) {
        return recipe.swizzle.changes_anything() ? share(recipe.swizzle.apply(*image)) : image;
    };
    Levels kept(count);
    std::ranges::transform(std::span(levels).subspan(first, count), kept.begin(), swizzled);
    if (!recipe.coverage_thresholds.empty()) {
        const SharedImage top = first == 0 ? kept[0] : swizzled(levels[0]);
        levels.clear();
        keep_coverage(*top, std::span(kept).subspan(1), recipe.coverage_thresholds);
    }
    return kept;
}

} // namespace smelt::dagor
