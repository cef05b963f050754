#pragma once

#include "texture/container/container.hpp"

namespace smelt::texture {

/// With the DX10 header, unless the legacy one is asked for or alone names the format, and can describe the texture.
BlankFile blank_dds(const Layout& layout, bool legacy_header);

bool is_dds(ByteView file);

/// These take a file that `is_dds`, and throw Error if it is broken.
Layout peek_dds(const ReadAt& file);
TextureFile read_dds(ByteView file);
std::optional<Metadata> dds_metadata(ByteView file);

} // namespace smelt::texture
