#pragma once

// Optimising and validating, through SPIRV-Tools.

#include "shader/front_end.hpp"

namespace smelt::shader {

/// The translation made legal, optimised and validated. Names, and resources that go unused, stay. Throws Error.
Words finish_module(const Translation& translation, const Recipe& recipe);

/// Whether the file starts as a SPIR-V module does.
bool is_spirv(ByteView file);

/// Throws Error unless the file is valid SPIR-V, for whatever API.
Words read_module(ByteView file);

std::string spirv_tools_version();

} // namespace smelt::shader
