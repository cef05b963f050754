#pragma once

#include "texture/container/container.hpp"

namespace smelt::texture {

BlankFile blank_ktx2(const Layout& layout);

/// A filled `blank_ktx2` with each level compressed by zstd.
Bytes supercompress_ktx2(ByteView file, int zstd_level);

bool is_ktx2(ByteView file);

/// These take a file that `is_ktx2`, and throw Error if it is broken.
Layout peek_ktx2(const ReadAt& file);
TextureFile read_ktx2(ByteView file);
std::optional<Metadata> ktx2_metadata(ByteView file);

} // namespace smelt::texture
