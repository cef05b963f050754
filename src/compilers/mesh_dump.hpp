#pragma once

#include "base/bytes.hpp"

#include <nlohmann/json_fwd.hpp>

#include <optional>

namespace smelt::compilers {

/// What `smelt dump` says of a SmeltMesh; nothing for another kind of file. Throws Error if it is damaged.
std::optional<nlohmann::ordered_json> describe_mesh(ByteView file);

} // namespace smelt::compilers
