#pragma once

// The two ways in which a KTX2 file names its format: a VkFormat number and a data format descriptor.

#include "texture/container/foreign_texels.hpp"

namespace smelt::texture {

/// Luminance gets the number of the red or red-green format with the same bytes.
std::uint32_t vulkan_number(Format format, Colorspace colorspace);

/// The size of the words that a big-endian machine would have to swap.
std::uint32_t type_size(Format format);

/// With its leading total size.
Bytes data_format_descriptor(const Layout& layout);

/// Sets the format, colour space and alpha mode. Throws Error if Smelt has nothing like the format.
void set_vulkan_format(StoredLayout& stored, std::uint32_t number, ByteView descriptor);

} // namespace smelt::texture
