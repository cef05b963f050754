#pragma once

// GLSL and HLSL to SPIR-V, through glslang.

#include "base/error.hpp"
#include "shader/source_text.hpp"

namespace smelt::shader {

struct Translation {
    /// Not yet optimised and, from HLSL, not yet legal.
    Words words;
    /// The rules that the source was read by. For a target in source form they may differ from the recipe's.
    Environment environment = Environment::Vulkan10;
    bool uses_scalar_layout = false;
    std::vector<Diagnostic> warnings;
};

/// Throws Error, with every error that glslang found, or whatever `files` throws.
Translation translate(const SourceText& source, const Recipe& recipe, const Files& files);

/// What an OpenGL driver would first object to in this GLSL, if anything.
std::optional<std::string> find_fault_in_glsl(const std::string& text, Stage stage);

std::string glslang_version();

} // namespace smelt::shader
