#pragma once

#include <cstdint>
#include <string>

namespace smelt::os {

/// Whether a file is there, or may have been at some time from `time_ns` on, by `file_clock_ns`.
bool may_have_existed_since(const std::string& path, std::int64_t time_ns);

} // namespace smelt::os
