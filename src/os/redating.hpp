#pragma once

#include "os/stamp.hpp"

#include <functional>

namespace smelt::os {

/// Sets a file's modification time, and then asks `is_intact` whether it still has the bytes that the caller knows.
/// Returns a stamp that vouches for those, or else the default one. Throws Error if the time can't be set.
FileStamp redate(const std::string& path, std::int64_t seconds, const std::function<bool()>& is_intact);

/// Whether the last thing that happened to a file is that this process redated it, and found it intact.
bool was_only_redated(const std::string& path);

} // namespace smelt::os
