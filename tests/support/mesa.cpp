#include "support/mesa.hpp"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <GL/glext.h>

#include <array>
#include <stdexcept>

namespace smelt::test {
namespace {

using texture::Format;

bool open_context() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    constexpr std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) return false;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

GLenum internal_format(Format format) {
    switch (format) {
    case Format::Bc1: return GL_COMPRESSED_RGBA_S3TC_DXT1_EXT;
    case Format::Bc3: return GL_COMPRESSED_RGBA_S3TC_DXT5_EXT;
    case Format::Bc4: return GL_COMPRESSED_RED_RGTC1;
    case Format::Bc5: return GL_COMPRESSED_RG_RGTC2;
    case Format::Bc7: return GL_COMPRESSED_RGBA_BPTC_UNORM;
    default: throw std::runtime_error("not a block format");
    }
}

} // namespace

Bytes mesa_decode(ByteView blocks, Format format, int width, int height) {
    static const bool opened = open_context();
    if (!opened) throw std::runtime_error("Mesa offers no OpenGL 4.5 context");

    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, internal_format(format), width, height, 0,
                           static_cast<GLsizei>(blocks.size()), blocks.data());
    Bytes pixels(std::size_t{4} * width * height);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    glDeleteTextures(1, &name);
    if (glGetError() != GL_NO_ERROR) throw std::runtime_error("Mesa refused the texture");
    return pixels;
}

} // namespace smelt::test
