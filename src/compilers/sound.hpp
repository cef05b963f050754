#pragma once

#include "engine/compiler.hpp"

#include <nlohmann/json_fwd.hpp>

namespace smelt::compilers {

engine::Compiler sound_compiler();

/// Describes a sound; nothing for other files. Throws Error if the file is broken.
std::optional<nlohmann::ordered_json> describe_sound(ByteView file);

} // namespace smelt::compilers
