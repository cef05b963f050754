#pragma once

#include <smelt.h>

namespace smelt::runtime {

/// These return whether the runtime knows the format.
bool find_vulkan_format(uint32_t number, SmeltTextureFormat& format);
bool find_dxgi_format(uint32_t number, SmeltTextureFormat& format);

} // namespace smelt::runtime
