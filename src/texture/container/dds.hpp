#pragma once

#include "texture/container/layout.hpp"

namespace smelt::texture {

/// A DDS file with the DX10 header, the only kind that can say sRGB or BC7.
BlankFile blank_dds(const Layout& layout);

struct DdsContents {
    Layout layout;
    /// The blocks of each level, inside the file's bytes.
    std::vector<ByteView> levels;
};

bool is_dds(ByteView file);

/// Reads a 2D texture in any `Format`, with either kind of header. Throws Error for other textures and broken files.
DdsContents read_dds(ByteView file);

} // namespace smelt::texture
