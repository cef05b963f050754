#pragma once

#include "base/paths.hpp"

namespace smelt::engine {

/// Where files wait until they are renamed into `folder`. Whatever is there between builds was left by a kill.
inline std::string staging_folder_in(std::string_view folder) {
    return join_path(folder, ".smelt-staging");
}

} // namespace smelt::engine
