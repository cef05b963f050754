#pragma once

#include "dialects/cryengine/textures/ini.hpp"

namespace smelt::cryengine {

/// What decides the preset of an image that names none.
struct ImageTraits {
    /// Without its folder.
    std::string file_name;
    int width = 0;
    int height = 0;
    bool has_alpha = false;
};

/// Whether a name holds `suffix`, which is in lower case, before a '_', a '.' or its end.
bool has_suffix(std::string_view file_name, std::string_view suffix);

/// A 6:1 strip, a 2:1 panorama, or a 4:3 or 3:4 cross.
bool is_cube_shaped(int width, int height);

/// A custom preset, if its mask is the longest that matches; else the standard one that the suffix rules give, which
/// `ini` may lack.
std::string choose_preset(const Ini& ini, const Platform& platform, const ImageTraits& image);

} // namespace smelt::cryengine
