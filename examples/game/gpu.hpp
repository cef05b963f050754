#pragma once

// Smelt's products as OpenGL objects. What can't be made throws std::runtime_error.

#include "gl.hpp"

#include <smelt.hpp>

#include <string_view>
#include <vector>

namespace game {

template <typename T>
using Loaded = smelt::rt::Loaded<T>;
using smelt::rt::Items;

struct Texture {
    /// Of a cube or an array, only the first slice.
    explicit Texture(const SmeltTexture& texture);

    gl::Name name{gl::GenTextures, gl::DeleteTextures};
    float aspect;
    bool is_srgb;
};

/// Where the shaders expect each attribute, by SmeltSemantic; the second set of joints and weights comes two later.
constexpr GLuint location_of(const SmeltAttribute& attribute) {
    return attribute.semantic + 2 * attribute.set;
}

struct Mesh {
    /// Reads the view for as long as it lives.
    explicit Mesh(const SmeltMeshView& view);

    gl::Name vertices{gl::GenBuffers, gl::DeleteBuffers}, indices{gl::GenBuffers, gl::DeleteBuffers};
    /// By mesh, then subset.
    std::vector<std::vector<gl::Name>> arrays;
};

/// One array with positions, normals, UVs and 16-bit indices, for what the viewer draws itself.
struct Shape {
    static Shape sphere();
    static Shape square();

    gl::Name vertices{gl::GenBuffers, gl::DeleteBuffers}, indices{gl::GenBuffers, gl::DeleteBuffers};
    gl::Name array{gl::GenVertexArrays, gl::DeleteVertexArrays};
    GLsizei index_count = 0;
};

class Program {
public:
    Program(std::string_view vertex, std::string_view fragment);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program() { gl::DeleteProgram(name_); }

    void use() const { gl::UseProgram(name_); }
    GLint operator[](const char* uniform) const { return gl::GetUniformLocation(name_, uniform); }

private:
    GLuint name_ = gl::CreateProgram();
};

} // namespace game
