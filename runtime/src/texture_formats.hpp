#pragma once

#include <smelt.h>

namespace smelt::runtime {

/// These return whether the runtime knows the format.
bool find_vulkan_format(uint32_t number, SmeltTextureFormat& format);
bool find_dxgi_format(uint32_t number, SmeltTextureFormat& format);

/// In whole blocks. Both sides are at least 1.
uint64_t image_size(const SmeltTextureFormat& format, uint32_t width, uint32_t height);

} // namespace smelt::runtime
