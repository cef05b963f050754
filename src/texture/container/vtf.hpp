#pragma once

// The Valve Texture Format of the Source engine, versions 7.0 to 7.6, for PCs. Frames are a layout's layers.

#include "texture/container/container.hpp"

namespace smelt::texture {

/// All that a file says besides its layout and images.
struct VtfInfo {
    /// Those that would write it again, with every flag that it has.
    VtfOptions options;
    /// The mean linear colour.
    std::array<float, 3> reflectivity{};
    /// Empty if there is none.
    Extent thumbnail;
};

bool is_vtf(ByteView file);

/// These take a file that `is_vtf`, and throw Error if it is broken.
Layout peek_vtf(const ReadAt& file);
TextureFile read_vtf(ByteView file);
VtfInfo read_vtf_info(ByteView file);

/// `images` are by level from the top, then by slice. Throws Error if the version has no such format.
Bytes write_vtf(std::span<const ByteView> images, const Layout& layout, const VtfOptions& options,
                const Metadata& metadata);

/// `options` with what a VTF source says and they can't: flags, first frame, bump scale and resources.
VtfOptions inherit_from_vtf(VtfOptions options, ByteView source);

} // namespace smelt::texture
