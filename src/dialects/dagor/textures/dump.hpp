#pragma once

#include "base/bytes.hpp"

#include <nlohmann/json_fwd.hpp>

#include <optional>
#include <string>

namespace smelt::dagor {

/// What a product of `texture_compiler` says beyond any other texture, by its BLK keys; nothing for other files.
std::optional<nlohmann::ordered_json> describe_texture_settings(ByteView file);

/// Checks a .dxp.bin and lists it. Throws Error if it is damaged.
nlohmann::ordered_json describe_texture_pack(const std::string& path);

} // namespace smelt::dagor
