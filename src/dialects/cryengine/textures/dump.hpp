#pragma once

#include "base/bytes.hpp"

#include <nlohmann/json_fwd.hpp>

#include <optional>

namespace smelt::cryengine {

/// Describes a DDS file, or the header of a split one's alpha, that has CRYENGINE's mark or trailer. Nothing for other
/// files. Throws Error for one that has the mark and is damaged.
std::optional<nlohmann::ordered_json> describe_extended_dds(ByteView file);

} // namespace smelt::cryengine
