#pragma once

#include <cstdint>
#include <string>

namespace smelt::os {

/// Now, by the clock that dates files, which runs a little behind the system's.
std::int64_t file_clock_ns();

/// Whether a file or folder may have changed at or after that time. One that is absent hasn't.
bool changed_since(const std::string& path, std::int64_t time_ns);

} // namespace smelt::os
