#pragma once

// OpenGL 3.3, as SDL finds it.

// Only for their types.
#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>

#include <utility>

// clang-format off
#define GAME_GL_FUNCTIONS(X) \
    X(ActiveTexture) X(AttachShader) X(BindBuffer) X(BindFramebuffer) X(BindRenderbuffer) X(BindTexture) \
    X(BindVertexArray) X(BlendFunc) X(BlitFramebuffer) X(BufferData) X(Clear) X(ClearColor) X(CompileShader) \
    X(CompressedTexImage2D) X(CreateProgram) X(CreateShader) X(DeleteBuffers) X(DeleteFramebuffers) X(DeleteProgram) \
    X(DeleteRenderbuffers) X(DeleteShader) X(DeleteTextures) X(DeleteVertexArrays) X(Disable) X(DrawBuffer) \
    X(DrawElements) X(Enable) X(EnableVertexAttribArray) X(FramebufferRenderbuffer) X(FramebufferTexture2D) \
    X(FrontFace) X(GenBuffers) X(GenFramebuffers) X(GenRenderbuffers) X(GenTextures) X(GenVertexArrays) X(GetError) \
    X(GetProgramInfoLog) X(GetProgramiv) X(GetShaderInfoLog) X(GetUniformLocation) X(LinkProgram) X(PixelStorei) \
    X(ReadBuffer) X(ReadPixels) X(RenderbufferStorageMultisample) X(ShaderSource) X(TexImage2D) X(TexParameteri) \
    X(TexParameteriv) X(Uniform1f) X(Uniform1i) X(Uniform3fv) X(Uniform4fv) X(UniformMatrix3fv) X(UniformMatrix4fv) \
    X(UseProgram) X(VertexAttrib4f) X(VertexAttribPointer) X(Viewport)
// clang-format on

namespace gl {

#define GAME_DECLARE(name) inline decltype(&::gl##name) name = nullptr;
GAME_GL_FUNCTIONS(GAME_DECLARE) // NOLINT(readability-identifier-naming)
#undef GAME_DECLARE

/// Call it with a context current. Returns whether all were found.
bool load_functions();

/// Owns one object.
class Name {
public:
    using Generate = void(GLAPIENTRY*)(GLsizei, GLuint*);
    using Delete = void(GLAPIENTRY*)(GLsizei, const GLuint*);

    Name() = default;
    Name(Generate generate, Delete remove) : remove_(remove) { generate(1, &name_); }
    Name(Name&& other) noexcept : name_(std::exchange(other.name_, 0)), remove_(other.remove_) {}
    Name& operator=(Name&& other) noexcept {
        std::swap(name_, other.name_);
        std::swap(remove_, other.remove_);
        return *this;
    }
    ~Name() {
        if (name_ != 0) remove_(1, &name_);
    }

    operator GLuint() const { return name_; }

private:
    GLuint name_ = 0;
    Delete remove_ = nullptr;
};

} // namespace gl
