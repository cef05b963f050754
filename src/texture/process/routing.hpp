#pragma once

#include "texture/image.hpp"

#include <array>

namespace smelt::texture {

/// Where one channel of a new image comes from.
struct Route {
    /// Null for a channel that is zero everywhere.
    const Image* image = nullptr;
    int channel = 0;
    /// Takes 1 minus the value.
    bool inverted = false;

    /// For `r`, `g`, `b`, `a`, `0` or `1`.
    static Route named(char letter, const Image& image);
};

/// Builds an image of the greatest depth among the routes' images, all of which have that extent.
Image route_channels(Extent extent, const std::array<Route, 4>& routes);

/// A rearrangement of one image's own channels.
struct Swizzle {
    /// For red, green, blue and alpha, a letter that `Route::named` takes.
    std::array<char, 4> letters{'r', 'g', 'b', 'a'};
    /// Inverts the image's green, wherever it goes.
    bool flip_green = false;

    bool changes_anything() const { return *this != Swizzle{}; }
    Image apply(const Image& image) const;

    bool operator==(const Swizzle&) const = default;
};

} // namespace smelt::texture
