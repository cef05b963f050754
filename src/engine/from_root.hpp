#pragma once

#include <string>

namespace smelt::engine {

/// How an action names a file, in a read or a place, given its path from the project's root.
inline std::string from_root(const std::string& path) {
    return path.empty() || path.starts_with('/') ? path : "//" + path;
}

} // namespace smelt::engine
