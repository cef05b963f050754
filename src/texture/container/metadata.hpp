#pragma once

#include "texture/wrap.hpp"

#include <array>

namespace smelt::texture {

/// What a product tells the game beside its texels.
struct Metadata {
    Wrap wrap_x = Wrap::Repeat;
    Wrap wrap_y = Wrap::Repeat;
    /// RGBA from 0 to 1, encoded as the texels are. Files keep 8 bits of each.
    std::array<float, 4> border_color{};
    /// Sample the nearest texel instead of blending.
    bool nearest = false;
    /// From 1 to 16; zero leaves it to the game.
    int anisotropy = 0;
    /// The first level to load at high, medium and low quality.
    std::array<int, 3> top_mips{};
    /// The mean RGBA, encoded as the texels are.
    std::array<float, 4> average_color{};

    bool operator==(const Metadata&) const = default;
};

} // namespace smelt::texture
