#pragma once

#include "dialects/source/textures/request.hpp"
#include "texture/build.hpp"

namespace smelt::source {

/// How the built-in compiler makes a VTF of these images. Warns of whatever it can't do as asked.
texture::Recipe recipe_for(engine::Context& context, const TextureRequest& request, const texture::Source& source);

} // namespace smelt::source
