#pragma once

#include "base/bytes.hpp"
#include "texture/codec/encode.hpp"
#include "texture/image.hpp"

#include <vector>

namespace smelt::texture {

/// How an image becomes a texture.
struct Recipe {
    /// Candidates for `choose_format`.
    std::vector<Format> formats{Format::Bc7};
    EncodeOptions encoding;
    /// Of the image's values. They are never converted: this decides how they are filtered and how the file is marked.
    Colorspace colorspace = Colorspace::Srgb;
    bool mips = true;
    int max_size = max_side;
    /// Whether alpha is opacity, which weights colour in filtering, or data like the other channels.
    bool alpha_weighted = true;
    /// Whether filtered texels are brought back to unit vectors. Needs linear values.
    bool renormalize = false;
};

/// Resizes, makes mips, encodes and returns a DDS file. The bytes depend on neither the CPU nor the thread count.
Bytes build_texture(Image image, const Recipe& recipe);

} // namespace smelt::texture
