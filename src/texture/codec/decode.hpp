#pragma once

#include "base/bytes.hpp"
#include "texture/codec/format.hpp"

namespace smelt::texture {

/// The RGBA pixels, at the format's depth, that a GPU samples from `blocks`, which is `encoded_size` long. Any bytes
/// are valid. Colour channels that the format lacks are 0, and alpha that it lacks is opaque.
Bytes decode(ByteView blocks, Format format, int width, int height);

} // namespace smelt::texture
