#pragma once

// SPIR-V to source in another language, through SPIRV-Cross.

#include "shader/reflection.hpp"
#include "shader/source_text.hpp"

namespace smelt::shader {

struct CrossCompiled {
    std::string text;
    /// With the names and numbers that the text has.
    Reflection reflection;
};

/// Throws Error if the recipe's target has no such version, or no such stage.
void check_target(const Recipe& recipe);

/// `declared` is the source's own version, which guides the choice where the recipe names none. Throws Error.
CrossCompiled cross_compile(const Words& module, const Recipe& recipe, GlslVersion declared);

std::string spirv_cross_version();

} // namespace smelt::shader
