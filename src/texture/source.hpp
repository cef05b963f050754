#pragma once

#include "texture/container/container.hpp"

namespace smelt::texture {

/// The images of a texture, by slice and then by level from the top.
struct Slices {
    std::vector<std::vector<SharedImage>> images;
    /// As in Layout.
    int layers = 0;
    bool cube = false;

    const Image& top() const { return *images.front().front(); }
    int levels() const { return static_cast<int>(images.front().size()); }
};

/// A DDS or KTX2 source, kept so that its blocks can be copied.
struct Original {
    Bytes bytes;
    TextureFile file;
};

/// A decoded file of any kind that the texture compiler reads. Alpha is straight, and floats are finite halves: NaN has
/// become 0, and whatever was beyond 65504 that.
struct Source {
    Slices slices;
    /// Its values are linear light by the definition of its kind or format.
    bool linear_light = false;
    /// Null where it has no blocks worth copying, and once the pixels differ from them.
    std::shared_ptr<const Original> original;
    /// What a DDS or KTX2 file said of itself.
    std::optional<Layout> stored_layout;

    /// What the file says of its values; sRGB if it says nothing.
    Colorspace own_colorspace() const;
};

/// Throws Error for a file that is broken, too large or of another kind.
Source read_source(Bytes file);

} // namespace smelt::texture
