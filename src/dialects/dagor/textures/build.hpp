#pragma once

#include "base/bytes.hpp"
#include "dialects/dagor/textures/recipe.hpp"

namespace smelt::dagor {

/// `Reference` has the product's levels uncompressed, and `Source` is the source's top level.
enum class View { Product, Reference, Source };

struct BuiltTexture {
    Bytes dds;
    std::vector<std::string> warnings;
};

/// Throws Error for a source that is broken or doesn't suit the recipe.
BuiltTexture build_texture(Bytes source, Recipe recipe, View view = View::Product);

} // namespace smelt::dagor
