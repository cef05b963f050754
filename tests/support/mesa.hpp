#pragma once

#include "base/bytes.hpp"
#include "texture/codec/format.hpp"

namespace smelt::test {

/// One image decoded by Mesa's software renderer: RGBA at the format's depth, with no sRGB conversion.
Bytes mesa_decode(ByteView blocks, texture::Format format, int width, int height);

} // namespace smelt::test
