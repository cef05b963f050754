#pragma once

#include "texture/container/container.hpp"

namespace smelt::texture {

bool png_holds(Format format);

/// `texels` are the layout's one image. An alpha channel that is opaque everywhere is left out.
Bytes write_png(ByteView texels, const Layout& layout, const Metadata& metadata);

/// Takes a file that `is_png`, and throws Error if it is broken.
std::optional<Metadata> png_metadata(ByteView file);

} // namespace smelt::texture
