#pragma once

#include "model/scene.hpp"

#include <smelt_formats.h>

namespace smelt::model {

/// The attributes of interleaved vertices, as a shader would see them. Throws Error if they are described wrongly.
Subset unpack_vertices(ByteView vertices, std::size_t vertex_size, std::span<const SmeltAttribute> attributes);

Morph unpack_morph(std::span<const SmeltMorphDelta> deltas);

} // namespace smelt::model
