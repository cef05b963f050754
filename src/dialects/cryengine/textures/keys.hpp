#pragma once

#include "dialects/cryengine/textures/properties.hpp"

#include <span>

namespace smelt::cryengine {

struct TextureKey {
    /// In lower case.
    std::string_view name;
    std::string_view fallback;
    std::string_view help;
};

/// Every key that shapes a texture, wherever it is set.
std::span<const TextureKey> texture_keys();

/// Null for another key. `name` is in lower case.
const TextureKey* find_texture_key(std::string_view name);

/// The value of a texture key, or its fallback.
std::string_view setting(const Properties& settings, std::string_view key);
bool flag_setting(const Properties& settings, std::string_view key);

} // namespace smelt::cryengine
