#pragma once

#include "engine/compiler.hpp"

#include <nlohmann/json_fwd.hpp>

namespace smelt::compilers {

engine::Compiler shader_compiler();

/// Describes a SPIR-V module; nothing for other files. Throws Error if the file is broken.
std::optional<nlohmann::ordered_json> describe_shader(ByteView file);

} // namespace smelt::compilers
