#pragma once

#include "base/text.hpp"

#include <algorithm>

namespace smelt::edit {

/// The way from a folder to a path. Both are normal, and start at the same place.
inline std::string relative_path(std::string_view folder, std::string_view path) {
    const auto from = split(folder, '/'), to = split(path, '/');
    auto [up, down] = std::mismatch(from.begin(), from.end(), to.begin(), to.end() - 1);
    std::vector<std::string> parts(folder.empty() ? 0 : from.end() - up, "..");
    parts.insert(parts.end(), down, to.end());
    return join(parts, "/");
}

} // namespace smelt::edit
