#pragma once

#include "base/bytes.hpp"

#include <map>
#include <string>

namespace smelt::animation {

/// One file for clips by name, in which each samples exactly as it does alone. What several have in common is stored
/// once. Throws Error if one is damaged.
Bytes make_set(const std::map<std::string, ByteView>& files);

} // namespace smelt::animation
