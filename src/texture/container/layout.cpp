#include "texture/container/layout.hpp"

#include "base/error.hpp"

#include <fmt/core.h>

namespace smelt::texture {

Layout checked_shape(std::uint32_t width, std::uint32_t height, std::uint32_t levels, std::uint32_t layers, bool cube) {
    const Extent extent = checked_extent(width, height);
    if (std::int64_t{levels} > full_level_count(extent)) {
        throw Error(fmt::format("the header claims {} levels, more than its size allows", levels));
    }
    if (layers > max_layers) {
        throw Error(fmt::format("the texture has {} layers, over the limit of {}", layers, max_layers));
    }
    if (cube && width != height) throw Error(fmt::format("the cube's faces are {}x{}, not square", width, height));
    return {.extent = extent,
            .levels = std::max(1, static_cast<int>(levels)),
            .layers = static_cast<int>(layers),
            .cube = cube};
}

void refuse_volume() {
    throw Error("the file holds a volume texture, which Smelt doesn't read", "save its slices as an array");
}

} // namespace smelt::texture
