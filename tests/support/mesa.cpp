#include "support/mesa.hpp"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <GL/glext.h>

#include <array>
#include <cmath>
#include <stdexcept>

namespace smelt::test {
namespace {

using texture::Format;

bool open_context() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    // The core profile has no luminance formats.
    constexpr std::array<EGLint, 7> version{EGL_CONTEXT_MAJOR_VERSION,
                                            4,
                                            EGL_CONTEXT_MINOR_VERSION,
                                            5,
                                            EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                            EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
                                            EGL_NONE};
    if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) return false;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

/// Uncompressed formats also have the layout and type of their texels.
struct GlFormat {
    GLenum internal;
    GLenum layout = GL_NONE;
    GLenum type = GL_NONE;
};

GlFormat gl_format(Format format) {
    switch (format) {
    // With alpha, so that a stray transparent index shows.
    case Format::Bc1:
    case Format::Bc1a: return {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT};
    case Format::Bc2: return {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT};
    case Format::Bc3: return {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT};
    case Format::Bc4: return {GL_COMPRESSED_RED_RGTC1};
    case Format::Bc4s: return {GL_COMPRESSED_SIGNED_RED_RGTC1};
    case Format::Bc5: return {GL_COMPRESSED_RG_RGTC2};
    case Format::Bc5s: return {GL_COMPRESSED_SIGNED_RG_RGTC2};
    case Format::Bc6h: return {GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT};
    case Format::Bc7: return {GL_COMPRESSED_RGBA_BPTC_UNORM};
    case Format::Etc2: return {GL_COMPRESSED_RGB8_ETC2};
    case Format::Etc2a: return {GL_COMPRESSED_RGBA8_ETC2_EAC};
    case Format::EacR: return {GL_COMPRESSED_R11_EAC};
    case Format::EacRg: return {GL_COMPRESSED_RG11_EAC};
    case Format::R8: return {GL_R8, GL_RED, GL_UNSIGNED_BYTE};
    case Format::Rg8: return {GL_RG8, GL_RG, GL_UNSIGNED_BYTE};
    case Format::Rgba8: return {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
    case Format::Bgra8: return {GL_RGBA8, GL_BGRA, GL_UNSIGNED_BYTE};
    case Format::L8: return {GL_RGBA8, GL_LUMINANCE, GL_UNSIGNED_BYTE};
    case Format::La8: return {GL_RGBA8, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE};
    case Format::R16: return {GL_R16, GL_RED, GL_UNSIGNED_SHORT};
    case Format::Rg16: return {GL_RG16, GL_RG, GL_UNSIGNED_SHORT};
    case Format::Rgba16: return {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT};
    case Format::R16f: return {GL_R16F, GL_RED, GL_HALF_FLOAT};
    case Format::Rg16f: return {GL_RG16F, GL_RG, GL_HALF_FLOAT};
    case Format::Rgba16f: return {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT};
    case Format::Rgb9e5: return {GL_RGB9_E5, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV};
    // OpenGL numbers ASTC's block sizes in the order that we do.
    default:
        return {GL_COMPRESSED_RGBA_ASTC_4x4_KHR + static_cast<GLenum>(format) - static_cast<GLenum>(Format::Astc4x4)};
    }
}

Bytes read_back(Format format, std::size_t pixel_count) {
    const texture::FormatInfo& info = texture::info(format);
    Bytes pixels(pixel_count * bytes_per_pixel(info.depth));
    if (!is_signed(format)) {
        constexpr std::array<GLenum, 3> types{GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_FLOAT};
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, types.at(static_cast<std::size_t>(info.depth)), pixels.data());
        return pixels;
    }
    std::vector<float> values(pixels.size());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, values.data());
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const bool stored = static_cast<int>(i % 4) < info.channels;
        pixels[i] = static_cast<std::uint8_t>(std::lround(255 * (stored ? values[i] * 0.5 + 0.5 : values[i])));
    }
    return pixels;
}

} // namespace

Bytes mesa_decode(ByteView blocks, Format format, int width, int height) {
    static const bool opened = open_context();
    if (!opened) throw std::runtime_error("Mesa offers no OpenGL 4.5 context");

    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    const auto [internal, layout, type] = gl_format(format);
    if (layout == GL_NONE) {
        glCompressedTexImage2D(GL_TEXTURE_2D, 0, internal, width, height, 0, static_cast<GLsizei>(blocks.size()),
                               blocks.data());
    } else {
        glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(internal), width, height, 0, layout, type, blocks.data());
    }
    Bytes pixels = read_back(format, static_cast<std::size_t>(width) * height);
    glDeleteTextures(1, &name);
    if (glGetError() != GL_NO_ERROR) throw std::runtime_error("Mesa refused the texture");
    return pixels;
}

} // namespace smelt::test
