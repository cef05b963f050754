#pragma once

#include <string>

namespace smelt::engine {

/// Why Windows would refuse a file of that relative path, as a clause. Empty if it wouldn't.
std::string why_windows_refuses(std::string_view path);

} // namespace smelt::engine
