#pragma once

#include "engine/compiler.hpp"

#include <nlohmann/json_fwd.hpp>

namespace smelt::compilers {

engine::Compiler material_compiler();

/// Describes a material's product, or its source if `is_source`; nothing for other files. Throws Error if it is broken.
std::optional<nlohmann::ordered_json> describe_material(ByteView file, bool is_source);

} // namespace smelt::compilers
