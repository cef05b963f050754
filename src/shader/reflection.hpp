#pragma once

// What a shader expects of the program that uses it.

#include "shader/recipe.hpp"

namespace spirv_cross {
class Compiler;
}

namespace smelt::shader {

/// A member of a block, a loose uniform, an input, an output or a specialization constant.
struct Variable {
    std::string name;
    /// As GLSL spells it, or the name of a struct.
    std::string type;
    /// The elements of an array, over all its dimensions. Zero if that is decided at run time.
    std::optional<std::uint64_t> array_size;
    std::optional<unsigned> location;
    std::optional<unsigned> constant_id;
    /// In bytes. An offset counts from the start of the enclosing block or struct.
    std::optional<unsigned> offset;
    std::optional<std::uint64_t> size;
    std::optional<unsigned> array_stride;
    std::optional<unsigned> matrix_stride;
    bool row_major = false;
    std::vector<Variable> members;
};

struct Binding {
    /// "uniform_buffer", "combined_image_sampler" and so on, after Vulkan's descriptor types.
    std::string kind;
    std::optional<unsigned> set;
    std::optional<unsigned> binding;
    /// A block has its size and members here.
    Variable variable;
};

struct Reflection {
    /// One of `stage_names`, or "other".
    std::string stage;
    std::string entry;
    /// By set, then binding.
    std::vector<Binding> bindings;
    std::vector<Binding> push_constants;
    /// Those outside any block, which only OpenGL has.
    std::vector<Variable> uniforms;
    std::vector<Variable> inputs;
    std::vector<Variable> outputs;
    std::vector<Variable> constants;
    std::optional<std::array<unsigned, 3>> workgroup_size;
};

/// Describes the first entry point of a valid module. Throws Error.
Reflection reflect(const Words& module);

/// The same for a module with the names and numbers that a cross-compiler has given it.
Reflection reflect(const spirv_cross::Compiler& module);

} // namespace smelt::shader
