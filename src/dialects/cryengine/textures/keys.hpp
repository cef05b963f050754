#pragma once

#include <span>
#include <string_view>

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

} // namespace smelt::cryengine
