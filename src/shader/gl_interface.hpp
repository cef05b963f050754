#pragma once

#include "shader/reflection.hpp"
#include "shader/source_text.hpp"

namespace smelt::shader {

/// Combines images with their samplers, and chooses names and bindings, so that stages built apart link into one
/// OpenGL program whose uniforms are found by the names in the source.
void fit_interface_to_gl(spirv_cross::Compiler& module, Stage stage, GlslVersion version);

} // namespace smelt::shader
