#pragma once

#include "base/bytes.hpp"
#include "texture/image.hpp"

namespace smelt::cryengine {

/// The one image in any file that Smelt reads: of a DDS or KTX2 file the top level, with a cube's faces as a 6:1 strip.
/// Throws Error for a broken file or an array.
texture::SharedImage read_flat_image(Bytes file);

} // namespace smelt::cryengine
