#pragma once

#include "texture/filter/working_space.hpp"
#include "texture/process/routing.hpp"
#include "texture/source.hpp"

#include <map>
#include <string>

namespace smelt::texture {

enum class Shape { Keep, Cube, Array };

/// One channel of a packed texture.
struct PackedChannel {
    /// Empty for the source itself.
    std::string file;
    /// As `Route::named` takes it.
    char letter = 'r';

    bool operator==(const PackedChannel&) const = default;
};

/// How the source, and other files, become the top images of a texture. The steps run in this order.
struct Arrangement {
    /// For red, green, blue and alpha, or empty.
    std::vector<PackedChannel> packing;
    Shape shape = Shape::Keep;
    /// The faces or layers, if they aren't cut from the source.
    std::vector<std::string> files;
    /// How many layers the source holds, one above the other; zero for square ones.
    int layers = 0;
    /// If not zero, the images are heights to make normals from, with this relief.
    double relief = 0;
    Swizzle swizzle;

    bool operator==(const Arrangement&) const = default;
};

/// The bytes of every file that an arrangement names.
using Files = std::map<std::string, ByteView>;

/// `filtering` tells a panorama's colours and a height map's edges. Throws Error if the images don't fit together.
Source arrange(Source source, const Arrangement& arrangement, const Files& files, const Filtering& filtering);

} // namespace smelt::texture
