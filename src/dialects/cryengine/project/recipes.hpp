#pragma once

#include "base/paths.hpp"
#include "base/settings.hpp"
#include "dialects/cryengine/textures/compiler.hpp"

#include <filesystem>

namespace smelt::cryengine {

/// What a compiler is told of the platform and, for a clip in `folder`, of where its skeleton is to be found. The
/// paths go in relative, so that another checkout has the same key.
inline Settings settings_for(std::string_view type, const Platform& platform, const std::string& folder = {},
                             const std::string& root = {}, const std::string& config_folder = {}) {
    Settings settings;
    if (type == "cry_model" || type == "cry_animation") settings.values["big_endian"] = platform.big_endian;
    if (type != "cry_animation") return settings;
    const auto way_to = [&](const std::string& path) {
        return normal_path(
            std::filesystem::path(join_path("/", path)).lexically_relative(join_path("/", folder)).string());
    };
    settings.values["source_root"] = way_to(root);
    settings.values["config_folder"] = way_to(config_folder);
    return settings;
}

} // namespace smelt::cryengine
