#pragma once

#include "base/error.hpp"
#include "shader/recipe.hpp"

namespace glslang {
class TIntermediate;
}

namespace smelt::shader {

/// Marks a resource that an OpenGL program will bind by name. glslang would give it binding 0.
constexpr unsigned bound_by_name = 0xfffe;

/// Gives the lowest free binding or location to whatever the source left without one, in the order of declaration.
/// glslang's own mapper hands out locations that are taken. Returns a warning for each binding that had to move.
std::vector<Diagnostic> assign_numbers(glslang::TIntermediate& tree, const Recipe& recipe);

} // namespace smelt::shader
