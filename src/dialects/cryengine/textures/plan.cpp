#include "dialects/cryengine/textures/plan.hpp"

#include "base/error.hpp"

#include <fmt/core.h>

namespace smelt::cryengine {
namespace {

using texture::Extent;

Extent halved(Extent extent, int times) {
    return times >= 0 ? texture::mip_extent(extent, times) : Extent{extent.width << -times, extent.height << -times};
}

/// Block formats stop before either side falls below a block's; others go on to 1x1.
int level_count(Extent extent, const PixelFormat& format) {
    if (!format.has_blocks()) return texture::full_level_count(extent);
    const int blocks = std::min(extent.width, extent.height) / info(format.texels).block_width;
    return texture::full_level_count({std::max(blocks, 1), 1});
}

int halvings_for(const Recipe& recipe, Extent source, const PixelFormat& format) {
    const auto longer = [&](int times) { return std::max(halved(source, times).width, halved(source, times).height); };
    const auto shorter = [&](int times) { return std::min(halved(source, times).width, halved(source, times).height); };
    int times = std::min(recipe.reduce, level_count(source, format) - 1);
    while (longer(times) > recipe.max_size) ++times;
    while (shorter(times) < recipe.min_size && longer(times - 1) <= recipe.max_size) --times;
    return times;
}

} // namespace

Plan plan_texture(const Recipe& recipe, Extent source, bool has_alpha) {
    if (recipe.power_of_two &&
        !(std::has_single_bit<unsigned>(source.width) && std::has_single_bit<unsigned>(source.height))) {
        throw Error(fmt::format("{} {}x{}, but powof2=1 needs each side to be a power of two",
                                recipe.cube ? "the cube's faces are" : "the image is", source.width, source.height),
                    "resize it, or choose a preset with powof2=0, such as ReferenceImage");
    }
    Plan plan{&adjust_to_alpha(*recipe.format, has_alpha)};
    plan.alpha = has_alpha && plan.format->alpha != AlphaUse::Dropped;
    plan.halvings = halvings_for(recipe, source, *plan.format);
    plan.extent = halved(source, plan.halvings);
    plan.levels = recipe.mips ? level_count(plan.extent, *plan.format) : 1;
    return plan;
}

} // namespace smelt::cryengine
