#include "drawing.hpp"

#include "support/mesa.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

#include <stdexcept>

namespace smelt::test {
namespace {

constexpr std::array<std::uint8_t, 4> texel{200, 100, 50, 255};

GLuint link(const std::string& vertex, const std::string& fragment) {
    const GLuint program = glCreateProgram();
    for (const auto& [stage, text] :
         {std::pair(GL_VERTEX_SHADER, vertex.c_str()), {GL_FRAGMENT_SHADER, fragment.c_str()}}) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked) return program;
    std::array<char, 1024> log{};
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    throw std::runtime_error(log.data() + vertex + fragment);
}

GLint find_uniform(GLuint program, const std::string& name) {
    const GLint location = glGetUniformLocation(program, name.c_str());
    if (location < 0) throw std::runtime_error("the program has no uniform " + name);
    return location;
}

GLuint make_texture(GLenum unit) {
    GLuint name = 0;
    glGenTextures(1, &name);
    glActiveTexture(unit);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texel.data());
    return name;
}

/// As a loose uniform, or as all of a uniform block.
void set_tint(GLuint program, const std::string& name) {
    constexpr std::array<float, 4> tint{1, 0.5, 1, 1};
    const GLuint block = glGetUniformBlockIndex(program, name.c_str());
    if (block == GL_INVALID_INDEX) {
        glUniform4fv(find_uniform(program, name), 1, tint.data());
        return;
    }
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 1, buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof tint, tint.data(), GL_STATIC_DRAW);
    glUniformBlockBinding(program, block, 1);
}

} // namespace

std::array<int, 4> draw_with_mesa(const std::string& vertex, const std::string& fragment, const std::string& tint) {
    // Decoding opens the context.
    mesa_decode(texel, texture::Format::Rgba8, 1, 1);

    GLuint target = 0;
    glGenFramebuffers(1, &target);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, make_texture(GL_TEXTURE0), 0);
    glViewport(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);

    const GLuint program = link(vertex, fragment);
    glUseProgram(program);
    make_texture(GL_TEXTURE3);
    glUniform1i(find_uniform(program, "albedo"), 3);
    set_tint(program, tint);

    constexpr std::array<float, 6> corners{-1, -1, 3, -1, -1, 3};
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners.data());
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    std::array<std::uint8_t, 4> pixel{};
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
    return {pixel[0], pixel[1], pixel[2], pixel[3]};
}

} // namespace smelt::test
