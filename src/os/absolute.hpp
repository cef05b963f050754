#pragma once

#include "base/paths.hpp"
#include "os/folders.hpp"

namespace smelt::os {

/// From the working folder, and normal. Links stay as they are.
inline std::string absolute_path(std::string_view path) {
    return normal_path(join_path(working_folder(), path));
}

} // namespace smelt::os
