#pragma once

#include "base/bytes.hpp"

#include <nlohmann/json_fwd.hpp>

#include <optional>

namespace smelt::compilers {

/// Describes a source image or a texture file; nothing for other files. Throws Error if the file is broken.
std::optional<nlohmann::ordered_json> describe_texture(ByteView file);

} // namespace smelt::compilers
