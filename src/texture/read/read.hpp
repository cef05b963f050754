#pragma once

#include "base/bytes.hpp"
#include "texture/image.hpp"

#include <optional>
#include <string>

namespace smelt::texture {

/// A decoded image file. Its values are the file's own: gamma tags and colour profiles shift nothing.
struct SourceImage {
    /// The right way up, at the smallest depth that holds the file's precision.
    Image image;
    /// Of a channel in the file; a palette counts by its colours.
    int bits = 8;
    /// The kind of file defines its values as linear light, as OpenEXR, Radiance and 32-bit PSD do.
    bool linear_light = false;
};

/// "png", "jpeg", "tiff", "bmp", "psd", "webp", "exr", "hdr" or "tga", judged by content; nothing for other files.
std::optional<std::string_view> image_container(ByteView file);

/// Throws Error for a file that is no image, is damaged or truncated, or is over `max_side`. Prints nothing.
/// DDS, KTX2 and VTF files are for `read_texture`.
SourceImage read_image(ByteView file);

struct ImageHeader {
    Extent extent;
    Depth depth = Depth::U8;
};

/// What `read_image` would give, from a few bytes of the file and with no decoder. The sides may be swapped, as
/// orientation tags aren't read. Gives nothing where the header is unknown, broken or too large; never throws.
std::optional<ImageHeader> peek_image(const ReadAt& file) noexcept;

/// The versions of the libraries whose decoding could differ between releases.
std::string reader_versions();

} // namespace smelt::texture
