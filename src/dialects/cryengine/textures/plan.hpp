#pragma once

#include "dialects/cryengine/textures/recipe.hpp"
#include "texture/container/layout.hpp"

namespace smelt::cryengine {

/// The format and the size of a product.
struct Plan {
    const PixelFormat* format = nullptr;
    /// The product keeps alpha, in its format or attached.
    bool alpha = false;
    texture::Extent extent;
    int levels = 1;
    /// Of the source's size; below zero for doublings.
    int halvings = 0;
};

/// `source` is the size of the image, or of a cube's face. Throws Error if `powof2` refuses it.
Plan plan_texture(const Recipe& recipe, texture::Extent source, bool has_alpha);

} // namespace smelt::cryengine
