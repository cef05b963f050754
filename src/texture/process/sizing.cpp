#include "texture/process/sizing.hpp"

#include "base/error.hpp"
#include "texture/levels.hpp"

#include <fmt/core.h>

namespace smelt::texture {
namespace {

int shorter_side(Extent extent) {
    return std::min(extent.width, extent.height);
}

int longer_side(Extent extent) {
    return std::max(extent.width, extent.height);
}

Extent scaled(Extent extent, std::int64_t to, std::int64_t from) {
    const auto side = [&](int old) {
        return static_cast<int>(std::max<std::int64_t>(1, (old * to + from / 2) / from));
    };
    return {side(extent.width), side(extent.height)};
}

int to_power_of_two(int side, const Sizing& sizing) {
    const int down = static_cast<int>(std::bit_floor(static_cast<unsigned>(side)));
    const int up = static_cast<int>(std::bit_ceil(static_cast<unsigned>(side)));
    const bool nearer_up = sizing.power_of_two == PowerOfTwo::Round && up - side <= side - down;
    const bool wants_up = sizing.power_of_two == PowerOfTwo::Up || nearer_up || down < sizing.min_size;
    return wants_up && up <= sizing.max_size ? up : down;
}

} // namespace

Extent final_extent(Extent source, const Sizing& sizing) {
    if (sizing.exact.area() > 0) return sizing.exact;
    Extent extent = source;
    for (int i = 0; i < sizing.reduce && shorter_side(mip_extent(extent, 1)) >= sizing.min_size; ++i) {
        extent = mip_extent(extent, 1);
    }
    if (shorter_side(extent) < sizing.min_size) extent = scaled(extent, sizing.min_size, shorter_side(extent));
    if (longer_side(extent) > sizing.max_size) extent = scaled(extent, sizing.max_size, longer_side(extent));
    if (sizing.power_of_two == PowerOfTwo::Keep) return extent;

    const Extent rounded{to_power_of_two(extent.width, sizing), to_power_of_two(extent.height, sizing)};
    if (sizing.power_of_two == PowerOfTwo::Refuse && rounded != extent) {
        throw Error(fmt::format("power_of_two = \"refuse\" can't go with a size of {}x{}", extent.width, extent.height),
                    "resize the image, or use \"round\"");
    }
    return rounded;
}

} // namespace smelt::texture
