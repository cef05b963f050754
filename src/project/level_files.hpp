#pragma once

// The default names of a model's levels of detail: NAME.lod00.EXT, NAME.lod01.EXT and so on.

#include "base/paths.hpp"
#include "base/text.hpp"

#include <optional>

namespace smelt::project {

/// 1 for "tank.lod01.fbx".
inline std::optional<int> level_of(std::string_view path) {
    const std::string mark = fold_case(extension_of(without_extension(path)));
    const bool is_mark =
        mark.size() == 6 && mark.starts_with(".lod") && mark.find_first_not_of("0123456789", 4) == mark.npos;
    return is_mark ? std::optional(std::stoi(mark.substr(4))) : std::nullopt;
}

/// "a/tank", for "a/tank.fbx" and for "a/tank.lod01.fbx".
inline std::string_view without_level(std::string_view path) {
    return level_of(path) ? without_extension(without_extension(path)) : without_extension(path);
}

} // namespace smelt::project
