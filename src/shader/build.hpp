#pragma once

#include "base/error.hpp"
#include "shader/permutations.hpp"
#include "shader/reflection.hpp"

namespace smelt::shader {

struct BuiltShader {
    /// A SPIR-V module, or source in the target's language.
    Bytes file;
    Reflection reflection;
    /// A place's file is named as for `Files::read`; an empty one is the shader itself.
    std::vector<Diagnostic> warnings;
};

/// One result for each permutation, built in parallel. Throws the Error of the first that fails.
std::vector<BuiltShader> build_shaders(ByteView source, const Recipe& recipe, std::span<const Permutation> permutations,
                                       const Files& files);

/// Of the libraries that shape the products.
std::string library_versions();

} // namespace smelt::shader
