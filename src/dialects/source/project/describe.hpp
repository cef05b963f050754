#pragma once

#include "base/bytes.hpp"

#include <nlohmann/json_fwd.hpp>

#include <optional>
#include <string>

namespace smelt::source {

/// For `smelt dump`: a material, a QC or .mca file, or one of a compiled model's files. Nothing for any other
/// extension. Throws Error if it is damaged.
std::optional<nlohmann::ordered_json> describe_file(const std::string& path, ByteView bytes);

} // namespace smelt::source
