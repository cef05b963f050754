#pragma once

// What one process leaves for the same user's others.

#include "base/bytes.hpp"

#include <string>

namespace smelt::os {

/// Only its owner can ever read it, and it appears whole. Throws Error.
void write_private_file(const std::string& path, ByteView bytes);

bool is_private(const std::string& path);

/// Whether some process has a FileLock on it.
bool is_locked(const std::string& path);

} // namespace smelt::os
