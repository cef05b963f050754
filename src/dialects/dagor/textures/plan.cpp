#include "dialects/dagor/textures/plan.hpp"

#include "base/error.hpp"
#include "texture/container/layout.hpp"

#include <fmt/core.h>

#include <utility>

namespace smelt::dagor {
namespace {

using namespace texture;
using runtime::DagorTexture;

bool suits_game_made_mips(const runtime::D3dFormat& format) {
    constexpr std::array<std::string_view, 6> names{"DXT1", "DXT5", "ARGB", "RGB", "BC4", "BC5"};
    return std::ranges::count(names, format.name) > 0;
}

void leave_mips_to_game(DagorTexture& texture, const Filter& filter) {
    SmeltDagorRecord& record = texture.record;
    record.mip_levels = static_cast<std::uint8_t>(std::exchange(texture.levels, 1));
    record.mip_filter = filter.shape == FilterShape::Kaiser ? SMELT_DAGOR_KAISER : SMELT_DAGOR_BOX;
    if (filter.shape != FilterShape::Kaiser) return;
    record.kaiser_alpha = runtime::to_fixed(static_cast<float>(filter.kaiser_alpha), runtime::kaiser_alpha_scale);
    record.kaiser_stretch = runtime::to_fixed(static_cast<float>(filter.kaiser_stretch), runtime::kaiser_stretch_scale);
}

/// The first level whose blocks Dagor would miscount, since it rounds their number down.
std::optional<Extent> first_ragged_level(const DagorTexture& texture) {
    const int block = texture.format->texels().block_width;
    for (int level = 0; level < static_cast<int>(texture.levels); ++level) {
        const Extent mip = mip_extent(checked_extent(texture.width, texture.height), level);
        if ((mip.width > block && mip.width % block != 0) || (mip.height > block && mip.height % block != 0))
            return mip;
    }
    return std::nullopt;
}

} // namespace

Plan plan_texture(const DagorTexture& chain, int reachable, const Recipe& recipe, std::vector<std::string>& warnings) {
    const Extent top = checked_extent(chain.width, chain.height);
    Plan plan{recipe.sampler, std::min(recipe.dropped_levels, reachable - 1)};
    const auto is_too_large = [&](Extent extent) { return std::max(extent.width, extent.height) > recipe.max_size; };
    while (plan.first + 1 < reachable && is_too_large(mip_extent(top, plan.first))) ++plan.first;

    DagorTexture& texture = plan.texture;
    texture.format = chain.format;
    texture.width = mip_extent(top, plan.first).width;
    texture.height = mip_extent(top, plan.first).height;
    texture.levels = std::clamp(static_cast<int>(chain.levels) - plan.first, 1, recipe.most_levels);
    texture.is_cube = chain.is_cube;
    texture.record.gamma = runtime::to_fixed(static_cast<float>(recipe.gamma), runtime::gamma_scale);

    if (const auto ragged = first_ragged_level(texture)) {
        warnings.push_back(fmt::format("a level is {}x{}, and Dagor's own engine loads {} only in multiples of 4",
                                       ragged->width, ragged->height, texture.format->name));
    }
    if (!recipe.game_makes_mips || texture.levels == 1) return plan;
    if (texture.is_cube) throw Error("rtMipGen is only for 2D textures");
    if (suits_game_made_mips(*texture.format)) {
        leave_mips_to_game(texture, recipe.filter);
    } else {
        warnings.push_back(fmt::format("rtMipGen doesn't work with {}, so the mips are stored", texture.format->name));
    }
    return plan;
}

} // namespace smelt::dagor
